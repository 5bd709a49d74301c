package explore

import (
	"bytes"
	"hash/maphash"
)

// set holds byte strings, numbered in the order that they came. It does the job
// of a map[string]int in a third of the memory, with no pointers to scan.
type set struct {
	seed   maphash.Seed
	table  []uint64 // 32 bits of the hash, then the number plus 1; 0 is free
	spans  []span
	chunks [][]byte
	held   int
}

type span struct{ chunk, start, end uint32 }

const (
	firstChunk, largestChunk = 256, 1 << 20
	firstTable               = 16
)

func newSet() *set {
	return &set{seed: maphash.MakeSeed(), table: make([]uint64, firstTable), chunks: [][]byte{make([]byte, 0, firstChunk)}}
}

func (s *set) len() int { return len(s.spans) }

// size returns the bytes of memory that the set takes.
func (s *set) size() int { return s.held + 8*len(s.table) + 12*cap(s.spans) }

func (s *set) at(number int) []byte {
	where := s.spans[number]
	return s.chunks[where.chunk][where.start:where.end]
}

// add copies item into the set unless it is there. It returns its number, and whether it was new.
func (s *set) add(item []byte) (number int, added bool) {
	slot, hash := s.slotOf(item)
	if *slot != 0 {
		return int(uint32(*slot) - 1), false
	}
	s.store(item)
	*slot = hash<<32 | uint64(len(s.spans))
	if 2*len(s.spans) > len(s.table) {
		s.grow()
	}
	return len(s.spans) - 1, true
}

func (s *set) find(item []byte) (number int, found bool) {
	slot, _ := s.slotOf(item)
	return int(uint32(*slot) - 1), *slot != 0
}

// slotOf returns the place in the table where an item is, or else belongs.
func (s *set) slotOf(item []byte) (slot *uint64, hash uint64) {
	hash, mask := maphash.Bytes(s.seed, item)>>32, uint64(len(s.table)-1)
	for i := hash & mask; ; i = (i + 1) & mask {
		held := s.table[i]
		if held == 0 || held>>32 == hash && bytes.Equal(s.at(int(uint32(held)-1)), item) {
			return &s.table[i], hash
		}
	}
}

func (s *set) store(item []byte) {
	last := len(s.chunks) - 1
	if chunk := s.chunks[last]; len(chunk)+len(item) > cap(chunk) {
		size := max(min(2*cap(chunk), largestChunk), len(item))
		s.chunks, s.held, last = append(s.chunks, make([]byte, 0, size)), s.held+size, last+1
	}
	start := len(s.chunks[last])
	s.chunks[last] = append(s.chunks[last], item...)
	s.spans = append(s.spans, span{uint32(last), uint32(start), uint32(start + len(item))})
}

func (s *set) grow() {
	old := s.table
	s.table = make([]uint64, 2*len(old))
	mask := uint64(len(s.table) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := slot >> 32 & mask
		for s.table[i] != 0 {
			i = (i + 1) & mask
		}
		s.table[i] = slot
	}
}
