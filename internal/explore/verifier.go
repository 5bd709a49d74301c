package explore

import (
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/script"
)

// verifier judges properties of one tree.
type verifier struct {
	*side
	properties []Property
	scripts    []*script.Script
	entries    []*board.Entry

	facts    []fact
	byCall   map[[2]string]int // the index of each function and name
	watchers [][]int           // by node, the facts that its events bear on
	values   []byte            // of the facts in this tick
	started  []bool            // by node, in any run
}

// fact is one function of one name, such as halted('Drive').
type fact struct {
	function string
	nodes    []*bough.NodeInfo
}

// The values of a fact. Only holds tells no from unknown.
const (
	notKnown byte = iota
	yes
	no
)

func (v *verifier) saw(events []bough.Event) {
	for _, e := range events {
		if e.Kind == bough.Start {
			v.started[e.Node] = true
		}
		for _, i := range v.watchers[e.Node] {
			if value := v.facts[i].after(e); value != notKnown {
				v.values[i] = value
			}
		}
	}
}

// after returns what an event of one of the fact's nodes makes it.
func (f fact) after(e bough.Event) byte {
	var shown bool
	switch f.function {
	case "ticked":
		shown = e.Kind == bough.Start || e.Kind == bough.Resume
	case "halted":
		shown = e.Kind == bough.Halt
	case "succeeded":
		shown = e.Status == bough.Success
	case "failed":
		shown = e.Status == bough.Failure
	case "holds":
		if e.Kind == bough.Finish && e.Status == bough.Failure {
			return no
		}
		shown = e.Kind == bough.Finish && e.Status == bough.Success
	}
	if shown {
		return yes
	}
	return notKnown
}

// ask gives a property the value of a fact at the end of a tick.
func (v *verifier) ask(function, name string) bool {
	i := v.byCall[[2]string{function, name}]
	switch f := v.facts[i]; {
	case function == "running":
		return slices.ContainsFunc(f.nodes, v.stepper.IsRunning)
	case function == "holds" && v.values[i] == notKnown:
		v.values[i] = v.suppose(name, f.nodes)
	}
	return v.values[i] == yes
}

// suppose chooses the answer of a condition that the tree did not ask.
func (v *verifier) suppose(name string, nodes []*bough.NodeInfo) byte {
	var possible []bough.Status
	for _, status := range []bough.Status{bough.Success, bough.Failure} {
		if slices.ContainsFunc(nodes, func(n *bough.NodeInfo) bool { return v.leaves[n.Index].mayReturn(status) }) {
			possible = append(possible, status)
		}
	}
	if len(possible) == 0 {
		possible = anyResult[:2] // it only ever runs, which is no answer
	}
	status := possible[v.m.choices.choose(len(possible))]
	if record := v.m.record; record != nil {
		record.Supposed[name] = status == bough.Success
		for _, n := range nodes {
			if l := &v.leaves[n.Index]; l.isStandIn() && l.mayReturn(status) {
				record.Sides[0].add(n, status)
			}
		}
	}
	if status == bough.Success {
		return yes
	}
	return no
}

func (l *leaf) mayReturn(status bough.Status) bool {
	return !l.isStandIn() || slices.Contains(l.results, status)
}

func (v *verifier) conclude(end *ending) {
	defer clear(v.values)
	if v.status == 0 {
		end.err = v.err
		return
	}
	for i, p := range v.properties {
		if value, err := v.scripts[i].Test(v.entries); err != nil {
			end.err = p.fault(err)
		} else if value != p.Want {
			end.finding, end.property = true, i
			return
		}
	}
}

func (p Property) fault(err error) *bough.Error {
	return &bough.Error{Err: fmt.Errorf("property %q: %w", p.Source, err)}
}

func (v *verifier) unreached() (nodes []*bough.NodeInfo) {
	for i := 0; i < len(v.leaves); i++ {
		n := v.leaves[i].node
		if !v.started[i] {
			nodes, i = append(nodes, n), n.End-1
		}
	}
	return nodes
}

func (*verifier) acted(*side, *leaf, bough.EventKind) {}

func (v *verifier) restart() { clear(v.started) }

func (v *verifier) save(buf []byte) []byte { return append(buf, v.values...) }

func (v *verifier) load(saved []byte) { copy(v.values, saved) }
