package btview

import (
	"maps"
	"slices"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/view/viewer"
)

// Poster makes changes to an instance between its ticks. A [bough.Runner] is one. A
// program with a loop of its own queues the changes, and makes them before the next tick.
type Poster interface {
	// Post may be called from any goroutine, also during a tick, and must not wait.
	Post(change func(*bough.Instance) error)
}

// Debug lets the page pause the instance, step it, and break where a node starts.
// The runner is the one that ticks the instance. Without Debug the page can only look.
//
// A pause outlasts the page, so that a robot never moves off unwatched. It ends with
// Resume, or when the watching stops.
func Debug(runner Poster) WatchOption {
	return func(w *watch) { w.debugger = &debugger{runner: runner, program: w.program, breaks: map[int]bool{}} }
}

// pauser is who has paused an instance.
type pauser int

const (
	nobody pauser = iota
	thePage
	theProgram
)

// debugger pauses with [bough.Instance.Pause], so timers stand still and actions are told.
type debugger struct {
	runner Poster

	mu       sync.Mutex
	released bool           // the watching has stopped, so a pause that is still on its way is dropped
	holding  bool           // the pause is the page's, and not the program's own
	stepFrom pauser         // whose pause a step has lifted for one tick
	program  *bough.Program // the tree that breaks are in
	breaks   map[int]bool
}

func (d *debugger) observe(trace *bough.Trace) {
	if trace.Between {
		return
	}
	switch d.pauserAfter(trace) {
	case thePage:
		d.pause()
	case theProgram:
		d.runner.Post((*bough.Instance).Pause)
	}
}

func (d *debugger) pauserAfter(trace *bough.Trace) pauser {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.program != trace.Program {
		d.program = trace.Program
		clear(d.breaks)
	}
	who := d.stepFrom
	d.holding, d.stepFrom = false, nobody
	breaks := func(e bough.Event) bool { return e.Kind == bough.Start && d.breaks[int(e.Node)] }
	if who == nobody && len(d.breaks) > 0 && slices.ContainsFunc(trace.Events, breaks) {
		return thePage
	}
	return who
}

// post has the instance paused or resumed between two ticks, as decide says then.
func (d *debugger) post(decide func(isPaused bool) (pause bool)) {
	d.runner.Post(func(m *bough.Instance) error {
		d.mu.Lock()
		pause := decide(m.IsPaused())
		d.mu.Unlock()
		if pause {
			return m.Pause()
		}
		return m.Resume()
	})
}

func (d *debugger) pause() {
	d.post(func(isPaused bool) bool {
		if !isPaused {
			d.holding = !d.released
		}
		return isPaused || d.holding
	})
}

func (d *debugger) resume() {
	d.post(func(bool) bool {
		d.holding, d.stepFrom = false, nobody
		return false
	})
}

func (d *debugger) step() {
	d.post(func(isPaused bool) bool {
		if isPaused && !d.holding {
			d.stepFrom = theProgram
		} else if d.stepFrom == nobody {
			d.stepFrom = thePage
		}
		d.holding = false
		return false
	})
}

// release ends the page's pause for good, once pages can no longer reach the instance.
func (d *debugger) release() {
	d.mu.Lock()
	holding := d.holding
	d.released = true
	d.mu.Unlock()
	if holding {
		d.post(func(isPaused bool) bool {
			pause := isPaused && !d.holding
			d.holding = false
			return pause
		})
	}
}

func (d *debugger) setBreak(place int, on bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if on && place >= 0 && place < len(d.program.Nodes()) {
		d.breaks[place] = true
	} else {
		delete(d.breaks, place)
	}
}

func (d *debugger) state() *viewer.Debugger {
	d.mu.Lock()
	defer d.mu.Unlock()
	return &viewer.Debugger{Breaks: append([]int{}, slices.Sorted(maps.Keys(d.breaks))...)}
}
