package bough

import (
	"fmt"
	"strings"

	"github.com/bough/bough/internal/board"
)

// Blackboard returns the instance's root blackboard.
func (m *Instance) Blackboard() *Blackboard {
	m.equip()
	if m.blackboard == nil {
		// Made on demand: a crowd's agents need only their slots. If an option asks,
		// there are none yet, and bindSlots takes them from here.
		m.blackboard = new(Blackboard)
		for i, entry := range m.slots {
			if s := m.code.slots[i]; s.atRoot() && !s.isGlobal() {
				m.blackboard.add(namedEntry{name: s.name, entry: entry, held: true})
			}
		}
	}
	return m.blackboard
}

// rootPlace returns the blackboard and the name that a key such as "goal" or "@goal" means at the root.
func (m *Instance) rootPlace(key string) (*Blackboard, string) {
	name, global := strings.CutPrefix(key, "@")
	if global && m.globals != nil {
		return m.globals, name
	}
	return m.Blackboard(), name
}

func (m *Instance) rootEntry(key string) *board.Entry {
	blackboard, name := m.rootPlace(key)
	return blackboard.entry(name)
}

// bindSlots points each of the program's slots at an entry.
func (m *Instance) bindSlots() error {
	slots := m.code.slots
	own := make([]board.Entry, len(slots))
	m.slots = make([]*board.Entry, len(slots))
	for i := range slots {
		m.slots[i] = &own[i]
	}
	given := m.blackboard != nil
	for i, s := range slots {
		if s.atRoot() && given || s.isGlobal() {
			m.slots[i] = m.rootEntry(s.name)
		}
	}
	for i, s := range slots {
		if !s.ported {
			continue
		}
		if err := m.slots[i].Declare(s.typ); err != nil {
			return fmt.Errorf("entry %q: %w", s.name, err)
		}
	}
	m.resetSubtreeEntries()
	return nil
}

func (m *Instance) resetSubtreeEntries() {
	for i, s := range m.code.slots {
		if !s.atRoot() {
			m.slots[i].Reset(s.initial)
		}
	}
}

// sharesEntries reports whether others may write the instance's entries without its knowing.
func (m *Instance) sharesEntries() bool {
	return m.globals != nil || m.blackboard != nil && m.blackboard.shared
}
