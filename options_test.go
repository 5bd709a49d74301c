package bough_test

import (
	"context"
	"testing"

	"github.com/bough/bough"
)

func TestAnOptionMayFillTheBlackboard(t *testing.T) {
	w, m := start(t, bough.Script("n += 1; @n += 1"), func(m *bough.Instance) { check(t, m.Blackboard().Set("n", 1)) })
	w.expect(t, m, "-> SUCCESS")
	equal(t, entry(m, "n"), "3")
}

func TestNilOptionsChangeNothing(t *testing.T) {
	tree := compile(t, bough.Go("Work", func(*world, context.Context) error { return nil }))
	m := tree.New(nil, nil, bough.WithListener(nil), bough.WithExecutor(nil), bough.WithActionContext(nil),
		bough.WithClock(nil), bough.WithBlackboard(nil), bough.WithGlobals(nil), bough.WithRandom(nil))
	equal(t, must(m.Run(t.Context())), bough.Success)
}

// named is an action that is no struct, with a hook on its pointer.
type named string

func (named) Tick(bough.Tick, *world) bough.Status { return bough.Running }
func (n *named) Halt(_ bough.Tick, w *world)       { w.log = append(w.log, string(*n)+":halt") }

func TestAHookOnThePointerRunsForAnyValue(t *testing.T) {
	expect(t, bough.ReactiveSequence(is("C", "SF"), bough.Action("A", named("A"))), "C:S -> RUNNING", "C:F A:halt -> FAILURE")
}
