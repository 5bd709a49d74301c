package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

func TestSequenceGoesOnUntilAChildFails(t *testing.T) {
	expect(t, bough.Sequence(act("A", "SSF"), act("B", "SF"), act("C", "S")),
		"A:S B:S C:S -> SUCCESS", "A:S B:F -> FAILURE", "A:F -> FAILURE")
}

func TestSequenceResumesAtTheRunningChild(t *testing.T) {
	expect(t, bough.Sequence(act("A", "S"), act("B", "RRS"), act("C", "S")),
		"A:S B:R -> RUNNING", "B:R -> RUNNING", "B:S C:S -> SUCCESS", "A:S B:S C:S -> SUCCESS")
}

func TestSequenceBeginsAgainAfterAHalt(t *testing.T) {
	w, m := start(t, bough.Sequence(act("A", "S"), act("B", "R")))
	w.expect(t, m, "A:S B:R -> RUNNING")
	w.expectHalt(t, m, "B:halt")
	w.expect(t, m, "A:S B:R -> RUNNING")
}

func TestSequenceIsSkippedOnlyIfAllItsChildrenAre(t *testing.T) {
	expect(t, bough.Sequence(act("A", "SKKK"), act("B", "RKK")), "A:S B:R -> RUNNING", "B:K -> SUCCESS", "A:K B:K -> SKIPPED")
	expect(t, bough.Sequence(act("A", "SK"), act("B", "FKS")), "A:S B:F -> FAILURE", "A:K B:K -> SKIPPED", "A:K B:S -> SUCCESS")
}

func TestAsyncSequenceYieldsAfterEachChildThatSucceedsAtOnce(t *testing.T) {
	w, m := start(t, bough.AsyncSequence(act("A", "S"), act("B", "RRS"), act("C", "S")))
	w.expect(t, m, "A:S -> RUNNING")
	equal(t, wantsTickAtOnce(m), true)
	w.expect(t, m, "B:R -> RUNNING", "B:S C:S -> SUCCESS", "A:S -> RUNNING")
}

func TestAsyncSequenceBeginsAgainAfterAFailure(t *testing.T) {
	expect(t, bough.AsyncSequence(act("A", "S"), act("B", "F")), "A:S -> RUNNING", "B:F -> FAILURE", "A:S -> RUNNING")
}

func TestAsyncSequencePassesOverSkippedChildren(t *testing.T) {
	expect(t, bough.AsyncSequence(act("A", "K"), act("B", "SK")), "A:K B:S -> SUCCESS", "A:K B:K -> SKIPPED")
}

func TestSequenceWithMemoryKeepsItsPlaceThroughAFailureOrAHalt(t *testing.T) {
	w, m := start(t, bough.SequenceWithMemory(act("A", "S"), act("B", "FFRS")))
	w.expect(t, m, "A:S -> RUNNING", "B:F -> FAILURE", "B:R -> RUNNING")
	w.expectHalt(t, m, "B:halt")
	w.expect(t, m, "B:S -> SUCCESS", "A:S -> RUNNING")
	check(t, m.Reset())
	w.expect(t, m, "A:S -> RUNNING")
}
