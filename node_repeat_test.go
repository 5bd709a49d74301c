package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

func TestRepeatYieldsBetweenRoundsThatTakeNoTime(t *testing.T) {
	w, m := start(t, bough.Repeat(3, act("A", "S")))
	w.expect(t, m, "A:S -> RUNNING")
	equal(t, wantsTickAtOnce(m), true)
	w.expect(t, m, "A:S -> RUNNING", "A:S -> SUCCESS", "A:S -> RUNNING")
}

func TestRepeatGoesStraightOnAfterARoundThatTookTime(t *testing.T) {
	expect(t, bough.Repeat(2, act("A", "RS")), "A:R -> RUNNING", "A:S A:S -> SUCCESS")
}

func TestRepeatEndsWithAChildThatFailsOrIsSkipped(t *testing.T) {
	expect(t, bough.Repeat(2, act("A", "SFKS")), "A:S -> RUNNING", "A:F -> FAILURE", "A:K -> SKIPPED", "A:S -> RUNNING")
}

func TestRepeatForeverKeepsTheHostsPace(t *testing.T) {
	w, m := start(t, bough.Repeat(bough.Forever, act("A", "SSF")))
	w.expect(t, m, "A:S -> RUNNING", "A:S -> RUNNING")
	equal(t, wantsTickAtOnce(m), false)
	w.expect(t, m, "A:F -> FAILURE")
}

func TestRetryRunsItsChildUntilItSucceeds(t *testing.T) {
	expect(t, bough.RetryUntilSuccessful(2, act("A", "FSFF")), "A:F -> RUNNING", "A:S -> SUCCESS", "A:F -> RUNNING", "A:F -> FAILURE")
	expect(t, bough.RetryUntilSuccessful(bough.Forever, act("A", "FFFS")), "A:F -> RUNNING", "A:F -> RUNNING", "A:F -> RUNNING", "A:S -> SUCCESS")
}

func TestRepeatAndRetryOfNoRoundsLeaveTheChildAlone(t *testing.T) {
	expect(t, bough.Repeat(0, act("A", "F")), "-> SUCCESS")
	expect(t, bough.RetryUntilSuccessful(0, act("A", "S")), "-> FAILURE")
}

func TestRetryHeedsACountThatItsChildWritesSoonerThanRepeat(t *testing.T) {
	lower := bough.Script("n = 1")
	w, m := startWith(t, bough.Repeat(0, lower).With("num_cycles", "{n}"), "n", 5)
	w.expect(t, m, "-> RUNNING", "-> SUCCESS")
	w, m = startWith(t, bough.RetryUntilSuccessful(0, bough.ForceFailure(lower)).With("num_attempts", "{n}"), "n", 5)
	w.expect(t, m, "-> FAILURE")
}

func TestKeepRunningUntilFailure(t *testing.T) {
	expect(t, bough.KeepRunningUntilFailure(act("A", "SKRF")), "A:S -> RUNNING", "A:K -> RUNNING", "A:R -> RUNNING", "A:F -> FAILURE")
}

func TestKeepRunningHurriesOnlyAfterARoundThatTookTime(t *testing.T) {
	w, m := start(t, bough.KeepRunningUntilFailure(act("A", "RRS")))
	w.expect(t, m, "A:R -> RUNNING", "A:R -> RUNNING")
	equal(t, wantsTickAtOnce(m), false)
	w.expect(t, m, "A:S -> RUNNING")
	equal(t, wantsTickAtOnce(m), true)
	w.expect(t, m, "A:S -> RUNNING")
	equal(t, wantsTickAtOnce(m), false)
}

func TestRunOnceIsSkippedOnceItsChildHasFinished(t *testing.T) {
	w, m := start(t, bough.RunOnce(act("A", "KRFS")))
	w.expect(t, m, "A:K -> SKIPPED", "A:R -> RUNNING", "A:F -> FAILURE", "-> SKIPPED")
	check(t, m.Reset())
	w.expect(t, m, "A:S -> SUCCESS", "-> SKIPPED")
}

func TestRunOnceMayRepeatTheResult(t *testing.T) {
	expect(t, bough.RunOnce(act("A", "SF")).With("then_skip", false), "A:S -> SUCCESS", "-> SUCCESS")
	expect(t, bough.RunOnce(act("A", "FS")).With("then_skip", false), "A:F -> FAILURE", "-> FAILURE")
	expect(t, bough.RunOnce(act("A", "S")).With("then_skip", "{unset}"), "A:S -> SUCCESS", "-> SKIPPED")
}
