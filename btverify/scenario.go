package btverify

import (
	"maps"
	"slices"

	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/explore"
	"github.com/bough/bough/internal/load"
)

// scribe writes down a run as a scenario for one tree or for both.
type scribe struct {
	*explore.Outcome
	sides []int
	// byPath holds the labels that cannot serve as a key.
	byPath map[string]bool
}

func newScenario(o *explore.Outcome, world explore.World, sides ...int) *bttest.Scenario {
	w := scribe{o, sides, map[string]bool{}}
	w.findAmbiguousLabels()
	s := &bttest.Scenario{
		Ticks: len(o.Run), Period: world.Period, Blackboard: world.Blackboard, Nodes: world.Nodes,
		Writes: map[int]map[string]any{}, Leaves: w.leaves(), Choices: w.choices(),
	}
	for i, tick := range o.Run {
		if len(tick.Writes) > 0 {
			s.Writes[i+1] = tick.Writes
		}
	}
	s.Optional = w.missing(s)
	return s
}

// findAmbiguousLabels finds those that would script a built-in leaf as well, or
// whose leaves tell the two trees different things.
func (w scribe) findAmbiguousLabels() {
	clashes := map[string]bool{}
	for _, side := range w.sides {
		for _, n := range w.Trees[side].Nodes() {
			if load.IsLeaf(n.Node) && n.Node.Def.Builtin {
				clashes[n.Label()], clashes[n.Node.ID] = true, true
			}
		}
	}
	for _, tick := range w.Run {
		first, last := w.calls(tick, w.sides[0]), w.calls(tick, w.sides[len(w.sides)-1])
		for label := range first {
			clashes[label] = clashes[label] || !explore.Agree(first[label], last[label])
		}
	}
	maps.Copy(w.byPath, clashes)
}

// calls groups a tree's calls in a tick by their key in the scenario.
func (w scribe) calls(tick explore.Tick, side int) map[string][]explore.Call {
	calls := map[string][]explore.Call{}
	for _, call := range tick.Sides[side].Calls {
		key := call.Node.Label()
		if w.byPath[key] {
			key = call.Node.Path()
		}
		calls[key] = append(calls[key], call)
	}
	return calls
}

func (w scribe) leaves() map[string]bttest.Leaf {
	leaves := map[string]bttest.Leaf{}
	for i, tick := range w.Run {
		longest := map[string][]explore.Call{}
		for _, side := range w.sides {
			for key, calls := range w.calls(tick, side) {
				if len(calls) > len(longest[key]) {
					longest[key] = calls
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
		results = append(results, bttest.Result{Status: call.Status, Outputs: call.Outputs})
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
				controls[n.Node.ID], controls[n.Path()] = true, true
			}
		}
		keys = slices.Concat(keys, absent(s.Leaves, leaves), absent(s.Nodes, controls), absent(s.Choices, controls))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func absent[V any](section map[string]V, known map[string]bool) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(section)), func(key string) bool { return known[key] })
}
