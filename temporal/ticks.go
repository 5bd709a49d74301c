package temporal

import (
	"errors"
	"time"

	"github.com/bough/bough"
)

// These say when a mission ticks, so changing one would change how histories replay.
const (
	nodesInABurst = 100_000 // far less work than the second after which the SDK reports a deadlock
	leastSpare    = 10      // for each write, however many come at once
	firstRest     = time.Second
	longestRest   = time.Minute
)

// pace keeps a tree that never settles from spinning.
type pace struct {
	ticks int           // in this run
	spare int           // how many more ticks may follow at once, before the mission next waits
	rest  time.Duration // how long to wait before ticking on; zero if the last tick changed nothing
}

func (m *mission) burst() int { return 1 + nodesInABurst/max(len(m.tree.Program().Nodes()), 100) }

// catchUp ticks for the actions that have returned, so that their results count, and
// then for each write, so that the tree sees every value.
func (m *mission) catchUp(due bool) error {
	m.spare = m.burst()
	for !m.over() {
		if due || m.ticks == 0 && !m.inbox.waiting() {
			if err := m.settle(); err != nil || m.over() {
				return err
			}
		}
		if !m.inbox.waiting() {
			break
		}
		due = m.applyNextWrite()
	}
	return nil
}

// settle ticks the tree until it waits, finishes or meets an error.
func (m *mission) settle() (err error) {
	m.untilStill(func() (over bool) {
		err = m.tick()
		return err != nil || m.status != bough.Running
	})
	return err
}

// settleCleanup does as much for the cleanup of a halted tree. An error in one cleanup does not end the others.
func (m *mission) settleCleanup() (errs error) {
	m.spare = m.burst()
	m.untilStill(func() (over bool) {
		settled, err := m.tree.Settle()
		errs = errors.Join(errs, err)
		return settled
	})
	return errs
}

// untilStill ticks until a tick changes nothing and asks for no other at once: a mission has
// no period, so nothing else would show a condition what a later node has written.
// When no ticks are to spare, the alarm rings for the next, which lets time pass.
func (m *mission) untilStill(tick func() (over bool)) {
	for m.spare = max(m.spare, leastSpare); ; m.spare-- {
		changed := m.tree.Internals().Mark(m.program.unheeded...)
		m.ticks++
		if m.ticks%m.burst() == 0 {
			yield(m.ctx)
		}
		over := tick()
		if over {
			return
		}
		wait, timed := m.tree.NextTick()
		asks := timed && wait == 0
		switch {
		case !asks && !changed():
			m.rest = 0
			return
		case m.spare == 0:
			m.rest = min(max(2*m.rest, firstRest), longestRest)
			return
		}
	}
}

func (m *mission) tick() (err error) {
	m.status, err = m.tree.Tick()
	if m.status == bough.Failure {
		if cause, err := m.tree.WhyFailed(); err == nil {
			m.why = cause.String()
		}
	}
	return err
}

// nextTick is the tree's own, or the end of its rest if that comes first. Jobs that
// had no room in this workflow task need another at once.
func (m *mission) nextTick() (wait time.Duration, ok bool) {
	if m.jobs.postponed {
		return 0, true
	}
	wait, ok = m.tree.NextTick()
	if m.rest > 0 && (!ok || m.rest < wait) {
		return m.rest, true
	}
	return wait, ok
}
