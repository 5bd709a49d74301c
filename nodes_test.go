package bough_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bough/bough"
)

func TestRecheckGuardsKeepsThePlaceOfTheRest(t *testing.T) {
	charge := bough.Sequence(bough.Inverter(is("Full", "FFS")), act("Dock", "S"), act("Charge", "R"))
	root := bough.ReactiveFallback(charge, act("Patrol", "R"))
	expect(t, root, "Full:F Dock:S Charge:R -> RUNNING", "Charge:R -> RUNNING", "Charge:R -> RUNNING")
	expect(t, root.RecheckGuards(), "Full:F Dock:S Charge:R -> RUNNING", "Full:F Charge:R -> RUNNING", "Full:S Charge:halt Patrol:R -> RUNNING")
}

func TestANodeIsSkippedOnlyIfAllItsChildrenAre(t *testing.T) {
	expect(t, bough.Sequence(act("A", "SKKK"), act("B", "RKK")), "A:S B:R -> RUNNING", "B:K -> SUCCESS", "A:K B:K -> SKIPPED")
	expect(t, bough.ReactiveFallback(act("A", "FK"), act("B", "RK")), "A:F B:R -> RUNNING", "A:K B:K -> SKIPPED")
	expect(t, bough.Parallel(bough.SuccessAll, bough.FailureAll, act("A", "K"), act("B", "SFK")),
		"A:K B:S -> SUCCESS", "A:K B:F -> FAILURE", "A:K B:K -> SKIPPED")
}

func TestTheClockIsReadAtMostOnceATick(t *testing.T) {
	var w world
	reads := 0
	tree := compile(t, bough.Sequence(act("A", "RS"), bough.Timeout(5*period, bough.ParallelAll(1, bough.Sleep(period), bough.Sleep(2*period)))))
	m := tree.New(&w, bough.WithClock(countCalls(&reads, w.now)))
	w.expect(t, m, "A:R -> RUNNING", "A:S -> RUNNING", "-> RUNNING", "-> SUCCESS")
	equal(t, reads, 3)
}

func countCalls[T any](count *int, fn func() T) func() T {
	return func() T { *count++; return fn() }
}

func TestCooldown(t *testing.T) {
	expect(t, bough.Cooldown(2*period, act("Shoot", "FS")),
		"Shoot:F -> FAILURE", "Shoot:S -> SUCCESS", "-> FAILURE", "Shoot:S -> SUCCESS")
}

func TestDebounce(t *testing.T) {
	expect(t, bough.Debounce(2*period, is("Near", "SFFSFFFS")),
		"Near:S -> SUCCESS", "Near:F -> SUCCESS", "Near:F -> SUCCESS", "Near:S -> SUCCESS",
		"Near:F -> SUCCESS", "Near:F -> SUCCESS", "Near:F -> FAILURE", "Near:S -> FAILURE")
}

func TestUtilityFallback(t *testing.T) {
	byTick := bough.ScoreOf(func(w *world) float64 { return float64(w.tick) })
	expect(t, bough.UtilityFallback(act("A", "F").Score(0.5), act("B", "RRF").Score("1 + 0.5"), act("C", "F").Score(byTick)),
		"B:R -> RUNNING", "B:R -> RUNNING", "B:F C:F A:F -> FAILURE", "C:F B:F A:F -> FAILURE")
}

func TestRandomFallbackFollowsItsWeightsAndItsSeed(t *testing.T) {
	root := bough.RandomFallback(act("A", "F").Weight(3), act("B", "F"), act("Never", "S").Weight(0))
	play := func(seed uint64) (log string) {
		w, m := start(t, root, bough.WithRandom(rand.NewPCG(seed, 0)))
		for range 2000 {
			log += w.step(m) + "\n"
		}
		return log
	}
	log := play(1)
	aFirst, bFirst := strings.Count(log, "A:F B:F -> FAILURE"), strings.Count(log, "B:F A:F -> FAILURE")
	if aFirst+bFirst != 2000 || aFirst < 1420 || aFirst > 1580 {
		t.Fatalf("A came first %d times and B %d", aFirst, bFirst)
	}
	equal(t, play(1) == log && play(2) != log, true)
}

func TestLoopQueues(t *testing.T) {
	live := []int{1, 2}
	for _, queue := range []any{"1; 2", []int{1, 2}, "json:[1,2]", []any{1, 2.0}, &live} {
		w, m := start(t, bough.Loop[int]("{queue}", "{item}", bough.Script("sum += item")))
		check(t, m.Blackboard().Set("queue", queue))
		check(t, m.Blackboard().Set("sum", 0))
		w.expect(t, m, "-> RUNNING", "-> RUNNING", "-> SUCCESS")
		equal(t, entry(m, "sum"), "3")
	}
	equal(t, len(live), 0)
	m := expect(t, bough.Loop[vec]([]vec{{1, 2}}, "{at}", act("Go", "S")), "Go:S -> RUNNING", "-> SUCCESS")
	equal(t, entry(m, "at"), "{1 2}")
}

func TestSetAndUnsetBlackboard(t *testing.T) {
	m := expect(t, bough.Sequence(
		bough.SetBlackboard("name", "target"), bough.SetBlackboard("{name}", 5), bough.SetBlackboard("copy", "{target}"), bough.UnsetBlackboard("name"),
	), "-> SUCCESS")
	equal(t, entry(m, "name")+entry(m, "target")+entry(m, "copy"), "<nil>55")
}
