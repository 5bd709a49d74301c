package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

func TestIfThenElseAsksOnceAndRunsOneBranch(t *testing.T) {
	expect(t, bough.IfThenElse(act("If", "RSFFK"), act("Then", "RRF"), act("Else", "S")),
		"If:R -> RUNNING", "If:S Then:R -> RUNNING", "Then:F -> FAILURE", "If:F Else:S -> SUCCESS", "If:K -> SKIPPED")
}

func TestIfThenElseWithoutAnElseFails(t *testing.T) {
	expect(t, bough.IfThenElse(is("If", "FS"), act("Then", "S")), "If:F -> FAILURE", "If:S Then:S -> SUCCESS")
}

func TestWhileDoElseHaltsTheOtherBranchBeforeItTicksTheChosenOne(t *testing.T) {
	expect(t, bough.WhileDoElse(is("While", "SSFSSF"), act("Do", "RRRRS"), act("Else", "RRRRRF")),
		"While:S Do:R -> RUNNING", "While:S Do:R -> RUNNING", "While:F Do:halt Else:R -> RUNNING", "While:S Else:halt Do:R -> RUNNING",
		"While:S Do:S -> SUCCESS", "While:F Else:F -> FAILURE")
}

func TestWhileDoElseEndsWithABranchThatFails(t *testing.T) {
	expect(t, bough.WhileDoElse(is("While", "S"), act("Do", "F"), act("Else", "S")), "While:S Do:F -> FAILURE")
}

func TestWhileDoElseWithoutAnElseFails(t *testing.T) {
	expect(t, bough.WhileDoElse(is("While", "SF"), act("Do", "R")), "While:S Do:R -> RUNNING", "While:F Do:halt -> FAILURE")
}

func TestWhileDoElsePassesOnAConditionThatRunsOrIsSkipped(t *testing.T) {
	expect(t, bough.WhileDoElse(act("While", "RK"), act("Do", "S"), act("Else", "S")), "While:R -> RUNNING", "While:K -> SKIPPED")
}

func TestSwitchRunsTheFirstEqualCaseOnEveryTick(t *testing.T) {
	root := bough.Switch("{mode}", []any{"walk", 2, "walk"}, act("Walk", "R"), act("Two", "R"), act("Again", "S"), act("Other", "F"))
	w, m := startWith(t, root, "mode", "walk")
	w.expect(t, m, "Walk:R -> RUNNING", "Walk:R -> RUNNING")
	put(t, m, "mode", "2.0")
	w.expect(t, m, "Walk:halt Two:R -> RUNNING", "Two:R -> RUNNING")
	put(t, m, "mode", "fly")
	w.expect(t, m, "Two:halt Other:F -> FAILURE")
}

func TestSwitchMatchesNothingThatIsUnset(t *testing.T) {
	root := bough.Switch("{mode}", []any{"{first}", ""}, act("First", "S"), act("Blank", "S"), act("Other", "S"))
	w, m := start(t, root)
	w.expect(t, m, "Other:S -> SUCCESS")
	put(t, m, "mode", "")
	w.expect(t, m, "Blank:S -> SUCCESS")
	expect(t, root.With("case_2", 0), "Other:S -> SUCCESS")
}

func TestSwitchTakesTwoToSixCases(t *testing.T) {
	other := bough.AlwaysFailure()
	expect(t, bough.Switch("6", []any{1, 2, 3, 4, 5, 6}, other, other, other, other, other, act("Six", "S"), other), "Six:S -> SUCCESS")
	expect(t, bough.Switch("b", nil, other, act("B", "S"), other).With("case_1", "a").With("case_2", "b"), "B:S -> SUCCESS")
	expectRefused(t, bough.Switch("1", []any{1}, other, other), "3 children")
}

func TestPreconditionAsksWheneverItsChildWouldStart(t *testing.T) {
	w, m := startWith(t, bough.Precondition("ready", bough.Failure, act("A", "RS")), "ready", true)
	w.expect(t, m, "A:R -> RUNNING")
	put(t, m, "ready", false)
	w.expect(t, m, "A:S -> SUCCESS", "-> FAILURE")
}

func TestPreconditionReturnsItsElse(t *testing.T) {
	for _, otherwise := range []bough.Status{bough.Success, bough.Running, bough.Skipped} {
		expect(t, bough.Precondition("false", otherwise, act("A", "F")), "-> "+otherwise.String())
	}
}
