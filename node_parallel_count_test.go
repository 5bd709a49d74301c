package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

func TestACountThatAChildWritesHoldsFromTheNextTick(t *testing.T) {
	from := func(first string, n *bough.Node) *bough.Node { return bough.Sequence(bough.Script(first), n) }
	lower := bough.ParallelCount(0, 1, bough.Script("n = 1"), act("B", "R")).With("success_count", "{n}")
	expect(t, from("n := 2", lower), "B:R -> RUNNING", "B:halt -> SUCCESS")

	raise := bough.ParallelCount(1, 0, bough.ForceFailure(bough.Script("n = 2")), act("B", "R")).With("failure_count", "{n}")
	expect(t, from("n := 1", raise), "-> FAILURE")

	pastAll := bough.ParallelAll(0, bough.Script("n = 5")).With("max_failures", "{n}")
	expect(t, from("n := 1", pastAll), "-> SUCCESS")
}
