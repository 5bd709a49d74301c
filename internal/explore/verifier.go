package explore

import (
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/explore/stepping"
	"github.com/bough/bough/internal/script"
)

// verifier judges properties of one tree.
type verifier struct {
	*side
	claims, assumptions []formula
	// hopes are the indexes of the claims that look ahead.
	hopes   []int
	entries []*board.Entry

	facts    []fact
	byCall   map[[2]string]int // the index of each function and name
	watchers [][]int           // by node, the facts that its events bear on
	started  []bool            // by node, in any run

	// These are part of the state.
	values   []byte // the verdict on each fact in this tick. Only holds tells no from not known
	timeline timeline
	// broken is one more than the index of the claim that the run has broken, if its promises are kept.
	broken int
}

// formula is a compiled property.
type formula struct {
	Property
	*script.Script
}

// fact is one function of one name, such as halted('Drive').
type fact struct {
	function string
	nodes    []*bough.NodeInfo
}

func (v *verifier) saw(_ *side, _ *leaf, events []bough.Event) {
	for _, e := range events {
		if e.Kind == bough.Start {
			v.started[e.Node] = true
		}
		for _, i := range v.watchers[e.Node] {
			if value := v.facts[i].after(e); value != notKnown {
				v.values[i] = byte(value)
			}
		}
	}
}

// after returns what an event of one of the fact's nodes makes it.
func (f fact) after(e bough.Event) verdict {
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
	case function == "holds" && verdict(v.values[i]) == notKnown:
		v.values[i] = byte(v.suppose(name, f.nodes))
	}
	return verdict(v.values[i]) == yes
}

func (v *verifier) finished() bool { return v.status != bough.Running }

// suppose chooses the answer of a condition that the tree did not ask.
func (v *verifier) suppose(name string, nodes []*bough.NodeInfo) verdict {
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
			if l := &v.leaves[n.Index]; l.isStandIn() && l.role != unknownControl && l.mayReturn(status) {
				v.note(Call{Node: n, Status: status})
			}
		}
	}
	return verdictOf(status == bough.Success)
}

func (v *verifier) conclude(end *ending) {
	defer clear(v.values)
	if v.status == 0 {
		end.err = v.err
		return
	}
	possible, err := v.judge()
	if !possible || err != nil {
		end.void, end.err = err == nil, err
		return
	}
	promises, err := v.timeline.endTick(v.finished())
	if err != nil {
		end.err = &bough.Error{Err: fmt.Errorf("a property's count: %w", err)}
		return
	}
	end.finding, end.property = v.broken > 0 && !promises, v.broken-1
	v.m.duties.note(toBreak, 0, v.broken > 0)
}

// judge reports whether the tick fits the promises, the assumptions, and the choice to break a claim now or not.
func (v *verifier) judge() (possible bool, err error) {
	possible, err = v.timeline.keepsPromises()
	if err != nil {
		return false, &bough.Error{Err: fmt.Errorf("a property, in a later tick: %w", err)}
	}
	for i := 0; possible && err == nil && i < len(v.assumptions); i++ {
		possible, err = v.holds(v.assumptions[i])
	}
	if !possible || err != nil || v.broken > 0 {
		return possible, err
	}
	// A claim that looks ahead is tried in one tick of each run, so that it makes no promises before.
	if attempt := v.m.choices.choose(len(v.hopes) + 1); attempt > 0 {
		holds, err := v.holds(v.claims[v.hopes[attempt-1]])
		v.broken = v.hopes[attempt-1] + 1
		return !holds, err
	}
	return true, v.judgeThePresent()
}

// judgeThePresent tests the claims that do not look ahead. One that is broken counts for more than another's error.
func (v *verifier) judgeThePresent() (fault error) {
	for i, claim := range v.claims {
		if slices.Contains(v.hopes, i) {
			continue
		}
		holds, err := v.holds(claim)
		if err != nil {
			fault = err
		} else if !holds {
			v.broken = i + 1
			return nil
		}
	}
	return fault
}

func (v *verifier) holds(f formula) (bool, error) {
	value, err := f.Test(v.entries)
	if err != nil {
		return false, f.fault(err)
	}
	return value == f.Want, nil
}

func (p Property) fault(err error) *bough.Error {
	return &bough.Error{Err: fmt.Errorf("property %q: %w", p.Source, err)}
}

func (*verifier) acted(*side, *leaf, bough.EventKind, int) {}

func (v *verifier) save(buf []byte) []byte {
	return v.timeline.save(stepping.Append(append(buf, v.values...), v.broken))
}

func (v *verifier) load(in *stepping.Reader) {
	in.Fill(v.values)
	v.broken = int(in.Next())
	v.timeline.load(in)
}
