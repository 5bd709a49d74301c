package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

func TestReactiveSequenceHaltsTheActionWhenAConditionFails(t *testing.T) {
	expect(t, bough.ReactiveSequence(is("Safe", "SSFFS"), act("Drive", "RRRRS")),
		"Safe:S Drive:R -> RUNNING", "Safe:S Drive:R -> RUNNING", "Safe:F Drive:halt -> FAILURE", "Safe:F -> FAILURE", "Safe:S Drive:S -> SUCCESS")
}

func TestReactiveSequenceHaltsALaterChildWhenAnEarlierOneRuns(t *testing.T) {
	expect(t, bough.ReactiveSequence(act("Aim", "SRS"), act("Fire", "RRF")),
		"Aim:S Fire:R -> RUNNING", "Aim:R Fire:halt -> RUNNING", "Aim:S Fire:F -> FAILURE")
}

func TestReactiveFallbackHaltsTheActionWhenAConditionSucceeds(t *testing.T) {
	expect(t, bough.ReactiveFallback(is("There", "FFSSF"), act("Drive", "RRRRF")),
		"There:F Drive:R -> RUNNING", "There:F Drive:R -> RUNNING", "There:S Drive:halt -> SUCCESS", "There:S -> SUCCESS", "There:F Drive:F -> FAILURE")
}

func TestReactiveFallbackHaltsALaterChildWhenAnEarlierOneRuns(t *testing.T) {
	expect(t, bough.ReactiveFallback(act("Flee", "FRF"), act("Patrol", "RRS")),
		"Flee:F Patrol:R -> RUNNING", "Flee:R Patrol:halt -> RUNNING", "Flee:F Patrol:S -> SUCCESS")
}

func TestReactiveNodeHaltsAChildPastOnesThatCannotRun(t *testing.T) {
	expect(t, bough.ReactiveSequence(is("A", "SF"), is("B", "S"), act("Drive", "R"), is("C", "S")),
		"A:S B:S Drive:R -> RUNNING", "A:F Drive:halt -> FAILURE")
}

func TestReactiveNodeIsSkippedOnlyIfAllItsChildrenAreInOneTick(t *testing.T) {
	expect(t, bough.ReactiveFallback(act("A", "FK"), act("B", "RK")), "A:F B:R -> RUNNING", "A:K B:K -> SKIPPED")
	expect(t, bough.ReactiveSequence(act("A", "SK"), act("B", "KS")), "A:S B:K -> SUCCESS", "A:K B:S -> SUCCESS")
}

func TestRecheckGuardsKeepsThePlaceOfTheRest(t *testing.T) {
	charge := bough.Sequence(bough.Inverter(is("Full", "FFS")), act("Dock", "S"), act("Charge", "R"))
	root := bough.ReactiveFallback(charge, act("Patrol", "R"))
	expect(t, root, "Full:F Dock:S Charge:R -> RUNNING", "Charge:R -> RUNNING", "Charge:R -> RUNNING")
	expect(t, root.RecheckGuards(), "Full:F Dock:S Charge:R -> RUNNING", "Full:F Charge:R -> RUNNING", "Full:S Charge:halt Patrol:R -> RUNNING")
}

func TestRecheckGuardsReachesOnlyTheLeadingConditionsOfASequence(t *testing.T) {
	under := func(child *bough.Node) *bough.Node { return bough.ReactiveSequence(child).RecheckGuards() }
	expect(t, under(bough.Sequence(act("A", "S"), is("Late", "S"), act("B", "R"))), "A:S Late:S B:R -> RUNNING", "B:R -> RUNNING")
	expect(t, under(bough.Fallback(is("Done", "F"), act("B", "R"))), "Done:F B:R -> RUNNING", "B:R -> RUNNING")
	expect(t, under(bough.Sequence(is("X", "S"), is("Y", "S"))), "X:S Y:S -> SUCCESS")
	expect(t, under(bough.Sequence(bough.Debounce(0, is("Near", "SF")), act("B", "R"))), "Near:S B:R -> RUNNING", "Near:F B:halt -> FAILURE")
}

func TestRecheckGuardsTakesNoOtherDecoratorForACondition(t *testing.T) {
	child := bough.Sequence(bough.ForceSuccess(is("Near", "S")), act("B", "R"))
	expect(t, bough.ReactiveSequence(child).RecheckGuards(), "Near:S B:R -> RUNNING", "B:R -> RUNNING")
}

func TestRecheckGuardsIsABoolOfReactiveNodes(t *testing.T) {
	expectRefused(t, bough.ReactiveSequence(act("A", "S")).With("recheck_guards", "perhaps"), "recheck_guards")
	expectRefused(t, bough.Fallback(act("A", "S")).RecheckGuards(), "recheck_guards")
}

func TestRecheckGuardsLeavesABrokenTreeForTheCompilerToRefuse(t *testing.T) {
	for _, broken := range []*bough.Node{nil, bough.Inverter(nil), bough.Inverter(nil).Over()} {
		for _, child := range []*bough.Node{broken, bough.Sequence(broken, act("A", "S"))} {
			expectRefused(t, bough.ReactiveFallback(child).RecheckGuards(), "child")
		}
	}
}
