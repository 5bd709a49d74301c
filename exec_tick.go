package bough

import (
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/bough/bough/internal/explore/stepping"
)

// Checker is a condition with ports or state.
type Checker[A any] interface {
	Check(t Tick, agent A) bool
}

// Actor is an instant or polled action with ports or state. It may also have these hooks:
//
//	CanStart(t Tick, agent A) bool  is asked before it begins; on false it fails and disturbs nothing
//	Start(t Tick, agent A)          runs before the first Tick of each run
//	Halt(t Tick, agent A)           runs if the action is halted after it has begun
//	Pause(t Tick, agent A)          runs if the instance is paused while the action runs
//	Resume(t Tick, agent A)         runs when that pause ends
//
// In an action with a Start hook, [Tick.Starting] is never true: Start takes its place.
type Actor[A any] interface {
	Tick(t Tick, agent A) Status
}

// Tick is a node's handle on the tick in progress: its ports and state take it.
// It is good only until the method that was given it returns.
type Tick struct {
	m *Instance
	n *node
}

// Node returns the node being ticked.
func (t Tick) Node() *NodeInfo { return t.n }

// Agent returns the instance's agent.
func (t Tick) Agent() any {
	if t.m.isExplored() {
		t.Abort(fmt.Errorf("reads the agent, which %w: ask a condition, or give the node a stand-in", stepping.ErrUnexplorable))
	}
	return t.m.agent
}

// Starting reports whether this is the first call of the node's run. In an action
// with a Start hook, that hook is.
func (t Tick) Starting() bool {
	return t.m.words[t.n.place] != t.n.mark() && (t.n.action == nil || t.n.action.start == nil)
}

// Now returns the time of this tick, the same for every node. A [Timer] is the
// better way to wait: it survives snapshots and pauses, and can be verified.
func (t Tick) Now() time.Time {
	t.m.equip()
	if t.m.isExplored() {
		t.Abort(fmt.Errorf("reads the clock, which %w: use a Timer", stepping.ErrUnexplorable))
	}
	return t.m.clock.time()
}

// TickAfter asks a [Runner] for another tick within d.
func (t Tick) TickAfter(d time.Duration) {
	t.m.equip()
	if d <= 0 {
		t.m.clock.wakeBy(0)
	} else {
		t.m.clock.wakeBy(t.m.clock.after(d))
	}
}

// Fail returns Failure, and keeps err as the reason that traces and
// [Instance.WhyFailed] give.
func (t Tick) Fail(err error) Status {
	if t.m.code.mode != quiet && err != nil {
		t.m.reasons = append(t.m.reasons, Reason{Event: len(t.m.trail), Err: err})
	}
	return Failure
}

// resultOf is the status of an instant action that returned err.
func (t Tick) resultOf(err error) Status {
	if err != nil {
		return t.Fail(err)
	}
	return Success
}

// Abort ends the tick with an error, which halts the tree. It does not return.
func (t Tick) Abort(err error) {
	if err == nil {
		err = errors.New("aborted")
	}
	panic(abortion{err})
}

// WithClock makes the instance read the time from now, at most once a tick and
// only if a node needs it. The default is the system's clock.
func WithClock(now func() time.Time) Option {
	return func(m *Instance) { m.clock.read = now }
}

// moment is a time on an instance's own scale, in nanoseconds. It is always
// positive, and stands still while the instance is paused.
type moment = int64

const never moment = math.MaxInt64

type clock struct {
	read     func() time.Time // nil for the system's clock
	epoch    time.Time
	started  bool
	elapsed  time.Duration // at the last reading
	fresh    bool          // the last reading is this tick's
	stopped  time.Duration // time spent paused
	paused   uint32        // 1 or 0, and read by any goroutine; an atomic.Bool could not be copied
	pausedAt moment
	// wakeAt is the earliest moment at which the last tick would go differently.
	wakeAt moment
}

func (c *clock) now() moment {
	if !c.fresh {
		c.update()
	}
	if c.isPaused() {
		return c.pausedAt
	}
	return moment(c.elapsed-c.stopped) + 1
}

func (c *clock) update() {
	c.fresh = true
	switch {
	case !c.started:
		c.started = true
		if c.read == nil {
			c.epoch = time.Now()
		} else {
			c.epoch = c.read()
		}
	case c.read == nil:
		c.elapsed = time.Since(c.epoch)
	default:
		// A clock that steps back stands still until it has caught up.
		c.elapsed = max(c.elapsed, c.read().Sub(c.epoch))
	}
}

func (c *clock) time() time.Time {
	c.now()
	return c.epoch.Add(c.elapsed)
}

func (c *clock) after(d time.Duration) moment {
	now := c.now()
	return now + min(max(int64(d), 0), never-1-now)
}

func (c *clock) wakeBy(deadline moment) { c.wakeAt = min(c.wakeAt, deadline) }

// reached reports whether a deadline has come, and else asks for a tick when it does.
func (c *clock) reached(deadline moment) bool {
	if c.now() >= deadline {
		return true
	}
	c.wakeBy(deadline)
	return false
}

func (c *clock) isPaused() bool { return atomic.LoadUint32(&c.paused) != 0 }

// timePaused returns how long the clock has stood still, in all.
func (c *clock) timePaused() moment {
	now := c.now()
	return moment(c.elapsed) + 1 - now
}

func (c *clock) setPaused(paused bool) {
	if paused {
		c.pausedAt = c.now()
		atomic.StoreUint32(&c.paused, 1)
	} else {
		atomic.StoreUint32(&c.paused, 0)
		c.stopped += time.Duration(c.now() - c.pausedAt)
	}
}

// NextTick returns how long the tree can wait for its next tick if nothing else
// happens: until its earliest timer, or not at all between rounds of a Repeat.
// It reports false if the tree waits only on its leaves.
func (m *Instance) NextTick() (wait time.Duration, ok bool) {
	if m.extras == nil || m.clock.wakeAt == never {
		return 0, false
	}
	return m.timeUntil(m.clock.wakeAt), true
}

func (m *Instance) timeUntil(deadline moment) time.Duration {
	if m.phase == idle {
		m.clock.fresh = false
	}
	return time.Duration(max(deadline-m.clock.now(), 0))
}
