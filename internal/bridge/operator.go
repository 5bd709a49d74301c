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

// IsRunning reports whether the tree is being ticked.
func (o Operator) IsRunning() bool { return o.s.runner.IsRunning() }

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
		if stopping, _ := o.s.phase(); stopping && fault == nil {
			return o.s.halt(m) // now: a tick after a reload would enter a TryCatch, whose cleanup would then run again
		}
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

// Cancel halts the run for good, and waits for its end. Unlike one that was interrupted, it is not resumed.
// It does not queue behind other commands, so that no action starts after it.
func (o Operator) Cancel() error {
	o.s.mu.Lock()
	o.s.stop(errCancelled)
	o.s.mu.Unlock()
	<-o.s.over

	o.s.mu.Lock()
	defer o.s.mu.Unlock()
	if !o.s.state.cancelled {
		return errEnding
	}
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
	if err := s.beginPause(m); err != nil {
		return nil, err
	}
	return dropped, s.state.save(m, bough.Running)
}

// suspend saves the run's place, halts it and waits for it. It returns what the sensors have said meanwhile.
func (s *Session) suspend(m *bough.Instance) (readings values, err error) {
	s.mu.Lock()
	s.applyBatch(m)
	err = s.state.save(m, bough.Running)
	s.halted, s.lateReadings = true, values{}
	s.mu.Unlock()
	if err != nil {
		return nil, err
	}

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
