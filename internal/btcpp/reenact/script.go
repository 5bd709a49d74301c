package reenact

import (
	"reflect"
	"slices"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/view/calls"
)

// scenario returns the scenario of some ticks, and the labels of the nodes with code that it scripts.
func (c cast) scenario(ticks []tick) (s *bttest.Scenario, scripted []string) {
	s = &bttest.Scenario{Ticks: len(ticks), Leaves: map[string]bttest.Leaf{}, Controls: map[string]bttest.Leaf{}}
	s.Period, s.Times = timesOf(ticks)
	c.addWrites(s, ticks)
	for role := range c.labels {
		if !role.isLeaf {
			s.Controls[role.label] = bttest.Leaf{} // it passes through
		}
	}
	for role, script := range c.scripts(ticks) {
		if script.hasCode {
			scripted = append(scripted, role.label)
		}
		if role.isLeaf {
			s.Leaves[role.label] = script.leaf()
		} else if !script.passes {
			s.Controls[role.label] = script.leaf()
		}
	}
	slices.Sort(scripted)
	return s, scripted
}

// timesOf returns a period if the ticks are evenly spaced, and else their times. Those are
// cut to milliseconds, which leaves every timer that had run out as run out.
func timesOf(ticks []tick) (period time.Duration, times []time.Duration) {
	latest := time.Duration(0)
	for i := range ticks {
		if i > 0 {
			latest += max(ticks[i].time.Sub(ticks[i-1].time), 0) // a clock may be set back
		}
		times = append(times, latest.Truncate(time.Millisecond))
	}
	if len(times) < 2 {
		return 0, nil
	}
	for i, at := range times {
		if times[1] == 0 || at != times[1]*time.Duration(i) {
			return 0, times
		}
	}
	return times[1], nil
}

// addWrites has the recorded entries written before the ticks that they changed in.
func (c cast) addWrites(s *bttest.Scenario, ticks []tick) {
	s.Writes = map[int]map[string]any{}
	for i, t := range ticks {
		values := map[string]any{}
		for _, e := range t.entries {
			if c.mustWrite(e) {
				values[keyOf(e.SubTree, e.Name)] = e.Value
			}
		}
		if i == 0 {
			s.Blackboard = values
		} else if len(values) > 0 {
			s.Writes[i+1] = values
		}
	}
}

// keyOf returns a scenario's name for an entry.
func keyOf(subtree *bough.NodeInfo, name string) string {
	if subtree == nil {
		return name
	}
	return subtree.Path() + "/" + name
}

// part is the results of the nodes that share a label.
type part struct {
	byTick  [][]bttest.Result // nil for a tick that shows no call
	hasCode bool
	passes  bool // each call of a parent returned what its one child did
}

func (c cast) scripts(ticks []tick) map[role]*part {
	scripts := map[role]*part{}
	for i, t := range ticks {
		for at, call := range t.calls {
			if !c.has(call.Node) || call.Kind != bough.Start && call.Kind != bough.Resume {
				continue
			}
			s := scripts[roleOf(call.Node)]
			if s == nil {
				hasCode := codeOf(call.Node.Node) != nil
				s = &part{byTick: make([][]bttest.Result, len(ticks)), hasCode: hasCode, passes: !hasCode}
				scripts[roleOf(call.Node)] = s
			}
			result := resultOf(t.calls[at:])
			s.byTick[i] = append(s.byTick[i], result)
			s.passes = s.passes && passesThrough(call, result)
		}
	}
	return scripts
}

// resultOf returns what the first of some calls did.
func resultOf(made []calls.Call) bttest.Result {
	n, result := made[0].Node, bttest.Result{Status: made[0].Status}
	var last bough.Status
	for _, call := range made[1:] {
		if call.Node == n || !n.Contains(call.Node) {
			break
		}
		if call.Node.Parent != n {
			continue
		}
		result.Moves = append(result.Moves, bttest.Move{Child: slices.Index(n.Children, call.Node) + 1, Halt: call.Kind == bough.Halt})
		if call.Kind != bough.Halt {
			last = call.Status
		}
	}
	if last == result.Status {
		result.Status = 0 // so that it follows its child in a tree that has been mended
	}
	return result
}

// passesThrough reports whether a call of a decorator may have done no more than tick its child.
func passesThrough(call calls.Call, result bttest.Result) bool {
	return len(call.Node.Children) == 1 && result.Status == 0 && len(result.Moves) == 1
}

// leaf fills in the ticks that show no call: a node that is asked then gives its latest
// result, or else its first. A log leaves out a result that is the same as the last.
func (s *part) leaf() bttest.Leaf {
	filler := s.byTick[slices.IndexFunc(s.byTick, func(results []bttest.Result) bool { return results != nil })][:1]
	ticks := s.byTick
	for i, results := range ticks {
		if results == nil {
			ticks[i] = filler
		} else {
			filler = results[len(results)-1:]
		}
	}
	for len(ticks) > 1 && reflect.DeepEqual(ticks[len(ticks)-1], ticks[len(ticks)-2]) {
		ticks = ticks[:len(ticks)-1] // the last repeats
	}
	return bttest.Leaf{Ticks: ticks}
}
