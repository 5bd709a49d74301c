package playground

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
)

// edits are what the page has changed in the scenario. They outlast changes to the trees.
// They are never changed in place, so that earlier ones can be gone back to.
type edits struct {
	ticks int    // how many to play; zero for as the scenario says
	steps []step // in order, for the ticks that have any
}

// step is what was chosen for one tick.
type step struct {
	tick    int
	choices map[nodeID]choice
	// byLabel has the results that were chosen for all of a label's places. A condition has them at new places too.
	byLabel map[string]bough.Status
	// scripts replace those that count calls, which a choice cannot be added to.
	scripts map[nodeID]bttest.Leaf
	writes  map[string]write
	period  time.Duration // unless zero, from this tick on
	wait    time.Duration // unless zero, in place of the period for this tick
}

// choice holds until the next for its leaf.
type choice struct {
	status  bough.Status
	outputs map[string]string // as they were typed; an empty one is taken back
}

// stepAt returns a copy of a tick's step, to add to.
func (e edits) stepAt(tick int) step {
	s := step{tick: tick, choices: map[nodeID]choice{}, byLabel: map[string]bough.Status{}, scripts: map[nodeID]bttest.Leaf{}, writes: map[string]write{}}
	if at := slices.IndexFunc(e.steps, func(s step) bool { return s.tick == tick }); at >= 0 {
		old := e.steps[at]
		maps.Copy(s.choices, old.choices)
		maps.Copy(s.byLabel, old.byLabel)
		maps.Copy(s.scripts, old.scripts)
		maps.Copy(s.writes, old.writes)
		s.period = old.period
	}
	return s
}

// upTo drops the steps after a tick.
func (e edits) upTo(tick int) edits {
	return edits{tick, slices.DeleteFunc(slices.Clone(e.steps), func(s step) bool { return s.tick > tick })}
}

// endingIn makes a step the last, and plays count ticks from it on.
func (e edits) endingIn(s step, count int) edits {
	e = e.upTo(s.tick - 1)
	e.ticks += count
	if len(s.choices)+len(s.writes) > 0 || s.period+s.wait > 0 {
		e.steps = append(e.steps, s)
	}
	return e
}

// singlesOut reports whether a leaf was ever chosen for apart from the others with its label.
func (e edits) singlesOut(l *leaf) bool {
	return slices.ContainsFunc(e.steps, func(s step) bool {
		c, chosen := s.choices[l.id]
		return chosen && (c.status != s.byLabel[l.Label()] || len(c.outputs) > 0)
	})
}

// part is what a leaf plays.
type part struct {
	bttest.Leaf
	edited  bool
	outputs map[string]string // the chosen ones that hold at the end
}

func (e edits) partOf(l *leaf) part {
	p := part{Leaf: l.given, outputs: map[string]string{}}
	for _, s := range e.steps {
		if script, ok := s.scripts[l.id]; ok {
			p.Leaf, p.edited = script, true
		}
		if c, ok := s.choices[l.id]; ok {
			p.hold(l, s.tick, c)
		} else if status, ok := s.byLabel[l.Label()]; ok && l.Node.IsCondition() {
			p.hold(l, s.tick, choice{status: status})
		}
	}
	return p
}

// hold leaves the ticks before one as they are, and gives a choice from then on.
func (p *part) hold(l *leaf, tick int, c choice) {
	if len(p.Runs) > 0 { // the leaf came after the choice, so it has no past to keep
		p.Ticks = [][]bttest.Result{p.Runs[0][:1]}
	}
	maps.Copy(p.outputs, c.outputs)
	result := bttest.Result{Status: c.status}
	for _, port := range l.outputs {
		if text := p.outputs[port]; text != "" && c.status == bough.Success {
			if result.Outputs == nil {
				result.Outputs = map[string]any{}
			}
			result.Outputs[port] = parseValue(text)
		}
	}
	ticks := make([][]bttest.Result, tick)
	for i := range tick - 1 {
		ticks[i] = load.Nth(p.Ticks, i)
	}
	ticks[tick-1] = []bttest.Result{result}
	// A script's last result repeats, so a choice that changes nothing adds nothing.
	for len(ticks) > 1 && reflect.DeepEqual(ticks[len(ticks)-1], ticks[len(ticks)-2]) {
		ticks = ticks[:len(ticks)-1]
	}
	p.Ticks, p.Runs, p.edited = ticks, nil, true
}

// resultAt returns the first result of a tick, or zero if that depends on the run.
func (p part) resultAt(tick int) bough.Status {
	if len(p.Runs) > 0 {
		return 0
	}
	return load.Nth(p.Ticks, tick-1)[0].Status
}

// countsCalls reports whether a result depends on how often the leaf was called before.
func (p part) countsCalls() bool {
	return len(p.Runs) > 0 || slices.ContainsFunc(p.Ticks, func(calls []bttest.Result) bool { return len(calls) > 1 })
}
