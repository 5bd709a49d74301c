package bough

import (
	"reflect"
	"slices"

	"github.com/bough/bough/internal/board"
)

// Mark notes the instance's places, counters, timers, entries and random source, between
// ticks. The function that it returns reports whether any of them differs now, leaving out
// leaves' [State] and the root entries that are named. A host with no period uses it to tick
// until nothing changes, since a node may have read an entry before a later one wrote it.
func (m *Instance) Mark(ignoring ...string) (changed func() bool) {
	words, values := m.comparableWords(), m.entryValues(ignoring)
	random, _ := m.randomState()
	return func() bool {
		randomNow, _ := m.randomState()
		return !slices.Equal(random, randomNow) || !slices.Equal(words, m.comparableWords()) ||
			!slices.EqualFunc(values, m.entryValues(ignoring), sameValue)
	}
}

// comparableWords says of each watched entry only whether its last write was seen.
func (m *Instance) comparableWords() []int64 {
	words := slices.Clone(m.words)
	for _, n := range m.code.nodes {
		for _, v := range n.variables {
			if v.kind == stampWord {
				words[v.at] = m.portableStamp(v)
			}
		}
	}
	return words
}

func (m *Instance) entryValues(ignoring []string) (values []board.Value) {
	for _, e := range m.Blackboard().list() {
		if !slices.Contains(ignoring, e.name) {
			values = append(values, e.entry.Load())
		}
	}
	for i, s := range m.code.slots {
		if !s.atRoot() || s.isGlobal() && m.globals != nil {
			values = append(values, m.slots[i].Load())
		}
	}
	return values
}

func sameValue(a, b board.Value) bool { return a == b || reflect.DeepEqual(a.Any(), b.Any()) }
