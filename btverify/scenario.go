package btverify

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/explore"
	"github.com/bough/bough/internal/load"
)

// scribe writes down a run as a scenario for one tree or for both.
type scribe struct {
	*explore.Outcome
	sides []int
	// byPath holds the labels that cannot serve as a key.
	byPath map[label]bool
}

// label is a key in a scenario's leaves, or else in its controls.
type label struct {
	key    string
	ofLeaf bool
}

// newScenarios returns one for each tree. If they are shared, they are all the same one.
func newScenarios(o *explore.Outcome, world explore.World, times []time.Duration, shared bool) []*bttest.Scenario {
	sides := []int{0, 1}[:len(o.Trees)]
	if shared {
		return slices.Repeat([]*bttest.Scenario{newScenario(o, world, times, sides)}, len(sides))
	}
	return []*bttest.Scenario{newScenario(o, world, times, sides[:1]), newScenario(o, world, times, sides[1:])}
}

func newScenario(o *explore.Outcome, world explore.World, times []time.Duration, sides []int) *bttest.Scenario {
	w := scribe{o, sides, map[label]bool{}}
	w.findAmbiguousLabels()
	s := &bttest.Scenario{
		Ticks: len(o.Run), Loop: o.Loop, Period: world.Period, Times: uneven(times[:min(len(times), len(o.Run))]),
		Nav2: o.Release, Blackboard: world.Blackboard, Writes: map[int]map[string]any{},
		Leaves: w.scripts(true), Controls: w.scripts(false), Kinds: o.Kinds, Nodes: world.Nodes, Choices: w.choices(),
	}
	for i, tick := range o.Run {
		if len(tick.Writes) > 0 {
			s.Writes[i+1] = tick.Writes
		}
	}
	s.Optional = w.missing(s)
	return s
}

// uneven leaves out the times at the end that a scenario's default period implies.
func uneven(times []time.Duration) []time.Duration {
	for len(times) > 1 && times[len(times)-1]-times[len(times)-2] == bttest.DefaultPeriod {
		times = times[:len(times)-1]
	}
	if len(times) < 2 {
		return nil
	}
	return times
}

// findAmbiguousLabels finds those that would script a node with code as well, or
// whose leaves tell the two trees different things.
func (w scribe) findAmbiguousLabels() {
	clashes := map[label]bool{}
	for _, side := range w.sides {
		for _, n := range w.Trees[side].Nodes() {
			if load.IsLeaf(n.Node) && n.Node.Def.Builtin || load.IsControl(n.Node) && !n.Node.Def.Facts.StandIn {
				clashes[label{n.Label(), load.IsLeaf(n.Node)}], clashes[label{n.Node.ID, load.IsLeaf(n.Node)}] = true, true
			}
		}
	}
	for _, tick := range w.Run {
		first, last := w.calls(tick, w.sides[0]), w.calls(tick, w.sides[len(w.sides)-1])
		for key := range first {
			clashes[key] = clashes[key] || !explore.Agree(first[key], last[key])
		}
	}
	maps.Copy(w.byPath, clashes)
}

// calls groups a tree's calls in a tick by their key in the scenario.
func (w scribe) calls(tick explore.Tick, side int) map[label][]explore.Call {
	calls := map[label][]explore.Call{}
	for _, call := range tick.Sides[side].Calls {
		key := label{call.Node.Label(), load.IsLeaf(call.Node.Node)}
		if w.byPath[key] {
			key.key = pathOf(call.Node)
		}
		calls[key] = append(calls[key], call)
	}
	return calls
}

// pathOf returns a key for one node. The root's path is only its label.
func pathOf(n *bough.NodeInfo) string {
	if n.Parent == nil {
		return n.Node.ID
	}
	return n.Path()
}

func (w scribe) scripts(ofLeaves bool) map[string]bttest.Leaf {
	leaves := map[string]bttest.Leaf{}
	for i, tick := range w.Run {
		longest := map[string][]explore.Call{}
		for _, side := range w.sides {
			for key, calls := range w.calls(tick, side) {
				if key.ofLeaf == ofLeaves && len(calls) > len(longest[key.key]) {
					longest[key.key] = calls
				}
			}
		}
		for key, calls := range longest {
			leaves[key] = bttest.Leaf{Ticks: withTick(leaves[key].Ticks, i, resultsOf(calls))}
		}
	}
	return leaves
}

// resultsOf leaves out the repeats at the end, which a scenario implies.
func resultsOf(calls []explore.Call) (results []bttest.Result) {
	for last := len(calls) - 1; last > 0 && explore.Agree(calls[last-1:], calls[last:]); last-- {
		calls = calls[:last]
	}
	for _, call := range calls {
		// A control node has no status if an error cuts its call short.
		result := bttest.Result{Status: cmp.Or(call.Status, bough.Failure), Outputs: call.Outputs}
		for _, move := range call.Moves {
			result.Moves = append(result.Moves, bttest.Move(move))
		}
		results = append(results, result)
	}
	return results
}

// withTick sets a script's results for a tick, counted from 0. Ticks in which the
// leaf was not called repeat their neighbour, and so do those past the end.
func withTick(script [][]bttest.Result, tick int, results []bttest.Result) [][]bttest.Result {
	if len(script) == 0 {
		return [][]bttest.Result{results}
	}
	last := script[len(script)-1]
	if sameValue(last, results) {
		return script
	}
	return append(append(script, slices.Repeat([][]bttest.Result{last}, tick-len(script))...), results)
}

func (w scribe) choices() map[string][]int {
	longest := map[string][]int{}
	for _, side := range w.sides {
		choices := map[string][]int{}
		for _, tick := range w.Run {
			for _, pick := range tick.Sides[side].Picks {
				path := pick.Node.Path()
				choices[path] = append(choices[path], pick.Child+1)
				if len(choices[path]) > len(longest[path]) {
					longest[path] = choices[path]
				}
			}
		}
	}
	return longest
}

// missing returns the scenario's keys that one of its trees does not have.
func (w scribe) missing(s *bttest.Scenario) (keys []string) {
	for _, side := range w.sides {
		leaves, controls := map[string]bool{}, map[string]bool{}
		for _, n := range w.Trees[side].Nodes() {
			if load.IsLeaf(n.Node) {
				leaves[n.Label()], leaves[n.Node.ID], leaves[n.Path()] = true, true, true
			} else {
				controls[n.Label()], controls[n.Node.ID], controls[n.Path()] = true, true, true
			}
		}
		lacksKinded := slices.DeleteFunc(absent(s.Kinds, leaves), func(key string) bool { return s.Kinds[key] == load.SequentialKind && controls[key] })
		keys = slices.Concat(keys, absent(s.Leaves, leaves), lacksKinded, absent(s.Controls, controls), absent(s.Nodes, controls), absent(s.Choices, controls))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func absent[V any](section map[string]V, known map[string]bool) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(section)), func(key string) bool { return known[key] })
}
