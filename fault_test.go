package bough_test

import (
	"errors"
	"testing"

	"github.com/bough/bough"
)

func TestAPanicHaltsWhatRunsAndNamesTheNode(t *testing.T) {
	bad := act("B", "RPS")
	bad.Pos = bough.Pos{File: "tree.xml", Line: 7}
	w, m := start(t, bough.ParallelAll(1, act("A", "R"), bad, act("C", "R")).OnHalted("halted := 1"))
	w.expect(t, m,
		"A:R B:R C:R -> RUNNING",
		"A:R B:P A:halt B:halt C:halt -> tree.xml:7: ParallelAll/B: panic: boom",
		"A:R B:S C:R -> RUNNING")
	equal(t, entry(m, "halted"), "1")
}

func TestAPanicInAHaltHookStopsNoOtherHalt(t *testing.T) {
	cause := errors.New("jammed")
	jam := bough.Poll("Jam", func(*world) bough.Status { return bough.Running }, func(*world) { panic(cause) })
	root := bough.ReactiveFallback(bough.Sequence(is("C", "FS"), act("New", "R")), bough.ParallelAll(1, jam, act("Old", "R")))
	w, m := start(t, root)
	w.expect(t, m, "C:F Old:R -> RUNNING", "C:S Old:halt -> ReactiveFallback/ParallelAll/Jam: panic: jammed")

	w, m = start(t, jam)
	w.step(m)
	equal(t, errors.Is(m.Halt(), cause), true)
}

func TestAnErrorIsNoFailure(t *testing.T) {
	expect(t, bough.Fallback(bough.Sleep(0).With("msec", "{nap}"), act("A", "S")),
		`-> Fallback/Sleep: port msec: entry "nap" is not set`)
	expect(t, bough.Poll("Zero", func(*world) bough.Status { return 0 }, nil), "-> Zero: returned NONE, which is no status")
}

type wild struct{ counters []bough.Counter }

func (w wild) Tick(t bough.Tick) bough.Step {
	for _, counter := range w.counters {
		counter.Set(t, 9)
	}
	return bough.TickChild(1)
}

func (wild) Next(bough.Tick, bough.Result) bough.Step { return bough.Return(bough.Success) }

func TestAControlNodesMistakesAreErrors(t *testing.T) {
	expect(t, bough.Decorator("Wild", wild{}).Over(act("A", "S")), "-> Wild: its step is neither a status nor one of its 1 children")
	_, m := start(t, bough.Decorator("Wild", wild{make([]bough.Counter, 1)}).Over(act("A", "S")))
	_, err := m.Tick()
	mentions(t, err, "Wild: panic")
}

func TestALeafCannotTickItsOwnTree(t *testing.T) {
	var m *bough.Instance
	var inner error
	_, m = start(t, bough.Do("Again", func(*world) error { _, inner = m.Tick(); return nil }))
	equal(t, must(m.Tick()), bough.Success)
	mentions(t, inner, "middle of a tick")
}
