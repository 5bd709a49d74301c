package btrecord

import (
	"slices"
	"time"

	"github.com/bough/bough"
)

// Total sums up the runs of one action.
type Total struct {
	// Program is the tree that Node is in. A recording has several if the instance swapped.
	Program *bough.Program
	Node    *bough.NodeInfo
	// Runs counts a run that is still going too, and Failures one that met an error.
	Runs, Failures, Halts int64
	// Time is that of all the runs, each from its first frame to its last. Longest is that
	// of one, whose first frame is in LongestTick.
	Time, Longest time.Duration
	LongestTick   int64
}

// Totals returns a total for each action that ran, in the order of the trees and of their
// nodes. It counts only the frames that are held: a run that crosses a gap counts on each side.
func (r *Recording) Totals() (totals []Total) {
	var all []*tally
	var current *tally
	var last Glance
	for frame := range r.Scan(r.Range()) {
		if frame.Program != last.Program || frame.Index != last.Index+1 {
			current.cutShort(last.Time)
			at := slices.IndexFunc(all, func(t *tally) bool { return t.program == frame.Program })
			if at < 0 {
				at, all = len(all), append(all, newTally(frame.Program))
			}
			current = all[at]
		}
		current.add(frame)
		last = frame
	}
	current.cutShort(last.Time)
	for _, t := range all {
		for _, a := range t.actions {
			if a != nil && a.Runs > 0 {
				totals = append(totals, a.Total)
			}
		}
	}
	return totals
}

// tally adds up the actions of one tree.
type tally struct {
	program *bough.Program
	actions []*actionTally // by node; nil for other nodes
}

type actionTally struct {
	Total
	running   bool
	since     time.Time
	sinceTick int64
}

func newTally(program *bough.Program) *tally {
	t := &tally{program, make([]*actionTally, len(program.Nodes()))}
	for i, n := range program.Nodes() {
		if n.Node.IsAction() {
			t.actions[i] = &actionTally{Total: Total{Program: program, Node: n}}
		}
	}
	return t
}

func (t *tally) add(frame Glance) {
	for _, e := range frame.Events {
		a := t.actions[e.Node]
		if a == nil || e.Kind == bough.Bypass {
			continue
		}
		if !a.running { // at its start, or else at the first that is held of the run
			a.running, a.since, a.sinceTick = true, frame.Time, frame.Tick
			a.Runs++
		}
		switch {
		case e.Kind == bough.Start || e.Kind == bough.Resume:
			continue
		case e.Kind == bough.Halt && a.Node != frame.AtFault:
			a.Halts++
		case e.Kind != bough.Finish || e.Status == bough.Failure:
			a.Failures++
		}
		a.end(frame.Time)
	}
}

// cutShort ends the runs that go on past what is held. The tally may be nil.
func (t *tally) cutShort(at time.Time) {
	if t == nil {
		return
	}
	for _, a := range t.actions {
		if a != nil && a.running {
			a.end(at)
		}
	}
}

func (a *actionTally) end(at time.Time) {
	took := max(at.Sub(a.since), 0)
	a.running = false
	a.Time += took
	if took > a.Longest || a.Runs == 1 {
		a.Longest, a.LongestTick = took, a.sinceTick
	}
}
