package bough

import (
	"cmp"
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
	given := m.blackboard != nil
	isOwn := func(s *slot) bool { return !s.atRoot() || !given && !s.isGlobal() }
	count := 0
	for i := range slots {
		if isOwn(&slots[i]) {
			count++
		}
	}
	own := make([]board.Entry, 0, count)
	m.slots, m.subtrees = make([]*board.Entry, len(slots)), nil
	for i := range slots {
		if isOwn(&slots[i]) {
			own = append(own, slots[i].fresh)
			m.slots[i] = &own[len(own)-1]
		}
	}
	// The others come second, since rootEntry may put the own ones on a new blackboard.
	var err error
	for i := range slots {
		if !isOwn(&slots[i]) {
			err = cmp.Or(err, m.bindRootSlot(i))
		}
	}
	return err
}

func (m *Instance) bindRootSlot(i int) error {
	s := &m.code.slots[i]
	m.slots[i] = m.rootEntry(s.name)
	if !s.ported {
		return nil
	}
	if err := m.slots[i].Declare(s.typ); err != nil {
		return fmt.Errorf("entry %q: %w", s.name, err)
	}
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
