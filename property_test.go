package bough_test

import (
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/workload"
)

var mirror = strings.NewReplacer(":S", ":F", ":F", ":S", "SUCCESS", "FAILURE", "FAILURE", "SUCCESS")

// dual makes a random tree, and the same with every Sequence and Fallback, and every result, swapped.
func (g *grower) dual(depth int) (tree, swapped *bough.Node) {
	if depth == 0 || g.IntN(5) == 0 {
		name, script := g.name(), g.script(g.results)
		return act(name, script), act(name, strings.NewReplacer("S", "F", "F", "S").Replace(script))
	}
	var children, duals []*bough.Node
	for range 1 + g.IntN(4) {
		child, dual := g.dual(depth - 1)
		children, duals = append(children, child), append(duals, dual)
	}
	kinds := []func(...*bough.Node) *bough.Node{bough.Sequence, bough.Fallback, bough.ReactiveSequence, bough.ReactiveFallback}
	kind := g.IntN(len(kinds))
	return kinds[kind](children...), kinds[kind^1](duals...)
}

func TestFallbackIsSequenceWithResultsSwapped(t *testing.T) {
	forSeeds(t, 500, func(g *grower) {
		tree, swapped := g.dual(4)
		w, m := start(t, tree)
		dualWorld, dual := start(t, swapped)
		for range randomTicks {
			equal(t, dualWorld.step(dual), mirror.Replace(w.step(m)))
		}
	})
}

func TestListenersChangeNothing(t *testing.T) {
	forSeeds(t, 1500, func(g *grower) {
		g.results = strings.Repeat(g.results, 10) + "P"
		tree := compile(t, g.any(4))
		var alone, heard, sometimes world
		listener := func(*bough.Trace) {}
		quiet, traced, switching := prepare(t, &alone, tree), prepare(t, &heard, tree, bough.WithListener(listener)), prepare(t, &sometimes, tree)
		for range randomTicks {
			want, stop := alone.stepAll(quiet), func() {}
			if g.IntN(2) == 0 {
				stop = switching.Listen(listener)
			}
			equal(t, heard.stepAll(traced), want)
			equal(t, sometimes.stepAll(switching), want)
			stop()
		}
	})
}

// auditor checks the rules for every node against the events alone.
type auditor struct {
	t    *testing.T
	open map[*bough.NodeInfo]bool
}

func (a *auditor) listen(trace *bough.Trace) {
	for i, e := range trace.Events {
		n := trace.Node(e)
		if wantOpen := e.Kind != bough.Start && e.Kind != bough.Bypass; a.open[n] != wantOpen && e.Kind != bough.Abort {
			a.t.Fatalf("%v of %s, whose being open is %v", e.Kind, n.Path(), a.open[n])
		}
		if n.Parent != nil && !a.open[n.Parent] && !mayBeCleanup(n) {
			a.t.Fatalf("%v of %s under a node that is not open", e.Kind, n.Path())
		}
		a.open[n] = e.Kind == bough.Start || e.Kind == bough.Resume
		if !a.open[n] && a.openChildren(n) > 0 {
			a.t.Fatalf("%v of %s leaves a child running", e.Kind, n.Path())
		}
		if cause := trace.Why(i); cause.Node != n || !strings.HasPrefix(cause.Text, n.Label()) {
			a.t.Fatalf("%v of %s is explained as %q", e.Kind, n.Path(), cause)
		}
	}
	for _, n := range trace.Program.Nodes() {
		equal(a.t, trace.Instance().IsRunning(n), a.open[n])
		if strings.HasPrefix(n.Node.ID, "Reactive") && a.openChildren(n) > 1 {
			a.t.Fatalf("%s has more than one running child", n.Path())
		}
	}
	equal(a.t, a.open[trace.Program.Nodes()[0]], trace.Status == bough.Running)
}

// mayBeCleanup is true of the nodes that may run while their parent does not.
func mayBeCleanup(n *bough.NodeInfo) bool {
	onHalt, _ := n.Parent.Node.Attr("catch_on_halt")
	return onHalt == "true" && n.End == n.Parent.End
}

func (a *auditor) openChildren(n *bough.NodeInfo) (count int) {
	for _, child := range n.Children {
		if a.open[child] && !mayBeCleanup(child) {
			count++
		}
	}
	return count
}

// Every start ends in one finish or one halt; nothing runs under a finished node;
// a reactive node has at most one running child.
func TestRulesForEveryNode(t *testing.T) {
	forSeeds(t, 2000, func(g *grower) {
		g.results = strings.Repeat(g.results, 10) + "P"
		var w world
		audit := &auditor{t, map[*bough.NodeInfo]bool{}}
		m := prepare(t, &w, compile(t, g.any(4)), bough.WithListener(audit.listen))
		for range randomTicks {
			w.step(m)
			if g.IntN(10) == 0 {
				_ = pick(g, m.Halt, m.Reset)() // a catch_on_halt leaf may panic
			}
		}
	})
}

func TestResetMakesAnInstanceAsNew(t *testing.T) {
	forSeeds(t, 500, func(g *grower) {
		root := g.any(4).Rewrite(func(n *bough.Node) *bough.Node {
			if n.ID == "RandomFallback" {
				return bough.Fallback(n.Children...)
			}
			return n
		})
		tree := compile(t, root)
		var used, fresh world
		m := prepare(t, &used, tree)
		for range 7 {
			used.step(m)
		}
		check(t, m.Reset())
		for settled := false; !settled; used.tick++ {
			settled, _ = m.Settle() // cleanup that never ends is cut short
		}
		fresh.tick, used.log = used.tick, nil
		other := fresh.start(tree)
		for name, value := range m.Blackboard().All() {
			check(t, other.Blackboard().Set(name, value))
		}
		for range 10 {
			equal(t, used.step(m), fresh.step(other))
		}
	})
}

func TestTicksDoNotAllocate(t *testing.T) {
	forSeeds(t, 200, func(g *grower) {
		ticks := 0
		root := g.any(4).Rewrite(func(n *bough.Node) *bough.Node {
			if len(n.Children) > 0 || n.Def.Builtin {
				return n
			}
			script := g.script(g.results)
			return bough.Poll(n.ID, func(*world) bough.Status { return statusOf[script[ticks%randomTicks]] }, nil)
		})
		equal(t, workload.Allocations(func() (measured func()) {
			var w world
			m := prepare(t, &w, compile(t, root))
			ticks = 0
			return func() {
				for range 2 * randomTicks {
					must(m.Tick())
					ticks, w.tick = ticks+1, w.tick+1
				}
			}
		}), 0)
	})
}
