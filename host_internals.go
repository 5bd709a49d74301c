package bough

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/explore/stepping"
)

// Internals is the way in for this module's verifier, scenario player and Temporal
// workflow. It is not for other programs, and may change in any release.
func (m *Instance) Internals() internals { return internals{m} }

type internals struct{ m *Instance }

// ChooseWith lets choose decide where chance or a [ScoreOf] would, to replay a run.
// It is asked when a node has several children to choose from, and returns one of
// them (-1 among them means none), or false to leave the choice to the node.
func (in internals) ChooseWith(choose func(t Tick, children []int) (child int, ok bool)) {
	in.m.equip()
	in.m.chooser = choose
}

// OwnEntry returns an entry that a SubTree node keeps for itself, or nil if no node names it.
func (in internals) OwnEntry(subtree *NodeInfo, name string) *board.Entry {
	if index, ok := subtree.Children[0].scope.slots[name]; ok {
		return in.m.slots[index]
	}
	return nil
}

// Mark returns a function that tells whether the instance or its random source has
// changed since, apart from the root entries that are named.
func (in internals) Mark(ignoring ...string) (changed func() bool) {
	var before baseline
	before.update(in.m, ignoring)
	random, _ := in.m.randomState()
	return func() bool {
		randomNow, _ := in.m.randomState()
		return before.update(in.m, ignoring) || !slices.Equal(random, randomNow)
	}
}

// Writes says how often each root entry has been written, with a new value or the same.
func (in internals) Writes() map[string]int64 {
	writes := map[string]int64{}
	for _, e := range in.m.Blackboard().list() {
		if e.entry.IsSet() {
			writes[e.name] = e.entry.Writes()
		}
	}
	return writes
}

// Enums returns the constants that the tree was compiled with. Do not change the map.
func (in internals) Enums() map[string]int { return in.m.code.enums }

// AsStored returns an option for a tree that a Temporal history holds. Its constants,
// unless nil, replace those of earlier options.
func (internals) AsStored(enums map[string]int, firstRules bool) CompileOption {
	return func(b *binder) {
		b.firstRules = firstRules
		if enums != nil {
			b.enums = enums
		}
	}
}

// stepper is a [stepping.Stepper].
type stepper struct {
	m       *Instance
	from    label // where the next Step begins
	stamps  []variable
	timers  []int32
	entries []*board.Entry
	values  []board.Value // every value that was saved, by its number
	known   map[valueKey]uint64
	numbers []uint64 // what each entry held when it was last saved or loaded
	size    int
}

// Stepper takes over a new instance that has no agent. Where a node would choose a
// child by chance, pick is asked for one of children; -1 there means none.
func (in internals) Stepper(pick func(n *NodeInfo, children []int) int) (stepping.Stepper[NodeInfo, Trace, Blackboard], error) {
	m, p := in.m, in.m.code.Program
	Explain()(m)
	in.ChooseWith(func(t Tick, children []int) (int, bool) { return pick(t.n, children), true })
	m.code = p.code[stepped]()
	// The clock stands at its first moment for good: Advance moves the timers instead.
	m.clock.started, m.clock.fresh = true, true
	s := &stepper{
		m: m, from: m.code.entry, values: []board.Value{{}}, known: map[valueKey]uint64{},
		entries: slices.Clone(m.slots), numbers: make([]uint64, len(m.slots)),
	}
	for _, n := range p.nodes {
		for _, v := range n.variables {
			switch v.kind {
			case timerWord:
				s.timers = append(s.timers, v.at)
			case stampWord:
				s.stamps = append(s.stamps, v)
			}
		}
	}
	return s, m.broken
}

func (s *stepper) Step() (next *NodeInfo, trace *Trace) {
	m := s.m
	m.clearTrail()
	status := m.code.run(m, s.from)
	trace = m.readTrail()
	if status == paused {
		s.from, trace.Status, trace.Err = m.pausedAt, 0, nil
		return m.pausedFor, trace
	}
	trace.Status, trace.Err = status, m.takeFaults()
	s.from, m.rounds = m.code.entry, 0
	return nil, trace
}

func (s *stepper) Advance(d time.Duration) {
	for _, word := range s.timers {
		if deadline := &s.m.words[word]; *deadline != 0 {
			*deadline = max(*deadline-int64(d), 1)
		}
	}
}

func (s *stepper) HasTimers() bool { return len(s.timers) > 0 }

func (s *stepper) LoosenTimers(expires func() bool) {
	for _, word := range s.timers {
		if deadline := &s.m.words[word]; *deadline > 1 {
			*deadline = never - 1
			if expires() {
				*deadline = 1
			}
		}
	}
}

func (s *stepper) IsRunning(n *NodeInfo) bool { return s.m.IsRunning(n) }

func (s *stepper) CanForget(leaf *NodeInfo) bool {
	if leaf.Parent == nil || leaf.Parent.control == nil || leaf.hasScripts {
		return false
	}
	return leaf.Parent.Node.Def.Facts.StatusOnly
}

func (s *stepper) Forget(leaf *NodeInfo) {
	if s.m.IsRunning(leaf) {
		s.m.words[leaf.place] = 0
		leaf.Parent.control.census(s.m).remove()
	}
}

func (s *stepper) Blackboard() *Blackboard { return s.m.Blackboard() }

func (s *stepper) Entry(n *NodeInfo, key string) *board.Entry {
	entry := Tick{s.m, n}.entryNamed(key)
	owner, name := n.scope.resolve(key)
	if _, named := owner.slots[name]; !named && !slices.Contains(s.entries, entry) {
		s.entries, s.numbers = append(s.entries, entry), append(s.numbers, 0)
	}
	return entry
}

func (s *stepper) Enums() map[string]int { return s.m.code.enums }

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
