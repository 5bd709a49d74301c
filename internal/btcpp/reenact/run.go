package reenact

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/view/calls"
)

// run is the part of a recording that is played.
type run struct {
	program *bough.Program
	ticks   []tick
	// lead takes the tree to where it was before the first tick, if it was running.
	lead *tick
}

type tick struct {
	number  int64 // in the recording; 0 for a lead
	time    time.Time
	status  bough.Status
	calls   []calls.Call
	entries []btrecord.Entry // that changed
	repeats int              // how many ticks just before it went the same way
}

func readRun(recording *btrecord.Recording, within btrecord.Range) (*run, error) {
	r := new(run)
	var reader calls.Reader
	for f := range recording.Frames(within) {
		if f.Trace.Between || f.Trace.Err != nil {
			continue
		}
		t := tick{number: f.Trace.Tick, time: f.Time, status: f.Trace.Status, calls: reader.Read(f.Trace)}
		for _, e := range slices.Concat(f.Blackboard, f.Globals, f.SubTrees) {
			if e.Changed || len(r.ticks) == 0 {
				t.entries = append(t.entries, e)
			}
		}
		r.program = f.Trace.Program
		r.add(t)
	}
	if len(r.ticks) == 0 {
		return nil, errors.New("there is no whole tick to play")
	}
	r.lead = leadTo(r.ticks[0], recording.Frame(within.From).Nodes, r.program)
	return r, nil
}

// add keeps a tick whose calls are borrowed.
func (r *run) add(t tick) {
	if last := len(r.ticks) - 1; last >= 0 && slices.Equal(t.calls, r.ticks[last].calls) {
		t.calls = r.ticks[last].calls
		if len(t.entries) == 0 {
			t.repeats = r.ticks[last].repeats + 1
		}
	} else {
		t.calls = slices.Clone(t.calls)
	}
	r.ticks = append(r.ticks, t)
}

// choose returns the frames to play: alone from the tree's start to its result around a chosen tick,
// and whole with the runs before that. A scenario can neither halt its tree nor change it.
func choose(recording *btrecord.Recording, chosen int64) (alone, whole btrecord.Range, err error) {
	var program *bough.Program
	var found, halted, finished bool
	for frame := range recording.Scan(recording.Range()) {
		isBreak := halted || frame.Index != whole.To || frame.Program != program
		if found && (isBreak || finished) {
			break
		}
		if isBreak && !slices.ContainsFunc(frame.Events, ticksRoot) {
			continue
		}
		if isBreak {
			whole.From = frame.Index
		}
		if isBreak || finished {
			alone.From = frame.Index
		}
		alone.To, whole.To, program = frame.Index+1, frame.Index+1, frame.Program
		end := endOfRoot(frame.Events)
		found = found || chosen != 0 && frame.Tick == chosen
		halted = end == bough.Halt || end == bough.Abort
		finished = chosen != 0 && end != 0
	}
	if chosen != 0 && !found {
		return alone, whole, fmt.Errorf("there is no tick %d", chosen)
	}
	return alone, whole, nil
}

func ticksRoot(e bough.Event) bool { return e.Node == 0 && e.Kind != bough.Halt }

// endOfRoot returns how the root ended in a frame, or zero.
func endOfRoot(events []bough.Event) bough.EventKind {
	for _, e := range slices.Backward(events) {
		if e.Node == 0 && e.Kind != bough.Start && e.Kind != bough.Resume {
			return e.Kind
		}
	}
	return 0
}
