package analysis_test

import (
	"cmp"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
)

func TestEveryNodeDeclaresItsFacts(t *testing.T) {
	for _, def := range everyDef() {
		known := def.Facts
		switch {
		case def.Shape.Max == 0 && known.Returns == 0:
			t.Errorf("the leaf %s lacks its facts: give Returns", def.ID)
		case def.Shape.Max == 1 && (known.OnSuccess == 0 || known.OnFailure == 0):
			t.Errorf("the decorator %s lacks its facts: give OnSuccess and OnFailure", def.ID)
		case def.Kind == bough.KindControl && known.Flow == facts.Unknown:
			t.Errorf("the control node %s lacks its facts: give Flow", def.ID)
		case known.Flow == facts.InOrder && known.While == 0:
			t.Errorf("%s goes in order, and does not say While", def.ID)
		case def.Shape.Concurrent != (known.Flow == facts.SideBySide):
			t.Errorf("the shape and the facts of %s disagree on whether its children run side by side", def.ID)
		}
		parts := known.Ports
		if parts.Cases != "" {
			parts.Cases += "1"
		}
		for _, name := range reflect.ValueOf(parts).Fields() {
			if name.String() != "" && !slices.ContainsFunc(def.Ports, func(p bough.Port) bool { return p.Name == name.String() }) {
				t.Errorf("the facts of %s name the port %s, which it lacks", def.ID, name)
			}
		}
	}
}

// playRandomTrees ticks random trees. It calls watch with each, and gives what that returns every trace.
func playRandomTrees(t *testing.T, watch func(root *bough.Node) bough.Listener) {
	g, finished := newGrower(t), map[string]bool{}
	for range 2500 {
		g.places = nil
		root := g.tree(3)
		tree, err := g.compile(root)
		if err != nil {
			continue
		}
		var now time.Time
		m := tree.New(g, bough.WithClock(func() time.Time { return now }), bough.WithRandom(g), bough.WithListener(watch(root)))
		m.Listen(func(trace *bough.Trace) {
			for _, e := range trace.Events {
				if e.Kind == bough.Finish {
					finished[trace.Node(e).Node.Def.ID] = true
				}
			}
		})
		for _, place := range g.places {
			err = cmp.Or(err, m.Blackboard().Set(place, 0))
		}
		for tick := 0; tick < 30 && err == nil; tick++ {
			_, err = m.Tick()
			if g.IntN(3) == 0 {
				err = cmp.Or(err, m.Blackboard().Set(sharedEntry, 1))
			}
			now = now.Add(time.Millisecond)
		}
		if err != nil || t.Failed() {
			t.Fatalf("the tree was %s, and its error %v", outline(root), err)
		}
	}
	for _, def := range everyDef() {
		if !finished[def.ID] {
			t.Errorf("no random tree saw %s finish", def.ID)
		}
	}
}

// The forecast restates what each node may return, so it is held to the engine:
// no node returns what it rules out, and none that it calls unreachable starts.
func TestForecastAgreesWithTheEngine(t *testing.T) {
	tried := 0
	playRandomTrees(t, func(root *bough.Node) bough.Listener {
		unreachable := map[*bough.Node]bool{}
		forecast := analysis.Ever(func(n *bough.Node, _ string) { unreachable[n] = true })
		forecast.Of(root)
		tried += len(unreachable)
		return func(trace *bough.Trace) {
			for _, e := range trace.Events {
				if n := trace.Node(e); e.Kind == bough.Start && unreachable[n.Node] {
					t.Errorf("%s started", n.Path())
				}
			}
			for _, turn := range turnsOf(trace) {
				if !forecast.Of(turn.node.Node).Has(turn.result) {
					t.Errorf("%s returned %v", turn.node.Path(), turn.result)
				}
			}
		}
	})
	if tried < 1000 {
		t.Errorf("only %d unreachable nodes were tried", tried)
	}
}

// The compiler and coverage read the facts themselves, so those are held to the engine too.
func TestFactsAgreeWithTheEngine(t *testing.T) {
	playRandomTrees(t, func(*bough.Node) bough.Listener {
		return func(trace *bough.Trace) {
			for _, turn := range turnsOf(trace) {
				if !turn.bypassed && !turn.allowed().Has(turn.result) {
					t.Errorf("%s returned %v", turn.node.Path(), turn.result)
				}
				if !turn.followsItsFlow() {
					t.Errorf("%s does not pass from child to child as its facts say", turn.node.Path())
				}
			}
			for _, n := range haltedByParent(trace) {
				if !slices.Contains(facts.Halted(n.Parent.Node.Def.Facts, n.Parent.Children), n) {
					t.Errorf("%s was halted by its parent", n.Path())
				}
			}
		}
	})
}

// turn is one tick of one node.
type turn struct {
	node     *bough.NodeInfo
	result   facts.Statuses
	bypassed bool
	children []*turn
}

// turnsOf reads a trace as calls.
func turnsOf(trace *bough.Trace) (turns []*turn) {
	latest := map[*bough.NodeInfo]*turn{}
	for _, e := range trace.Events {
		n := trace.Node(e)
		if e.Kind == bough.Start || e.Kind == bough.Resume || e.Kind == bough.Bypass {
			latest[n] = &turn{node: n, result: facts.Running, bypassed: e.Kind == bough.Bypass}
			turns = append(turns, latest[n])
			if parent := latest[n.Parent]; parent != nil {
				parent.children = append(parent.children, latest[n])
			}
		}
		if e.Kind == bough.Finish || e.Kind == bough.Bypass {
			latest[n].result = facts.Of(e.Status)
		}
	}
	return turns
}

// allowed returns what the node's facts let it return, given what its child did.
func (t *turn) allowed() facts.Statuses {
	known := t.node.Node.Def.Facts
	if known.OnSuccess == 0 {
		return analysis.Possible(t.node.Node)
	}
	if len(t.children) == 0 {
		return known.Instead | known.CutsShort
	}
	switch t.children[len(t.children)-1].result {
	case facts.Success:
		return known.OnSuccess
	case facts.Failure:
		return known.OnFailure
	case facts.Skipped:
		return cmp.Or(known.OnSkipped, facts.Skipped)
	}
	return facts.Running | known.CutsShort
}

func (t *turn) followsItsFlow() bool {
	known, siblings := t.node.Node.Def.Facts, t.node.Children
	if known.Reactive && known.Flow != facts.OwnChoice && len(t.children) > 0 && t.children[0].node != siblings[0] {
		return false
	}
	for i := 1; i < len(t.children); i++ {
		before, at := t.children[i-1], slices.Index(siblings, t.children[i].node)
		goesOn := before.result.Has(known.While | facts.Skipped)
		switch {
		case known.Flow == facts.InOrder && (!goesOn || at == 0 || before.node != siblings[at-1]),
			known.Flow == facts.OwnChoice && !goesOn,
			known.Flow == facts.ByFirstChild && (at == 1) != (before.result == facts.Success):
			return false
		}
	}
	return true
}

// haltedByParent returns the nodes that were halted, though not with their parent or by their own _while.
func haltedByParent(trace *bough.Trace) (nodes []*bough.NodeInfo) {
	var halted []*bough.NodeInfo
	for _, e := range trace.Events {
		if e.Kind == bough.Halt {
			halted = append(halted, trace.Node(e))
		}
	}
	for _, n := range halted {
		if n.Parent != nil && !slices.Contains(halted, n.Parent) && analysis.Given(n.Node, "_while") == "" {
			nodes = append(nodes, n)
		}
	}
	return nodes
}
