package bough

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/snapshot"
)

// What an operator asks of a live run is tried first, so that a refusal leaves the run undisturbed.

// SetAll writes root entries: all of them, or none if one does not fit its type.
func (in internals) SetAll(entries map[string]any) error {
	names := slices.Sorted(maps.Keys(entries))
	for _, name := range names {
		var trial board.Entry
		if held := in.m.Blackboard().heldEntry(name); held != nil {
			_ = trial.Declare(held.Type()) // an empty entry takes any type
		}
		if err := trial.Store(board.Of(entries[name])); err != nil {
			return fmt.Errorf("entry %q: %w", name, err)
		}
	}
	for _, name := range names {
		if err := in.m.Blackboard().Set(name, entries[name]); err != nil {
			return err
		}
	}
	return nil
}

// TryReload says why the run could not be halted and then go on in another tree, or start over in it.
func (in internals) TryReload(tree *Program, startOver bool) error {
	m := in.m
	if err := m.suits(tree); err != nil {
		return err
	}
	if _, err := m.Snapshot(); err != nil {
		return err
	}
	place, _ := m.saveNodes(nil) // only encoding fails
	if err := tryIn(tree, place, startOver); err != nil {
		return err
	}
	// The halt may also bring cleanup, after which a TryCatch begins again.
	halted := new(snapshot.Instance)
	for _, n := range m.code.nodes {
		if n.catcher != nil && m.IsRunning(n) {
			halted.Cleaned = append(halted.Cleaned, snapshot.Branch{First: n.Index, End: n.End})
		}
	}
	place.CatchUp(halted)
	return tryIn(tree, place, startOver)
}

func tryIn(tree *Program, place *snapshot.Instance, startOver bool) error {
	trial := tree.newInstance(nil, nil)
	trial.equip()
	return trial.newRestoration().read(place, !startOver)
}

// Reload halts the run, waits for it, and takes it up in another tree. A refusal
// leaves the run as it was, and after a fault it cannot go on.
func (in internals) Reload(tree *Program, startOver bool) (refusal, fault error) {
	m := in.m
	if err := in.TryReload(tree, startOver); err != nil {
		return err, nil
	}
	if !startOver && m.IsPaused() && slices.ContainsFunc(m.code.nodes, m.hasResult) {
		return errors.New("an action has ended during the pause, and would run again: step first"), nil
	}
	m.noteInterruption()
	if err := m.wait(context.Background(), m.Halt()); err != nil {
		return nil, err
	}
	saved, err := m.Snapshot()
	if err != nil {
		return nil, err
	}
	if err := m.Swap(tree); err != nil {
		return nil, err
	}
	return nil, m.restore(saved, !startOver)
}
