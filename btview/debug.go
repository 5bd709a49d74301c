package btview

import (
	"errors"
	"sync"
	"time"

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
	return func(w *watch) {
		w.debugger = &debugger{runner: runner, breaks: breaks{nodes: &w.keys, program: w.program}}
	}
}

// pauser is who has paused an instance.
type pauser int

const (
	nobody pauser = iota
	thePage
	theProgram
)

const (
	// slow is how long a command may wait for the program before the page is told.
	slow = 500 * time.Millisecond
	// patience is how long it may wait at all. Nobody expects it to happen any later.
	patience = 5 * time.Second
)

// debugger pauses with [bough.Instance.Pause], so timers stand still and actions are told.
type debugger struct {
	runner Poster
	breaks breaks

	mu       sync.Mutex
	ticked   bool        // at all
	released bool        // the watching has stopped, so a pause that is still on its way is dropped
	holding  bool        // the pause is the page's, and not the program's own
	stepFrom pauser      // whose pause a step has lifted for one tick
	asked    []time.Time // when each command came that the program has yet to take
}

// decision says whether an instance is to be paused. It is called between ticks, with the lock held.
type decision func(isPaused bool) (pause bool)

func (d *debugger) observe(trace *bough.Trace) {
	if trace.Between {
		return
	}
	hit := d.breaks.areHit(trace)
	d.mu.Lock()
	who := d.stepFrom
	d.ticked, d.holding, d.stepFrom = true, false, nobody
	d.mu.Unlock()
	switch {
	case who == theProgram:
		d.runner.Post((*bough.Instance).Pause)
	case who == thePage || hit:
		d.post(d.pause)
	}
}

// post has the instance paused or resumed between two ticks, as decide says then.
func (d *debugger) post(decide decision) {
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

// command posts what the page asks for, and drops it if the program is too long in taking it.
func (d *debugger) command(decide decision) error {
	if err := d.refusal(); err != nil {
		return err
	}
	asked := time.Now()
	d.mu.Lock()
	d.asked = append(d.asked, asked)
	d.mu.Unlock()
	d.post(func(isPaused bool) bool {
		d.asked = d.asked[1:]
		if time.Since(asked) > patience {
			return isPaused
		}
		return decide(isPaused)
	})
	return nil
}

func (d *debugger) refusal() error {
	switch {
	case d.hasEnded():
		return errors.New("the run has ended")
	case d.waited() > slow:
		return errors.New("the program has not taken the last command")
	}
	return nil
}

// isRunning asks a runner that can tell, as a [bough.Runner] can.
func (d *debugger) isRunning() (running, known bool) {
	runner, known := d.runner.(interface{ IsRunning() bool })
	return known && runner.IsRunning(), known
}

// pauseWaitsFor asks a runner that may put a pause off, as that of bough run does, for the action in its way.
func (d *debugger) pauseWaitsFor() string {
	if runner, ok := d.runner.(interface{ PauseWaitsFor() string }); ok {
		return runner.PauseWaitsFor()
	}
	return ""
}

func (d *debugger) hasEnded() bool {
	d.mu.Lock()
	ticked := d.ticked
	d.mu.Unlock()
	running, known := d.isRunning()
	return ticked && known && !running
}

// waited returns how long the oldest command has been waiting for the program.
func (d *debugger) waited() time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.asked) == 0 {
		return 0
	}
	return time.Since(d.asked[0])
}

func (d *debugger) pause(isPaused bool) bool {
	if !isPaused {
		d.holding = !d.released
	}
	return isPaused || d.holding
}

func (d *debugger) resume(bool) bool {
	d.holding, d.stepFrom = false, nobody
	return false
}

func (d *debugger) step(isPaused bool) bool {
	if isPaused && !d.holding {
		d.stepFrom = theProgram
	} else if d.stepFrom == nobody {
		d.stepFrom = thePage
	}
	d.holding = false
	return false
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

// addTo tells a scene what the page must know of the instance, even if it shows another.
func (d *debugger) addTo(scene *viewer.Scene, name string, isShown bool) {
	d.mu.Lock()
	holding := d.holding
	d.mu.Unlock()
	scene.Breaks += len(d.breaks.keys())
	if isShown {
		scene.Problems = append(scene.Problems, d.breaks.problems()...)
	} else if holding && !d.hasEnded() {
		scene.Stopped = append(scene.Stopped, name)
	}
}
