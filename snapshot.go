package bough

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/board/portable"
)

// Snapshot saves the instance between ticks: places, counters, time left on timers,
// leaves' [State], a pause, the random source if it has a MarshalBinary method, and
// all entries but those given by [WithGlobals].
//
// Unexported fields are saved too. A State that holds a pointer, a channel or a
// function is an error, unless that field is tagged `bt:"-"`. A pointer in an entry
// comes back as a pointer to a copy, so keep live things in the agent or in globals.
//
// Another process must know each entry's type. One that is not built from Go's basic
// types, nor mentioned by the tree, is an error until [EntryOf] declares it.
func (m *Instance) Snapshot() ([]byte, error) {
	if m.phase == ticking {
		return nil, errBusy
	}
	m.equip()
	if m.phase == idle {
		m.clock.fresh = false
	}
	saved, types := &savedInstance{Tree: m.code.digest(), Paused: m.clock.isPaused()}, m.declaredTypes()
	for _, n := range m.code.nodes {
		if m.words[n.place] == n.mark {
			saved.Running = append(saved.Running, n.Index)
		}
		for _, v := range n.variables {
			if err := m.saveField(saved, types, n, v); err != nil {
				return nil, n.errorOf(fmt.Errorf("field %s: %w", v.name, err))
			}
		}
	}
	if err := m.saveEntries(saved, types); err != nil {
		return nil, err
	}
	var err error
	if saved.Random, err = m.randomState(); err != nil {
		return nil, fmt.Errorf("the random source: %w", err)
	}
	return saved.marshal()
}

// randomState is nil for a source that does not marshal.
func (m *Instance) randomState() ([]byte, error) {
	if source, ok := m.random.(encoding.BinaryMarshaler); ok {
		return source.MarshalBinary()
	}
	return nil, nil
}

func (m *Instance) saveField(saved *savedInstance, types portable.Types, n *node, v variable) (err error) {
	if n.restarts && v.life == oneRun {
		return nil
	}
	field := savedField{Node: n.Index, Name: v.name}
	switch v.kind {
	case stateCell:
		if value := m.cells[v.at].value(); !value.IsZero() {
			field.Value, err = portable.Codec{Types: types}.Encode(value)
		}
	case timerWord:
		if deadline := m.words[v.at]; deadline != 0 {
			field.Words = []int64{max(deadline-m.clock.now(), 0)}
		}
	case stampWord:
		if seen := m.portableStamp(v); seen != 0 {
			field.Words = []int64{seen}
		}
	default:
		if words := m.words[v.at:][:v.count]; slices.ContainsFunc(words, func(w int64) bool { return w != 0 }) {
			field.Words = words
		}
	}
	if field.Words != nil || field.Value != nil {
		saved.Fields = append(saved.Fields, field)
	}
	return err
}

func (m *Instance) saveEntries(saved *savedInstance, types portable.Types) error {
	for _, e := range m.Blackboard().sorted() {
		if value := e.entry.Load(); value.IsSet() {
			if err := saved.addEntry(types, nil, e.name, value); err != nil {
				return err
			}
		}
	}
	for i, s := range m.code.slots {
		if value := m.slots[i].Load(); !s.atRoot() && value != s.initial {
			if err := saved.addEntry(types, &s.owner.call.Index, s.name, value); err != nil {
				return s.owner.call.errorOf(err)
			}
		}
	}
	return nil
}

func (s *savedInstance) addEntry(types portable.Types, owner *int, name string, value board.Value) (err error) {
	entry := savedEntry{Node: owner, Name: name}
	if value.IsLiteral() {
		entry.Literal = new(value.String())
	} else if held := value.Any(); held != nil {
		if entry.Value, err = (portable.Codec{Pointers: true, Types: types}).Encode(reflect.ValueOf(&held).Elem()); err != nil {
			return fmt.Errorf("entry %q: %w", name, err)
		}
	}
	s.Entries = append(s.Entries, entry)
	return nil
}
