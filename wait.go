package bough

import (
	"context"
	"errors"
	"time"
)

// Settle moves the handover along without a tick, and reports whether every
// halted action has returned and all cleanup has finished. It does not block.
func (m *Instance) Settle() (settled bool, err error) {
	if m.extras == nil || m.handover == nil || len(m.handover.displaced) == 0 {
		return true, nil
	}
	if !m.IsRunning(m.code.nodes[0]) {
		m.clock.wakeAt = never
	}
	err = m.between(func() {})
	return len(m.handover.displaced) == 0, err
}

// Wait blocks until every halted action has returned and all cleanup has finished.
// If one overruns its grace, Wait waits for the others and returns a [*GraceError].
func (m *Instance) Wait(ctx context.Context) error { return m.wait(ctx, nil) }

// wait adds what goes wrong to errs.
func (m *Instance) wait(ctx context.Context, errs error) error {
	for {
		settled, err := m.Settle()
		if errs = join(errs, err); settled || errors.Is(err, errBusy) {
			return errs
		}
		next, stuck := m.handover.awaited()
		if next == nil && stuck == nil {
			continue // an error has just halted the tree, and left cleanup to begin
		}
		if next == nil {
			if _, told := errors.AsType[*GraceError](errs); !told {
				errs = join(errs, stuck.Node.errorOf(&GraceError{m.handover.grace}))
			}
			return errs
		}
		left := m.timeUntil(next.deadline)
		select {
		case <-m.wake:
		case <-time.After(left):
			if m.timeUntil(next.deadline) == left {
				next.deadline = 0 // a clock that stands still, as in a pause, would never end the grace
			}
		case <-ctx.Done():
			return join(errs, ctx.Err())
		}
	}
}

// awaited returns the displaced job whose grace ends next, and one that has overrun its own.
func (h *handover) awaited() (next, stuck *Job) {
	for _, job := range h.displaced {
		if job.overdue {
			stuck = job
		} else if job.begun && (next == nil || job.deadline < next.deadline) {
			next = job
		}
	}
	return next, stuck
}
