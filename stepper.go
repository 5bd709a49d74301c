package bough

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/varint"
)

// Stepper runs a tree from one leaf to the next, and can save and load its state
// anywhere on the way. It is for tools that explore what a tree can do; they
// give it leaves of their own, and it has no agent.
type Stepper struct {
	m       *Instance
	pick    func(n *NodeInfo, children []int) int
	from    label // where the next Step begins
	stamps  []variable
	timers  []int32
	entries []*board.Entry
	values  []board.Value // every value that was saved, by its number
	known   map[valueKey]uint64
	numbers []uint64 // what each entry held when it was last saved or loaded
	size    int
}

// ErrUnexplorable is in the error of a node that a [Stepper] cannot follow faithfully.
var ErrUnexplorable = errors.New("cannot be explored")

// NewStepper makes a stepper at the start of the first tick. Where a node would
// choose a child by chance, pick is asked for one of children; -1 there means none.
func (p *Program) NewStepper(pick func(n *NodeInfo, children []int) int) (*Stepper, error) {
	m := p.newInstance(nil, []Option{Explain()})
	m.code = p.code[stepped]()
	// The clock stands at its first moment for good: Advance moves the timers instead.
	m.clock.started, m.clock.fresh = true, true
	m.stepper = &Stepper{
		m: m, pick: pick, from: m.code.entry, values: []board.Value{{}}, known: map[valueKey]uint64{},
		entries: slices.Clone(m.slots), numbers: make([]uint64, len(m.slots)),
	}
	for _, n := range p.nodes {
		for _, v := range n.variables {
			switch v.kind {
			case timerWord:
				m.stepper.timers = append(m.stepper.timers, v.at)
			case stampWord:
				m.stepper.stamps = append(m.stepper.stamps, v)
			}
		}
	}
	return m.stepper, m.broken
}

// Step runs until it is about to call a leaf that is not built in, and returns that
// leaf, or until the tick ends, and returns nil. The trace has the events of
// this step alone and, at the end, the status or error. It is reused.
//
// Leaves that a catch_on_halt ticks are called without a stop.
func (s *Stepper) Step() (next *NodeInfo, trace *Trace) {
	m := s.m
	m.trace.clear()
	status, err := s.run()
	if status == paused {
		return m.code.nodes[m.at], &m.trace
	}
	s.from, m.trace.Status, m.trace.Err = m.code.entry, status, err
	return nil, &m.trace
}

func (s *Stepper) run() (status Status, err error) {
	defer func() {
		if status == 0 {
			err = s.m.recovered(recover())
		}
	}()
	return s.m.code.run(s.m, s.from), nil
}

func (s *Stepper) pause(at label) bool {
	if s.m.cleaning > 0 {
		return false
	}
	s.from = at
	return true
}

func (s *Stepper) choose(n *node, children []int) int {
	if len(children) == 1 {
		return children[0]
	}
	return s.pick(n, children)
}

// Advance lets time pass between two ticks.
func (s *Stepper) Advance(d time.Duration) {
	for _, word := range s.timers {
		if deadline := &s.m.words[word]; *deadline != 0 {
			*deadline = max(*deadline-int64(d), 1)
		}
	}
}

// HasTimers reports whether any node has a [Timer].
func (s *Stepper) HasTimers() bool { return len(s.timers) > 0 }

// LoosenTimers forgets how long is left on each timer that has yet to expire: it
// expires now if expires says so, and else stays set.
func (s *Stepper) LoosenTimers(expires func() bool) {
	for _, word := range s.timers {
		if deadline := &s.m.words[word]; *deadline > 1 {
			if *deadline = never - 1; expires() {
				*deadline = 1
			}
		}
	}
}

// IsRunning reports, between ticks, whether a node is running.
func (s *Stepper) IsRunning(n *NodeInfo) bool { return s.m.IsRunning(n) }

// statusOnly is the mark of a [Controller] that never reads Result.Resumed or
// calls ChildRunning, and so treats a child that runs like one that does not.
type statusOnly interface{ StatusOnly() }

// CanForget reports whether nothing in the tree depends on a leaf's being running:
// it has no guards, and its parent is a [Controller] with an empty method StatusOnly.
func (s *Stepper) CanForget(leaf *NodeInfo) bool {
	if leaf.Parent == nil || leaf.Parent.control == nil || leaf.guards != nil {
		return false
	}
	_, ok := leaf.Parent.control.impl.(statusOnly)
	return ok
}

// Forget ends the run of such a leaf with no halt, so that two states become one.
// It must not be the leaf that the next Step calls.
func (s *Stepper) Forget(leaf *NodeInfo) {
	if s.m.IsRunning(leaf) {
		s.m.words[leaf.place] = 0
		s.m.words[leaf.Parent.control.census] -= oneRunning
	}
}

// Blackboard returns the root blackboard.
func (s *Stepper) Blackboard() *Blackboard { return s.m.Blackboard() }

// Entry returns the entry that a key means at a node. Save covers it from then on,
// whether or not the tree names it.
func (s *Stepper) Entry(n *NodeInfo, key string) *board.Entry {
	entry := Tick{s.m, n}.entryNamed(key)
	owner, name := n.scope.resolve(key)
	if _, named := owner.slots[name]; !named && !slices.Contains(s.entries, entry) {
		s.entries, s.numbers = append(s.entries, entry), append(s.numbers, 0)
	}
	return entry
}

// Enums returns the names that the tree was compiled with. Do not change the map.
func (s *Stepper) Enums() map[string]int { return s.m.code.enums }

// Size returns roughly how many bytes the stepper holds for the values in saved states.
func (s *Stepper) Size() int { return s.size }

// Save appends the state to buf: places, counters, time left and entries, but no
// leaf's [State]. Equal bytes mean equal futures. Only this Stepper can load them.
func (s *Stepper) Save(buf []byte) []byte {
	m := s.m
	buf = binary.AppendUvarint(buf, uint64(s.from))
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

// Load returns to a saved state, and gives back the bytes that follow it.
func (s *Stepper) Load(saved []byte) (rest []byte) {
	m, in := s.m, varint.Reader{Bytes: saved}
	s.from = label(in.Next())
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

func (s *Stepper) loadStamps() {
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

func (s *Stepper) number(value board.Value) uint64 {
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
