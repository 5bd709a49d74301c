package explore

import (
	"reflect"
	"slices"

	"github.com/bough/bough"
)

// Tick is one tick of a run that the search found.
type Tick struct {
	// Writes is what the host wrote before it.
	Writes map[string]any
	// Supposed is what a property took for the conditions that were not asked.
	Supposed map[string]bool
	Sides    [2]Played
}

// Played is what one tree was told in a tick, and what it did.
type Played struct {
	Calls  []Call
	Picks  []Pick
	acts   []deed
	Events []bough.Event
	Status bough.Status
	// Blackboard holds the root entries that the tree names, with nil for unset. No other is part of a state.
	Blackboard map[string]any
}

// Call is what a leaf returned and wrote to its ports.
type Call struct {
	Node    *bough.NodeInfo
	Status  bough.Status
	Outputs map[string]any
}

// Pick is the child that chance chose for a node; -1 means none.
type Pick struct {
	Node  *bough.NodeInfo
	Child int
}

func (p *Played) add(n *bough.NodeInfo, status bough.Status) *Call {
	p.Calls = append(p.Calls, Call{n, status, map[string]any{}})
	return &p.Calls[len(p.Calls)-1]
}

func (p *Played) conclude(s *side) {
	p.Status, p.Blackboard = s.status, map[string]any{}
	for _, use := range s.uses.list {
		if use.subtree == nil {
			p.Blackboard[use.name], _ = s.stepper.Blackboard().Get(use.name)
		}
	}
}

// Agree reports whether one list of calls begins with the other, so that a single script serves both.
func Agree(a, b []Call) bool {
	n := min(len(a), len(b))
	return slices.EqualFunc(a[:n], b[:n], func(x, y Call) bool {
		return x.Status == y.Status && reflect.DeepEqual(x.Outputs, y.Outputs)
	})
}
