package bridge

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/bough/bough"
)

// Operator reaches a run from other goroutines. What it asks is done between ticks, and saved with the run.
type Operator struct{ s *Session }

var (
	errCancelled = errors.New("cancelled by the operator")
	errEnding    = errors.New("the run is ending, or has ended")
)

// meetOperator comes before the first tick. A run that was saved in a pause stays in it, if anyone can end it.
func (s *Session) meetOperator() error {
	if s.Watch != nil {
		s.Watch(s.instance, Operator{s})
	}
	if !s.instance.IsPaused() {
		return nil
	}
	if s.Watch != nil {
		s.Note("the run was saved in a pause, and waits to be resumed in the viewer")
		return nil
	}
	s.Note("the run was saved in a pause, which ends now since there is no viewer")
	return s.instance.Resume()
}

// IsRunning reports whether the tree is being ticked.
func (o Operator) IsRunning() bool { return o.s.runner.IsRunning() }

// Post is for a change that may pause the instance, or resume it.
func (o Operator) Post(change func(*bough.Instance) error) {
	o.s.runner.Post(func(m *bough.Instance) error {
		wasPaused := m.IsPaused()
		if err := change(m); err != nil || m.IsPaused() == wasPaused {
			return err
		}
		o.s.tellOfPause(m.IsPaused())
		return o.s.state.save(m, bough.Running)
	})
}

// tellOfPause leaves out cleanup, which goes on through a pause.
func (s *Session) tellOfPause(paused bool) {
	verb := "resume"
	if paused {
		verb = "pause"
	}
	s.Note("the operator " + verb + "d the run")
	if s.declared.Version < 2 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for job, id := range s.wanted {
		if s.jobs[id] == job && !job.Cleanup() {
			_ = s.peer.send(request{Type: verb, ID: id}) // only ports can fail to encode
		}
	}
}

// await has a command done between ticks. A refusal leaves the run as it was, and a fault ends it.
func (o Operator) await(command func(*bough.Instance) (refusal, fault error)) error {
	outcome := make(chan error, 1)
	o.s.runner.Post(func(m *bough.Instance) error {
		if stopping, _ := o.s.phase(); stopping {
			outcome <- errEnding
			return nil
		}
		refusal, fault := command(m)
		outcome <- cmp.Or(refusal, fault)
		return fault
	})
	select {
	case err := <-outcome:
		return err
	case <-o.s.over:
	}
	if len(outcome) == 0 {
		return errEnding
	}
	return <-outcome
}

// Write sets entries of the root blackboard. Like the tree's own writes, they
// outlast a restart whatever the program declares.
func (o Operator) Write(entries map[string]any) error {
	return o.await(func(m *bough.Instance) (refusal, fault error) {
		if err := m.Internals().SetAll(entries); err != nil {
			return err, nil
		}
		o.s.Note("the operator wrote " + strings.Join(slices.Sorted(maps.Keys(entries)), ", "))
		return nil, o.s.state.save(m, bough.Running)
	})
}

// Cancel halts the run for good: unlike one that was interrupted, it is not resumed.
func (o Operator) Cancel() error {
	err := o.await(func(m *bough.Instance) (refusal, fault error) {
		o.s.mu.Lock()
		o.s.cause = errCancelled
		o.s.mu.Unlock()
		o.s.state.cancelled = true
		return nil, o.s.halt(m)
	})
	if err != errCancelled {
		return err
	}
	o.s.mu.Lock()
	defer o.s.mu.Unlock()
	return o.s.fault // as when the file could not be marked
}

// Reload compiles the tree again, and does what a restart with a state file would, but with the same program.
func (o Operator) Reload(startOver bool) (dropped bough.Errors, err error) {
	tree, err := o.s.compile()
	if err != nil {
		return nil, withAdvice(err)
	}
	err = o.await(func(m *bough.Instance) (refusal, fault error) {
		if err := m.Internals().TryReload(tree.Program, startOver); err != nil {
			return withAdvice(err), nil
		}
		dropped, fault = o.s.reload(m, tree.Program, startOver)
		return nil, fault
	})
	return dropped, err
}

func withAdvice(refusal error) error {
	advice := "the run goes on as it was"
	if errors.Is(refusal, bough.ErrSnapshotOtherTree) {
		advice += `; start over ("startOver":true) to keep only its entries and lasting state`
	}
	return errors.Join(refusal, errors.New(advice))
}

func (s *Session) reload(m *bough.Instance, tree *bough.Program, startOver bool) (bough.Errors, error) {
	s.Note("the operator reloads the tree")
	readings, err := s.suspend(m)
	if err != nil {
		return nil, err
	}
	if err := m.Swap(tree); err != nil {
		return nil, err
	}
	dropped, err := s.state.restore(m, startOver)
	if err != nil {
		return nil, err
	}
	s.state.noteAll(dropped)
	if err := s.state.declare(m, nil); err != nil {
		return nil, err
	}
	if err := s.state.store(m, readings); err != nil {
		return nil, err
	}
	return dropped, s.state.save(m, bough.Running)
}

// suspend saves the run's place, halts it and waits for it. It returns what the sensors have said meanwhile.
func (s *Session) suspend(m *bough.Instance) (readings values, err error) {
	if err := s.applyBatch(m); err != nil {
		return nil, err
	}
	if err := s.state.save(m, bough.Running); err != nil {
		return nil, err
	}
	s.mu.Lock()
	s.halted, s.lateReadings = true, values{}
	s.mu.Unlock()

	err = m.Halt()
	s.mu.Lock()
	s.windDown()
	s.mu.Unlock()
	if err := errors.Join(err, m.Wait(context.Background())); err != nil {
		return nil, err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fault != nil {
		return nil, s.fault
	}
	readings = s.lateReadings
	s.halted, s.lateReadings = false, nil
	return readings, nil
}
