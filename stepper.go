package bough

import (
	"errors"
	"slices"
	"time"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/explore/stepping"
)

func init() { stepping.New = newStepper }

// stepper is a [stepping.Stepper].
type stepper struct {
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

// ErrUnexplorable is in the error of a node that the verifier cannot follow faithfully.
var ErrUnexplorable = errors.New("cannot be explored")

func newStepper(p *Program, pick func(*node, []int) int) (stepping.Stepper[NodeInfo, Trace, Blackboard], error) {
	m := p.newInstance(nil, []Option{Explain()})
	m.code = p.code[stepped]()
	// The clock stands at its first moment for good: Advance moves the timers instead.
	m.clock.started, m.clock.fresh = true, true
	m.stepper = &stepper{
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

func (s *stepper) choose(n *node, children []int) int {
	if len(children) == 1 {
		return children[0]
	}
	return s.pick(n, children)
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
			if *deadline = never - 1; expires() {
				*deadline = 1
			}
		}
	}
}

func (s *stepper) IsRunning(n *NodeInfo) bool { return s.m.IsRunning(n) }

func (s *stepper) CanForget(leaf *NodeInfo) bool {
	if leaf.Parent == nil || leaf.Parent.control == nil || leaf.guards != nil {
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
