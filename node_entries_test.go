package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

func TestScriptSucceedsWhateverItsValue(t *testing.T) {
	m := expect(t, bough.Script("left := 0"), "-> SUCCESS")
	equal(t, entry(m, "left"), "0")
}

func TestScriptConditionSucceedsIfItsScriptHolds(t *testing.T) {
	w, m := startWith(t, bough.ScriptCondition("level > 20"), "level", 50)
	w.expect(t, m, "-> SUCCESS")
	put(t, m, "level", 10)
	w.expect(t, m, "-> FAILURE")
}

func TestABlankScriptSucceedsButIsNoCondition(t *testing.T) {
	expect(t, bough.Sequence(bough.Script(""), bough.Script(" \n"), act("Next", "R")), "Next:R -> RUNNING")
	expectRefused(t, bough.ScriptCondition(""), "the script is empty")
	expectRefused(t, bough.Script("").Def.New(), "code")
}

func TestSetAndUnsetBlackboard(t *testing.T) {
	m := expect(t, bough.Sequence(
		bough.SetBlackboard("name", "target"), bough.SetBlackboard("{name}", 5), bough.SetBlackboard("copy", "{target}"), bough.UnsetBlackboard("name"),
	), "-> SUCCESS")
	equal(t, entry(m, "name")+entry(m, "target")+entry(m, "copy"), "<nil>55")
}

func TestSetBlackboardFailsWhileThereIsNothingToCopy(t *testing.T) {
	w, m := start(t, bough.Fallback(
		bough.SetBlackboard("goal", "{request}"),
		bough.Sequence(act("Ask", "S"), bough.Script("goal := 'home'; request := 'dock'"))))
	w.expect(t, m, "Ask:S -> SUCCESS")
	equal(t, entry(m, "goal"), "home")
	w.expect(t, m, "-> SUCCESS")
	equal(t, entry(m, "goal"), "dock")
}

func TestAFailedSetBlackboardKeepsTheOldValue(t *testing.T) {
	m := expect(t, bough.Sequence(bough.Script("goal := 'home'"), bough.SetBlackboard("goal", "{request}")), "-> FAILURE")
	equal(t, entry(m, "goal"), "home")
}

func TestSetBlackboardNeedsAName(t *testing.T) {
	expectRefused(t, bough.SetBlackboard(" ", 1), "port output_key is empty")
	w, m := start(t, bough.SetBlackboard("{name}", 1))
	w.expectError(t, m, "leave out the braces")
}

func TestSetBlackboardKeepsToTheEntrysType(t *testing.T) {
	w, m := start(t, bough.Sequence(bough.SetBlackboard("at", "home"), bough.Loop[int]("1", "{at}", act("A", "S"))))
	w.expectError(t, m, `entry "at"`)
}

func TestUnsetBlackboardInASubtreeLeavesTheCallersEntries(t *testing.T) {
	inner := bough.Sequence(bough.UnsetBlackboard("goal"), bough.UnsetBlackboard("own"), bough.ScriptCondition("!isSet(own)"))
	w, m := startWith(t, bough.SubTree("Inner", inner).With("goal", "{goal}").With("own", 1), "goal", "dock")
	w.expect(t, m, "-> SUCCESS")
	equal(t, entry(m, "goal"), "dock")
}

func TestWasEntryUpdatedSucceedsOnceForEachWrite(t *testing.T) {
	for _, key := range []string{"goal", "{goal}"} {
		w, m := start(t, bough.WasEntryUpdated(key))
		w.expect(t, m, "-> FAILURE")
		for range 2 {
			put(t, m, "goal", "dock")
			w.expect(t, m, "-> SUCCESS", "-> FAILURE")
		}
	}
	expectRefused(t, bough.WasEntryUpdated(" "), "entry")
}

func TestWasEntryUpdatedTakesUnsettingForNoWrite(t *testing.T) {
	expect(t, bough.Sequence(bough.SetBlackboard("goal", 1), bough.UnsetBlackboard("goal"), bough.WasEntryUpdated("goal")), "-> FAILURE")
}

func TestSkipUnlessUpdatedLetsARunningChildFinish(t *testing.T) {
	w, m := start(t, bough.SkipUnlessUpdated("goal", act("Plan", "RRRF")))
	w.expect(t, m, "-> SKIPPED")
	put(t, m, "goal", "dock")
	w.expect(t, m, "Plan:R -> RUNNING", "Plan:R -> RUNNING", "Plan:F -> FAILURE", "-> SKIPPED")
}

func TestSkipUnlessUpdatedKeepsAWriteThatCameWhileItsChildRan(t *testing.T) {
	w, m := startWith(t, bough.SkipUnlessUpdated("goal", act("Plan", "RS")), "goal", "dock")
	w.expect(t, m, "Plan:R -> RUNNING")
	put(t, m, "goal", "door")
	w.expect(t, m, "Plan:S -> SUCCESS", "Plan:S -> SUCCESS", "-> SKIPPED")
}

func TestWaitValueUpdateRunsUntilTheEntryIsWritten(t *testing.T) {
	w, m := start(t, bough.WaitValueUpdate("goal", act("Plan", "RRS")))
	w.expect(t, m, "-> RUNNING")
	put(t, m, "goal", "dock")
	w.expect(t, m, "Plan:R -> RUNNING", "Plan:S -> SUCCESS", "-> RUNNING")
}
