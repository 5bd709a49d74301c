package bough_test

import (
	"testing"
	"time"

	"github.com/bough/bough"
)

func TestMarkTellsWhetherATickChangedAnything(t *testing.T) {
	beside := func(n *bough.Node) *bough.Node { return bough.ReactiveSequence(n, bough.Sleep(time.Hour)) }
	for name, c := range map[string]struct {
		root    *bough.Node
		changes bool
	}{
		"a timer that runs on":  {bough.Sleep(time.Hour), false},
		"the same value":        {beside(bough.Script("n := 1")), false},
		"an equal slice":        {beside(bough.SetBlackboard("path", []int{1})), false},
		"a write that was seen": {beside(bough.Sequence(bough.Script("n := 1"), bough.WasEntryUpdated("n"))), false},
		"an ignored entry":      {beside(bough.Script("ticks += 1")), false},
		"a root entry":          {beside(bough.Script("n += 1")), true},
		"a subtree's entry":     {bough.SubTree("Count", bough.Sequence(bough.Script("ticks := 0"), beside(bough.Script("ticks += 1")))), true},
		"a random choice":       {beside(bough.RandomFallback(bough.AlwaysSuccess(), bough.AlwaysFailure())), true},
		"a count of rounds":     {bough.Repeat(5, bough.AlwaysSuccess()), true},
	} {
		tree, err := bough.Compile[any](c.root)
		if err != nil {
			t.Fatal(err)
		}
		m := tree.New(nil)
		_, _ = m.Blackboard().Set("n", 0), m.Blackboard().Set("ticks", 0)
		for i, want := range []bool{true, c.changes} {
			changed := m.Internals().Mark("ticks")
			if status, err := m.Tick(); status != bough.Running || changed() != want {
				t.Errorf("%s: tick %d gave %v, %v and a change of %v, want %v", name, i+1, status, err, changed(), want)
			}
		}
	}
}
