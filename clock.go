package bough

import (
	"math"
	"sync/atomic"
	"time"
)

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

// Timer is a field that holds a deadline for each instance. It is kept and
// cleared as a [Counter] is, and stands still while the instance is paused.
type Timer struct{ word handle }

// Start sets the timer to expire d after this tick's time.
func (tm Timer) Start(t Tick, d time.Duration) {
	*tm.word.of(t) = t.m.clock.after(d)
	t.m.clock.reached(*tm.word.of(t))
}

// Stop clears the timer.
func (tm Timer) Stop(t Tick) { *tm.word.of(t) = 0 }

// Started reports whether the timer is set, expired or not.
func (tm Timer) Started(t Tick) bool { return *tm.word.of(t) != 0 }

// Expired reports whether the timer is set and its deadline has come. If the
// deadline is still ahead, a [Runner] ticks the tree when it comes.
func (tm Timer) Expired(t Tick) bool {
	return tm.Started(t) && t.m.clock.reached(*tm.word.of(t))
}

func (*Timer) describe(*fieldSpec) {}

func (tm *Timer) bind(b *binder, n *node, spec fieldSpec) {
	tm.word = handleOf(b.newVariable(n, variable{name: spec.Name, kind: timerWord, count: 1}, spec.life))
	b.needsExtras = true
}
