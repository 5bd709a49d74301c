package explore

import (
	"errors"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore/stepping"
	"github.com/bough/bough/internal/load/fault"
)

// machine is the trees with the world around them. It moves from one choice to the next.
type machine struct {
	World
	sides   []*side
	inputs  []input
	judge   judge
	choices odometer
	names   identities

	written int // how many inputs the host has dealt with in this tick
	memo    memo

	// loose lets timers expire at any tick, which allows more runs and makes far fewer states.
	loose bool
	// forgotTooSoon says that an answer may have been dropped and asked for again.
	forgotTooSoon bool
	// refusal is the error of a node that cannot be explored, after which there is no verdict.
	refusal error
	// record, unless nil, takes down the move.
	record *Tick
	end    ending
}

// judge watches a tick and says what came of it. What it keeps is part of the state.
type judge interface {
	// saw is told of the events of each step.
	saw(events []bough.Event)
	// acted is told when an action starts, resumes or is halted.
	acted(s *side, l *leaf, kind bough.EventKind)
	// conclude fills in the ending of the tick, and clears the judge for the next.
	conclude(end *ending)
	// restart clears what the judge has gathered over the whole search.
	restart()
	save(buf []byte) []byte
	load(saved []byte)
}

// ending is what came of a tick: a finding, else an error, else the next state.
type ending struct {
	finding  bool
	property int
	err      error
	state    []byte
}

func newMachine(world World, roots ...*bough.Node) (*machine, error) {
	m := &machine{World: world}
	for _, root := range roots {
		if err := fault.OfSize(root); err != nil {
			return nil, err
		}
	}
	conditions := declaredConditions(roots)
	var faults []error
	for i, root := range roots {
		s, err := newSide(m, i, root, conditions)
		m.sides, faults = append(m.sides, s), append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return m, m.checkNames()
}

// move goes on until the next choice is due, and returns nil, or to the end of the tick.
func (m *machine) move() *ending {
	if m.record != nil {
		m.record = &Tick{Supposed: map[string]bool{}}
	}
	if m.written < len(m.inputs) {
		m.inputs[m.written].write(m)
		m.written++
		return nil
	}
	for s := m.nextSide(); ; {
		s.step()
		s = m.nextSide()
		if s == nil {
			return m.endTick()
		}
		if !s.decided() {
			m.memo.tidy(m.sides)
			return nil
		}
	}
}

// nextSide returns the tree to step, or nil when the tick is over. Two trees keep as
// close together as they can, so that few answers need be kept for the one behind.
func (m *machine) nextSide() *side {
	a, b := m.sides[0], m.sides[len(m.sides)-1]
	switch {
	case a.at == ended && b.at == ended:
		return nil
	case a == b || b.at == ended:
		return a
	case a.at == ended || b.calls < a.calls:
		return b
	case a.calls < b.calls || a.decided():
		return a
	case b.decided() || a.atAction() && !b.atAction():
		return b
	case !a.atAction() && !b.atAction() && b.mayAsk(a.leaves[a.at].class) && !a.mayAsk(b.leaves[b.at].class):
		return b
	}
	return a
}

func (m *machine) endTick() *ending {
	m.end = ending{state: m.end.state[:0]}
	m.judge.conclude(&m.end)
	m.written, m.memo = 0, m.memo[:0]
	for _, s := range m.sides {
		if m.record != nil {
			m.record.Sides[s.index].conclude(s)
		}
		s.progress = progress{at: begun}
		s.stepper.Advance(m.Period)
		if m.loose {
			s.stepper.LoosenTimers(func() bool { return m.choices.choose(2) == 1 })
		}
	}
	m.end.state = m.save(m.end.state)
	return &m.end
}

// decide chooses one of n ways to settle a question, the same for all who ask it.
func (m *machine) decide(q question, n int) int {
	i, found := m.memo.find(q)
	if !found {
		m.memo = slices.Insert(m.memo, i, answer{q, m.choices.choose(n)})
	}
	return m.memo[i].choice
}

// pick chooses a child where chance would. Two trees get the same draws, in which
// children go by their labels so that their order does not matter.
func (s *side) pick(n *bough.NodeInfo, children []int) int {
	label := func(child int) string {
		if child < 0 {
			return ""
		}
		return n.Children[child].Label()
	}
	slices.SortStableFunc(children, func(a, b int) int { return strings.Compare(label(a), label(b)) })
	var child int
	if m := s.m; len(m.sides) == 1 {
		child = children[m.choices.choose(len(children))]
	} else {
		child = children[m.decide(question{calls: s.calls, class: draws, values: len(children), part: s.draws}, len(children))]
		s.draws++
	}
	if s.m.record != nil {
		played := &s.m.record.Sides[s.index]
		played.Picks = append(played.Picks, Pick{n, child})
	}
	return child
}

func (m *machine) size() int {
	size := m.names.size
	for _, s := range m.sides {
		size += s.stepper.Size()
	}
	return size
}

func (m *machine) save(buf []byte) []byte {
	for _, s := range m.sides {
		buf = s.stepper.Save(buf)
	}
	for _, s := range m.sides {
		buf = s.save(buf)
	}
	return m.judge.save(m.memo.save(stepping.Append(buf, m.written)))
}

func (m *machine) load(saved []byte) {
	for _, s := range m.sides {
		saved = s.stepper.Load(saved)
	}
	in := stepping.Reader{Bytes: saved}
	for _, s := range m.sides {
		s.load(&in)
	}
	m.written = int(in.Next())
	m.memo.load(&in)
	m.judge.load(in.Rest())
}
