package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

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

func TestABlankScriptSucceedsButIsNoCondition(t *testing.T) {
	expect(t, bough.Sequence(bough.Script(""), bough.Script(" \n"), act("Next", "R")), "Next:R -> RUNNING")
	_, err := bough.Compile[*world](bough.ScriptCondition(""))
	mentions(t, err, "the script is empty")
}
