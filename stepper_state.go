package bough

import (
	"encoding/binary"
	"fmt"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/explore/stepping"
)

func (s *stepper) Size() int { return s.size }

func (s *stepper) Save(buf []byte) []byte {
	m := s.m
	buf = stepping.Append(buf, int(s.from), int(m.rounds))
	for i, entry := range s.entries {
		if value := entry.Load(); value != s.values[s.numbers[i]] {
			s.numbers[i] = s.number(value)
		}
		buf = binary.AppendUvarint(buf, s.numbers[i])
	}
	for _, v := range s.stamps {
		m.words[v.at] = m.portableStamp(v)
	}
	last := -1
	for i, word := range m.words {
		if word != 0 {
			buf = binary.AppendUvarint(binary.AppendUvarint(buf, uint64(i-last)), uint64(word))
			last = i
		}
	}
	s.loadStamps()
	return append(buf, 0)
}

func (s *stepper) Load(saved []byte) (rest []byte) {
	m, in := s.m, stepping.Reader{Bytes: saved}
	s.from, m.rounds = label(in.Next()), uint16(in.Next())
	for i, entry := range s.entries {
		s.numbers[i] = in.Next()
		if value := s.values[s.numbers[i]]; value != entry.Load() {
			entry.Reset(value)
		}
	}
	clear(m.words)
	for i, gap := -1, in.Next(); gap != 0; gap = in.Next() {
		i += int(gap)
		m.words[i] = int64(in.Next())
	}
	s.loadStamps()
	return in.Rest()
}

func (s *stepper) loadStamps() {
	for _, v := range s.stamps {
		s.m.restoreStamp(v, s.m.words[v.at])
	}
}

// valueKey tells values apart, including those that Go cannot compare.
type valueKey struct {
	scalar board.Value
	other  string
}

// bytesPerValue is a value's share of the list and the map, with their room to grow.
const bytesPerValue = 200

func (s *stepper) number(value board.Value) uint64 {
	key := valueKey{scalar: value}
	switch value.Kind() {
	case board.Unset:
		return 0
	case board.Other:
		key = valueKey{other: fmt.Sprintf("%#v", value.Any())}
	}
	number, ok := s.known[key]
	if !ok {
		number = uint64(len(s.values))
		s.values, s.known[key] = append(s.values, value), number
		text, _ := value.Text()
		s.size += bytesPerValue + len(text) + len(key.other)
	}
	return number
}

// portableStamp is 1 if the node has seen the last write to the entry that it watches.
func (m *Instance) portableStamp(v variable) int64 {
	if entry := m.slots[v.slot]; entry.Load().IsSet() && m.words[v.at] == entry.Writes() {
		return 1
	}
	return 0
}

func (m *Instance) restoreStamp(v variable, seen int64) {
	m.words[v.at] = seen * m.slots[v.slot].Writes()
}
