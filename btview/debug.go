package btview

import (
	"maps"
	"slices"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/viewer"
)

// Poster makes changes to an instance between its ticks. A [bough.Runner] is one. A
// program with a loop of its own queues the changes, and makes them before the next tick.
type Poster interface {
	// Post may be called from any goroutine, also during a tick, and must not wait.
	Post(change func(*bough.Instance) error)
}

// Debug lets the page pause the instance, step it, and break where a node starts.
// The runner is the one that ticks the instance. Without Debug the page can only look.
func Debug(runner Poster) WatchOption {
	return func(w *watch) { w.debugger = &debugger{runner: runner, program: w.program, breaks: map[int]bool{}} }
}

// debugger pauses with [bough.Instance.Pause], so timers stand still and actions are told.
type debugger struct {
	runner Poster

	mu       sync.Mutex
	paused   bool
	stepping bool
	released bool
	program  *bough.Program // the tree that breaks are in
	breaks   map[int]bool
}

func (d *debugger) observe(trace *bough.Trace) {
	if !trace.Between && d.stopsAfter(trace) {
		d.pause()
	}
}

func (d *debugger) stopsAfter(trace *bough.Trace) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.program != trace.Program {
		d.program = trace.Program
		clear(d.breaks)
	}
	stepped := d.stepping
	d.paused, d.stepping = false, false
	return stepped || len(d.breaks) > 0 && slices.ContainsFunc(trace.Events, func(e bough.Event) bool {
		return e.Kind == bough.Start && d.breaks[int(e.Node)]
	})
}

func (d *debugger) pause() {
	d.runner.Post(func(m *bough.Instance) error {
		d.mu.Lock()
		pause := !d.released
		d.paused = pause
		d.mu.Unlock()
		if !pause {
			return nil
		}
		return m.Pause()
	})
}

// resume lets the instance go on, for one tick if step is set.
func (d *debugger) resume(step bool) {
	d.runner.Post(func(m *bough.Instance) error {
		d.mu.Lock()
		d.paused, d.stepping = false, step
		d.mu.Unlock()
		return m.Resume()
	})
}

// release ends a pause that the page could no longer end.
func (d *debugger) release() {
	d.mu.Lock()
	paused := d.paused
	d.released = true
	d.mu.Unlock()
	if paused {
		d.resume(false)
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
	return &viewer.Debugger{Paused: d.paused, Breaks: append([]int{}, slices.Sorted(maps.Keys(d.breaks))...)}
}
