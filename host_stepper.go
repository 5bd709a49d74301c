package bough

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/explore/stepping"
)

// stepper is a [stepping.Stepper].
type stepper struct {
	m     *Instance
	world stepping.World[NodeInfo]
	from  label // where the next Step goes on, or betweenTicks

	words         []int64 // the instance's, less the attempts if none is kept
	stamps        []variable
	timers        []int32
	ignoresRounds bool

	entries []*board.Entry
	values  []board.Value // every value that was saved, by its number
	known   map[valueKey]uint64
	numbers []uint64 // what each entry held when it was last saved or loaded
	size    int

	steppedActions
}

const betweenTicks label = -1

// Stepper takes over a new instance that has no agent, and its program too.
func (in internals) Stepper(world stepping.World[NodeInfo]) (stepping.Stepper[NodeInfo, Trace, Blackboard], error) {
	m, p := in.m, in.m.code.Program
	Explain()(m)
	in.ChooseWith(func(t Tick, children []int) (int, bool) { return world.Pick(t.n, children), true })
	// The clock stands at its first moment for good.
	m.clock.started, m.clock.fresh = true, true
	s := &stepper{
		m: m, world: world, from: betweenTicks, values: []board.Value{{}}, known: map[valueKey]uint64{},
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
	s.takeOverActions()
	s.words = m.words
	if p.attempts > 0 && len(s.remembered) == 0 {
		s.words = m.words[:p.firstAttemptWord]
	}
	m.code = p.code[stepped]()
	return s, m.broken
}

// Step is [Instance.Tick], in pieces.
func (s *stepper) Step() (next *NodeInfo, trace *Trace) {
	m := s.m
	m.clearTrail()
	if s.from == betweenTicks {
		s.from = m.code.entry
		if !m.isSettled() {
			m.outside.tree.advance(m, true)
		}
	}
	var status Status
	if len(m.faults) == 0 {
		status = m.code.run(m, s.from)
	}
	if status == paused {
		trace = m.readTrail()
		s.from, trace.Status, trace.Err = m.pausedAt, 0, nil
		return m.pausedFor, trace
	}
	status, err := s.endTick(status)
	trace = m.readTrail()
	trace.Status, trace.Err = status, err
	return nil, trace
}

func (s *stepper) endTick(status Status) (_ Status, err error) {
	m := s.m
	if status == 0 {
		err = m.takeFaults()
	}
	if m.outside != nil && !m.outside.isIdle() {
		s.concluding = true
		status, err = m.conclude(status, err, false)
		s.concluding = false
	}
	s.from, m.rounds = betweenTicks, 0
	s.ageAttempts()
	return status, err
}

func (s *stepper) Timers() int { return len(s.timers) }

// The clock's first moment is 1, so a timer's word is one more than its time left.
const expiredWord = 1

func (s *stepper) Advance(d time.Duration) {
	for _, word := range s.timers {
		if deadline := &s.m.words[word]; *deadline != 0 {
			*deadline = max(*deadline-int64(d), expiredWord)
		}
	}
}

func (s *stepper) Timer(i int) (left time.Duration, pending bool) {
	deadline := s.m.words[s.timers[i]]
	if deadline == never {
		return 0, true
	}
	return time.Duration(deadline - expiredWord), deadline > expiredWord
}

func (s *stepper) Decide(i int, expires bool) {
	s.m.words[s.timers[i]] = never
	if expires {
		s.m.words[s.timers[i]] = expiredWord
	}
}

func (s *stepper) IgnoreRounds() { s.ignoresRounds = true }

func (s *stepper) IsRunning(n *NodeInfo) bool { return s.m.IsRunning(n) }

func (s *stepper) RunsAlone() *NodeInfo {
	mark := s.m.words[s.m.code.nodes[0].place]
	if mark == 0 || len(s.m.code.marked(mark).Children) > 0 {
		return nil
	}
	return s.m.code.marked(mark)
}

func (s *stepper) Forget(leaf *NodeInfo) {
	if !s.m.IsRunning(leaf) {
		return
	}
	s.m.words[leaf.place] = 0
	if leaf.Parent != nil && leaf.Parent.control != nil {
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
	if s.ignoresRounds {
		m.rounds = 0
	}
	buf = s.saveWork(stepping.Append(buf, int(s.from-betweenTicks), int(m.rounds)))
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
	for i, word := range s.words {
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
	s.from, m.rounds = label(in.Next())+betweenTicks, uint16(in.Next())
	s.loadWork(&in)
	for i, entry := range s.entries {
		s.numbers[i] = in.Next()
		if value := s.values[s.numbers[i]]; value != entry.Load() {
			entry.Reset(value)
		}
	}
	clear(s.words)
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
