package bough

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bough/bough/internal/board"
)

// Halt halts all that runs. It does not wait for goroutine actions to return, or for
// cleanup to finish: [Instance.Wait] does. The error is from a halt hook or an _onHalted script.
func (m *Instance) Halt() error { return m.between(m.haltAll) }

// Reset halts the tree and clears all that its nodes remember, subtrees' own
// entries included. The root blackboard stays as it is.
func (m *Instance) Reset() error {
	return m.between(func() {
		m.haltAll()
		if m.hasOwnCleanup() {
			m.retire()
			m.renew(m.code.Program)
			return
		}
		m.interrupted = nil
		clear(m.words)
		for _, cell := range m.cells {
			cell.reset()
		}
		m.resetSubtreeEntries()
	})
}

// renew gives the instance fresh state for a program, and keeps its root blackboard.
func (m *Instance) renew(p *Program) {
	m.Blackboard()
	m.code, m.words = p.code[m.code.mode](), make([]int64, p.words)
	m.explainIfAsked()
	m.interrupted = nil
	if m.outside != nil {
		m.outside.cleaned = nil
	}
	m.broken = m.allocate()
	maps.DeleteFunc(m.failures, func(entry *board.Entry, _ failureWrite) bool { return !slices.Contains(m.slots, entry) })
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

// Pause freezes the instance's timers, and tells its running actions through their
// Pause hooks and [Paused]. Until [Instance.Resume], Tick ticks nothing but cleanup, and returns Running.
func (m *Instance) Pause() error { return m.setPaused(true) }

// Resume ends a pause.
func (m *Instance) Resume() error { return m.setPaused(false) }

// IsPaused reports whether the instance is paused. Once it has had a listener or a
// [Runner], any goroutine may ask.
func (m *Instance) IsPaused() bool { return m.extras != nil && m.clock.isPaused() }

// freeze stops or starts the clock, and tells goroutine actions.
func (m *Instance) freeze(paused bool) {
	m.clock.setPaused(paused)
	if m.outside != nil {
		m.outside.pause.set(paused)
	}
}

func (m *Instance) setPaused(paused bool) error {
	if paused == m.IsPaused() {
		return nil
	}
	return m.between(func() {
		m.freeze(paused)
		m.anyRunning(m.code.nodes[0], func(n *node) bool {
			if n.onPause != nil && !m.isWaiting(n) {
				m.protect(n, func(t Tick) { n.onPause(t, paused) })
			}
			return false // so that each is asked
		})
	})
}

// Swap halts the tree and puts another in its place, such as next.Program. The
// agent, the options, the listeners and the root blackboard stay, and the new tree's
// actions wait for the old one's to return. It starts from its beginning, and keeps
// what [Instance.RestoreLasting] would, such as a Cooldown's timer. If the new tree takes another type of
// agent, or needs an entry to have another type, nothing changes.
func (m *Instance) Swap(tree *Program) error {
	if err := m.suits(tree); err != nil {
		return err
	}
	if err := m.Halt(); errors.Is(err, errBusy) {
		return err
	} else if err != nil {
		return fmt.Errorf("halting the old tree: %w", err)
	}
	lasting, _ := m.saveNodes(nil) // only encoding fails
	_ = m.saveOwnEntries(lasting, nil)
	lasting.LeaveOutCleanup()
	if err := m.between(m.retire); err != nil {
		return err
	}
	if m.audience != nil {
		m.setTraceAside()
		m.trace.Program, m.pending = tree, nil
	}
	m.renew(tree)
	if m.broken != nil {
		return m.broken
	}
	r := m.newRestoration()
	if err := r.read(lasting, false); err != nil {
		return err
	}
	r.apply()
	return nil
}

func (m *Instance) suits(tree *Program) error {
	if tree == nil {
		return errors.New("bough: there is no tree to swap in")
	}
	if tree.agent != m.code.agent {
		return fmt.Errorf("bough: the new tree is compiled for %v, not %v", tree.agent, m.code.agent)
	}
	m.equip()
	for _, s := range tree.slots {
		if !s.atRoot() || s.typ == nil {
			continue
		}
		entry := m.rootEntry(s.name)
		var trial board.Entry
		trial.Reset(entry.Load())
		if err := errors.Join(trial.Declare(entry.Type()), trial.Declare(s.typ)); err != nil {
			return fmt.Errorf("bough: entry %q does not suit the new tree: %w", s.name, err)
		}
	}
	return nil
}
