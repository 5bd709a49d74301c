package bough_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/bough/bough"
)

func TestWatcherReportsEachChangeOnce(t *testing.T) {
	b := bough.NewBlackboard()
	watcher := b.Watch()
	for i, step := range []struct {
		name  string
		value any
		want  string
	}{
		{"a", 1, "0 a 1"},
		{"a", 1, ""},
		{"a", 1.0, "0 a 1"},
		{"b", []int{2}, "1 b [2]"},
		{"b", []int{2}, "1 b [2]"},
		{"a", nil, "0 a <nil>"},
		{"a", nil, ""},
	} {
		b.Set(step.name, step.value)
		got := ""
		for _, change := range watcher.Changes() {
			got += fmt.Sprintf("%d %s %v", change.Index, change.Name, change.Value())
		}
		if got != step.want {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}

func TestWatcherFollowsEntriesThatAreFreed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	b := bough.NewBlackboard()
	handle := must(bough.EntryOf[int](b, "7"))
	watcher, mirror, want := b.Watch(), map[string]any{}, map[string]any{}
	for round := range 300 {
		for range random.IntN(600) {
			name := fmt.Sprint(random.IntN(400))
			if random.IntN(10) < 1+round%2*7 {
				want[name] = round
			} else {
				delete(want, name)
			}
			check(t, b.Set(name, want[name]))
		}
		for _, change := range watcher.Changes() {
			mirror[change.Name] = change.Value()
		}
		maps.DeleteFunc(mirror, func(_ string, value any) bool { return value == nil })
		if all := maps.Collect(b.All()); !maps.Equal(mirror, want) || !maps.Equal(all, want) {
			t.Fatalf("round %d: the watcher has %v and the blackboard %v, want %v", round, mirror, all, want)
		}
		if value, ok := handle.Get(); ok != (want["7"] != nil) || ok && value != want["7"] {
			t.Fatalf("round %d: the handle has %v, want %v", round, value, want["7"])
		}
	}
}

func TestUnsetEntriesTakeNoMemory(t *testing.T) {
	const names = 40_000
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	tree := compile(t, bough.Sequence(bough.SetBlackboard("{name}", 1), bough.UnsetBlackboard("{name}")))
	for _, shared := range []*bough.Blackboard{nil, bough.NewBlackboard()} {
		m := tree.New(nil, bough.WithBlackboard(shared))
		b := m.Blackboard()
		watcher, before := b.Watch(), heap()
		for i := range names {
			check(t, b.Set("name", fmt.Sprint("job", i)))
			must(m.Tick())
			watcher.Changes()
		}
		for i := range names {
			check(t, b.Set(fmt.Sprint("order", i), i))
		}
		check(t, m.Restore(must(m.Snapshot())))
		watcher.Changes()
		for i := range names {
			check(t, b.Set(fmt.Sprint("order", i), nil))
		}
		watcher.Changes()
		watcher.Changes()
		if grown := heap() - before; grown > 20*names {
			t.Errorf("%d bytes are still held", grown)
		}
		runtime.KeepAlive(watcher)
	}
}

func TestInstanceWatcherTellsWhoseEntryChanged(t *testing.T) {
	count := bough.SubTree("Count", bough.Script("n := 1; n += 1; @total := n")).With("step", "2")
	m := compile(t, bough.Sequence(bough.Script("n := 7"), count)).New(nil, bough.WithGlobals(bough.NewBlackboard()))
	watcher := m.Watch()
	told := func() (text string) {
		for _, c := range watcher.Changes() {
			if c.SubTree != nil {
				text += c.SubTree.Label() + "."
			} else if c.Global {
				text += "@"
			}
			text += fmt.Sprint(c.Name, "=", c.Value(), " ")
		}
		return text
	}
	equal(t, told(), "n=<nil> @total=<nil> Count.n=<nil> ")
	must(m.Tick())
	equal(t, told(), "n=7 @total=2 Count.n=2 ")
	must(m.Tick())
	equal(t, told(), "")
	check(t, m.Swap(compile(t, bough.AlwaysSuccess()).Program))
	equal(t, told(), "Count.n=<nil> ")
}
