package bough

import (
	"reflect"
	"slices"

	"github.com/bough/bough/internal/board"
)

// baseline is an instance's places, counters, timers and entries, as they last were. A host
// that sleeps must first tick until nothing changes, since a node may have read an
// entry before a later one wrote it.
type baseline struct {
	words, spareWords   []int64
	values, spareValues []board.Value
}

// update takes a new baseline, without the root entries that are named, and reports whether it differs.
func (b *baseline) update(m *Instance, ignoring []string) (changed bool) {
	words, values := m.comparableWords(b.spareWords[:0]), m.entryValues(b.spareValues[:0], ignoring)
	changed = !slices.Equal(words, b.words) || !slices.EqualFunc(values, b.values, sameValue)
	*b = baseline{words, b.words, values, b.values}
	return changed
}

// comparableWords says of each watched entry only whether its last write was seen.
func (m *Instance) comparableWords(words []int64) []int64 {
	words = append(words, m.words...)
	for _, n := range m.code.nodes {
		for _, v := range n.variables {
			if v.kind == stampWord {
				words[v.at] = m.portableStamp(v)
			}
		}
	}
	return words
}

func (m *Instance) entryValues(values []board.Value, ignoring []string) []board.Value {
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
