package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

func TestParallelWithPoliciesIsSkippedOnlyIfAllItsChildrenAre(t *testing.T) {
	expect(t, bough.Parallel(bough.SuccessAll, bough.FailureAll, act("A", "K"), act("B", "SFK")),
		"A:K B:S -> SUCCESS", "A:K B:F -> FAILURE", "A:K B:K -> SKIPPED")
}

func TestParallelTakesPoliciesOrCounts(t *testing.T) {
	expectRefused(t, bough.ParallelCount(1, 1, act("A", "S")).With("success_policy", "SUCCESS_ALL"), "policies or counts, not both")
	expectRefused(t, bough.Parallel("SOME", bough.FailureOne, act("A", "S")), `"SOME" is not SUCCESS_ONE or SUCCESS_ALL`)
	expect(t, bough.Parallel("success_one", "failure_one", act("A", "S")), "A:S -> SUCCESS")
}

func TestParallelCountTicksOnlyUnfinishedChildren(t *testing.T) {
	expect(t, bough.ParallelCount(-1, 1, act("A", "S"), act("B", "RRS"), act("C", "RS")),
		"A:S B:R C:R -> RUNNING", "B:R C:S -> RUNNING", "B:S -> SUCCESS", "A:S B:S C:S -> SUCCESS")
	expect(t, bough.ParallelCount(1, 2, act("A", "F"), act("B", "RS")), "A:F B:R -> RUNNING", "B:S -> SUCCESS")
}

func TestParallelCountStopsAsSoonAsEnoughSucceed(t *testing.T) {
	for _, two := range []int{2, -2} {
		expect(t, bough.ParallelCount(two, 1, act("A", "S"), act("B", "RS"), act("C", "R")),
			"A:S B:R C:R -> RUNNING", "B:S C:halt -> SUCCESS", "A:S B:S -> SUCCESS")
	}
}

func TestParallelCountOfZeroIsMetByItsFirstChild(t *testing.T) {
	expect(t, bough.ParallelCount(0, 1, act("A", "R"), act("B", "R")), "A:R A:halt -> SUCCESS")
}

func TestParallelCountStopsAsSoonAsEnoughFail(t *testing.T) {
	expect(t, bough.ParallelCount(1, 2, act("A", "F"), act("B", "RF"), act("C", "R")), "A:F B:R C:R -> RUNNING", "B:F C:halt -> FAILURE")
}

func TestParallelCountFailsOnceSuccessIsOutOfReach(t *testing.T) {
	expect(t, bough.ParallelCount(2, -1, act("A", "F"), act("B", "RF"), act("C", "R")), "A:F B:R C:R -> RUNNING", "B:F C:halt -> FAILURE")
}

func TestParallelCountTakesSkippedChildrenForSuccessesIfItsCountIsNegative(t *testing.T) {
	expect(t, bough.ParallelCount(-1, 1, act("A", "K"), act("B", "RRS")), "A:K B:R -> RUNNING", "A:K B:R -> RUNNING", "A:K B:S -> SUCCESS")
	expect(t, bough.ParallelCount(1, 1, act("A", "K"), act("B", "RK")), "A:K B:R -> RUNNING", "A:K B:K -> SKIPPED")
}

func TestParallelCountMayNotExceedTheChildren(t *testing.T) {
	expectRefused(t, bough.ParallelCount(2, 1, act("A", "S")), "success_count is 2, more than the number of children, 1")
	expectRefused(t, bough.ParallelCount(1, 2, act("A", "S")), "failure_count is 2")
	expectRefused(t, bough.ParallelAll(2, act("A", "S")), "max_failures is 2")
	w, m := startWith(t, bough.ParallelCount(1, 1, act("A", "S")).With("success_count", "{n}"), "n", 2)
	w.expectError(t, m, "success_count is 2")
}

func TestParallelCountHeedsANewCountBeforeItTicksAChild(t *testing.T) {
	w, m := startWith(t, bough.ParallelCount(0, 1, act("A", "S"), act("B", "R")).With("success_count", "{n}"), "n", 2)
	w.expect(t, m, "A:S B:R -> RUNNING")
	put(t, m, "n", 1)
	w.expect(t, m, "B:halt -> SUCCESS")
}

func TestACountThatAChildWritesHoldsFromTheNextTick(t *testing.T) {
	from := func(first string, n *bough.Node) *bough.Node { return bough.Sequence(bough.Script(first), n) }
	lower := bough.ParallelCount(0, 1, bough.Script("n = 1"), act("B", "R")).With("success_count", "{n}")
	expect(t, from("n := 2", lower), "B:R -> RUNNING", "B:halt -> SUCCESS")

	raise := bough.ParallelCount(1, 0, bough.ForceFailure(bough.Script("n = 2")), act("B", "R")).With("failure_count", "{n}")
	expect(t, from("n := 1", raise), "-> FAILURE")

	pastAll := bough.ParallelAll(0, bough.Script("n = 5")).With("max_failures", "{n}")
	expect(t, from("n := 1", pastAll), "-> SUCCESS")
}

func TestParallelAllLetsEveryChildFinish(t *testing.T) {
	children := []*bough.Node{act("A", "F"), act("B", "RRS"), act("C", "RF")}
	expect(t, bough.ParallelAll(2, children...), "A:F B:R C:R -> RUNNING", "B:R C:F -> RUNNING", "B:S -> FAILURE")
	expect(t, bough.ParallelAll(-1, children...), "A:F B:R C:R -> RUNNING", "B:R C:F -> RUNNING", "B:S -> SUCCESS")
}

func TestParallelAllIsSkippedOnlyIfAllItsChildrenAre(t *testing.T) {
	expect(t, bough.ParallelAll(1, act("A", "K"), act("B", "RRSK")),
		"A:K B:R -> RUNNING", "A:K B:R -> RUNNING", "A:K B:S -> SUCCESS", "A:K B:K -> SKIPPED")
}

func TestParallelWithPoliciesRunsEachLongActionOnce(t *testing.T) {
	expect(t, bough.Parallel(bough.SuccessAll, bough.FailureOne, is("Safe", "S"), act("Pay", "RS"), act("Pack", "RRRSR")),
		"Safe:S Pay:R Pack:R -> RUNNING",
		"Safe:S Pay:S Pack:R -> RUNNING",
		"Safe:S Pack:R -> RUNNING",
		"Safe:S Pack:S -> SUCCESS",
		"Safe:S Pay:S Pack:R -> RUNNING")
}

func TestParallelWithPoliciesKeepsAFailureToo(t *testing.T) {
	expect(t, bough.Parallel(bough.SuccessOne, bough.FailureAll, act("Left", "RFS"), act("Right", "RRRF")),
		"Left:R Right:R -> RUNNING", "Left:F Right:R -> RUNNING", "Right:R -> RUNNING", "Right:F -> FAILURE")
}

func TestParallelWithPoliciesHearsEveryChildAndJudgesFailureFirst(t *testing.T) {
	expect(t, bough.Parallel(bough.SuccessOne, bough.FailureOne, is("Safe", "SF"), act("Drive", "R")).With("success_policy", "SUCCESS_ALL"),
		"Safe:S Drive:R -> RUNNING", "Safe:F Drive:R Drive:halt -> FAILURE")
	expect(t, bough.Parallel(bough.SuccessOne, bough.FailureOne, act("Win", "S"), act("Lose", "F")), "Win:S Lose:F -> FAILURE")
	expect(t, bough.Parallel(bough.SuccessAll, bough.FailureAll, act("Win", "S"), act("Lose", "F")), "Win:S Lose:F -> FAILURE")
}
