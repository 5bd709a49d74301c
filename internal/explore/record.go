package explore

import (
	"reflect"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore/zone"
	"github.com/bough/bough/internal/load"
)

// Tick is one tick of a run that the search found.
type Tick struct {
	// Writes is what the host wrote before it.
	Writes map[string]any
	// Supposed is what a property took for the conditions that were not asked.
	Supposed map[string]bool
	Sides    [2]Played

	sightings []zone.Sighting // of its timers, by the next tick
	claims    []claim         // that it took for true
}

// Cleared names the entries in which the engine cleared what an earlier failure left.
func (t Tick) Cleared() (entries []string) {
	for _, call := range slices.Concat(t.Sides[0].Calls, t.Sides[1].Calls) {
		entries = append(entries, call.cleared...)
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

// Played is what one tree was told in a tick, and what it did.
type Played struct {
	Calls  []Call
	Picks  []Pick
	acts   []deed
	Events []bough.Event
	Status bough.Status
	// Blackboard holds the root entries whose values the search followed, with nil for unset.
	Blackboard map[string]any
}

// Call is what a stand-in returned and wrote to its ports.
type Call struct {
	Node    *bough.NodeInfo
	Status  bough.Status
	Outputs map[string]any
	// Moves are what an unknown control node did before it returned.
	Moves []Move

	cause cause
	// cleared names the entries whose outputs stand for the engine's clearing them.
	cleared []string
}

// isIdleHook is true of a call that a scenario has only if the leaf turns out to have that hook.
func (c Call) isIdleHook() bool {
	return len(c.Outputs) == 0 && (c.cause == haltHook || c.cause == askHook && c.Status == bough.Success)
}

// Move ticks or halts a child. Children count from 1.
type Move struct {
	Child int
	Halt  bool
}

// Pick is the child that chance chose for a node; -1 means none.
type Pick struct {
	Node  *bough.NodeInfo
	Child int
}

// scripted returns calls as a scenario has them: with no hooks that a leaf's kind lacks,
// and one call for all the decisions that a control node makes as it is ticked once.
func scripted(calls []Call, kinds map[string]load.Kind) (kept []Call) {
	latest := map[*bough.NodeInfo]int{}
	for _, call := range calls {
		kind := kinds[call.Node.Node.ID]
		switch {
		case call.cause == askHook && !kind.Asks, call.cause == haltHook && (!kind.Long || kind.Outside):
		case call.cause == laterDecision:
			whole := &kept[latest[call.Node]]
			whole.Moves, whole.Status = slices.Concat(whole.Moves, call.Moves), call.Status
		default:
			latest[call.Node], kept = len(kept), append(kept, call)
		}
	}
	return kept
}

func (p *Played) conclude(s *side) {
	p.Status, p.Blackboard = s.status, map[string]any{}
	for _, use := range s.uses.list {
		if use.subtree == nil && !use.isDropped() && !s.m.host.isOpen(use.name) {
			p.Blackboard[use.name], _ = s.stepper.Blackboard().Get(use.name)
		}
	}
}

// Agree reports whether one list of calls begins with the other, so that a single script serves both.
func Agree(a, b []Call) bool {
	n := min(len(a), len(b))
	return slices.EqualFunc(a[:n], b[:n], func(x, y Call) bool {
		return x.Status == y.Status && slices.Equal(x.Moves, y.Moves) && reflect.DeepEqual(x.Outputs, y.Outputs)
	})
}
