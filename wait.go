package bough

import (
	"context"
	"errors"
	"time"
)

// Settle moves the handover along without a tick, and reports whether every
// halted action has returned and all cleanup has finished. It does not block.
func (m *Instance) Settle() (settled bool, err error) {
	if m.extras == nil || m.isSettled() {
		return true, nil
	}
	if !m.IsRunning(m.code.nodes[0]) {
		m.clock.wakeAt = never
	}
	err = m.between(func() {
		if m.isCleaningUp() {
			m.nextBeat()
		}
		m.outside.tree.advance(m, true)
	})
	return m.isSettled(), err
}

// Wait blocks until every halted action has returned and all cleanup has finished.
// If one overruns its grace, Wait waits for the others and returns a [*GraceError].
func (m *Instance) Wait(ctx context.Context) error { return m.wait(ctx, nil) }

// wait adds what goes wrong to errs.
func (m *Instance) wait(ctx context.Context, errs error) error {
	if m.IsPaused() && m.isCleaningUp() && !m.IsRunning(m.code.nodes[0]) {
		m.freeze(false) // or the cleanup's timers would never expire
		defer m.freeze(true)
	}
	var stoodStill time.Duration // for how long the instance's clock has
	for {
		settled, err := m.Settle()
		errs = join(errs, err)
		if settled || errors.Is(err, errBusy) {
			return errs
		}
		next, stuck := m.outside.tree.awaited(nil, nil)
		if next == nil && stuck == nil {
			continue // an error has just halted the tree, and left cleanup to begin
		}
		if next == nil {
			if _, told := errors.AsType[*GraceError](errs); !told {
				errs = join(errs, stuck.errorOf(&GraceError{Grace: m.outside.grace}))
			}
			return errs
		}
		left := m.timeUntil(next.deadline)
		nap := m.napWithin(left)
		select {
		case <-m.wake:
			continue
		case <-time.After(nap):
		case <-ctx.Done():
			return join(errs, ctx.Err())
		}
		stoodStill += nap
		if m.timeUntil(next.deadline) != left {
			stoodStill = 0
		} else if stoodStill >= left {
			next.deadline = 0 // a clock that stands still, as in a pause, would never end the grace
		}
	}
}

func (m *Instance) isCleaningUp() bool { return m.outside != nil && len(m.outside.tree.cleanups) > 0 }

// napWithin says how long Wait may sleep: cleanup has to be ticked as a tree does.
func (m *Instance) napWithin(limit time.Duration) time.Duration {
	if !m.isCleaningUp() {
		return limit
	}
	if due, ok := m.NextTick(); ok {
		limit = min(limit, max(due, time.Millisecond))
	}
	return min(limit, DefaultPeriod)
}

// awaited returns the displaced work whose grace ends next, and an action that has
// overrun its own. It is given the best that have been found so far.
func (q *queue) awaited(next *displaced, stuck *node) (*displaced, *node) {
	for _, job := range q.stopping {
		if job.overdue {
			stuck = job.Node
		} else {
			next = sooner(next, &job.displaced)
		}
	}
	for _, c := range q.cleanups {
		if c.begun && !c.ended {
			next = sooner(next, &c.displaced)
		}
		next, stuck = c.queue.awaited(next, stuck)
	}
	return next, stuck
}

func sooner(a, b *displaced) *displaced {
	if a == nil || b.deadline < a.deadline {
		return b
	}
	return a
}
