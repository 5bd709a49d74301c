package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

func TestTryCatchIsASequenceWhileNothingFails(t *testing.T) {
	expect(t, bough.TryCatch(act("A", "S"), act("B", "RS"), act("Catch", "S")), "A:S B:R -> RUNNING", "B:S -> SUCCESS", "A:S B:S -> SUCCESS")
}

func TestTryCatchRunsItsLastChildAfterAFailureAndThenFails(t *testing.T) {
	expect(t, bough.TryCatch(act("A", "F"), act("B", "S"), act("Catch", "RSFK")),
		"A:F Catch:R -> RUNNING", "Catch:S -> FAILURE", "A:F Catch:F -> FAILURE", "A:F Catch:K -> FAILURE")
}

func TestTryCatchIsSkippedOnlyIfAllItsTriesAre(t *testing.T) {
	expect(t, bough.TryCatch(act("A", "KSK"), act("B", "SK"), act("Catch", "S")), "A:K B:S -> SUCCESS", "A:S B:K -> SUCCESS", "A:K B:K -> SKIPPED")
}

func TestTryCatchLeavesItsLastChildAloneOnAHalt(t *testing.T) {
	w, m := start(t, bough.TryCatch(act("A", "R"), act("Catch", "S")))
	w.expect(t, m, "A:R -> RUNNING")
	w.expectHalt(t, m, "A:halt")
}
