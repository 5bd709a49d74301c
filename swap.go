package bough

import (
	"errors"
	"fmt"

	"github.com/bough/bough/internal/board"
)

// Swap halts the tree and puts another in its place, such as next.Program. The
// agent, the options, the listeners and the root blackboard stay, and the new tree's
// actions wait for the old one's to return. If the new tree takes another type of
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
	if err := m.between(func() { m.retire() }); err != nil {
		return err
	}
	if m.audience != nil {
		m.setTraceAside()
		m.trace.Program, m.pending = tree, nil
	}
	m.renew(tree)
	return m.broken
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
