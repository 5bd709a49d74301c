package explore

import (
	"errors"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore/stepping"
)

// machine is the trees with the world around them. It moves from one choice to the next.
type machine struct {
	World
	reading
	compares bool // it has two trees
	sides    []*side
	judge    judge
	choices  odometer
	names    identities

	// These are part of its state.
	host  host
	clock clock
	kinds kinds
	memo  memo

	// byName holds the uses of the entries with each name, in either tree. Domains go by the name too.
	byName map[string][]*use
	// domains are the given ones and the derived ones.
	domains, derived map[string][]any
	// lacksOnlyDeclarations says that all that is wrong is a domain or a condition that nobody has declared.
	lacksOnlyDeclarations bool
	dropped               dropped
	duties                duties

	// forgotTooSoon says that an answer may have been dropped and asked for again.
	forgotTooSoon bool
	// needsJobs and needsRounds say that two trees may wait differently, or remember different
	// attempts, which this reading cannot tell.
	needsJobs, needsRounds bool
	// refusal is the error of a node that cannot be explored, after which there is no verdict.
	refusal error
	// record, unless nil, takes down the move.
	record *Tick
	end    ending
	reader stepping.Reader
}

// judge watches a tick and says what came of it. What it keeps is part of the state.
type judge interface {
	// saw is told of each step: the stand-in that it began with, if any, and its events.
	saw(s *side, called *leaf, events []bough.Event)
	// acted is told when an action starts, resumes or is halted.
	acted(s *side, l *leaf, kind bough.EventKind, detail int)
	// conclude fills in the ending of the tick, and clears the judge for the next.
	conclude(end *ending)
	save(buf []byte) []byte
	load(in *stepping.Reader)
}

// ending is what came of a tick: nothing if it is void, else a finding, else an error, else the next state.
type ending struct {
	// void says that the tick belies an assumption, or a guess about the future.
	void     bool
	finding  bool
	property int
	err      error
	state    []byte
}

func (e *ending) goesOn() bool { return !e.void && !e.finding && e.err == nil }

// newMachine returns a machine along with an error if the trees compile, and the fault lies elsewhere.
func newMachine(q Question, r reading) (*machine, error) {
	m := &machine{World: q.World, reading: r, compares: len(q.Roots) > 1}
	declared := declarationsIn(q.Roots)
	var faults []error
	for i, root := range q.Roots {
		s, err := newSide(m, i, root, declared)
		m.sides, faults = append(m.sides, s), append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	err := m.checkNames()
	if err != nil && !r.coarse.branches { // a black box hides names
		return nil, err
	}
	if m.compares {
		m.judge, err = newComparer(m), nil
	} else {
		m.judge, err = newVerifier(m, q.Properties)
	}
	if err != nil {
		return nil, err
	}
	return m, m.connect()
}

// move goes from a state until the next choice is due, and returns nil, or to the end of the tick.
func (m *machine) move(from []byte) *ending {
	m.begin(from)
	if m.host.writeNext(m) {
		return nil
	}
	for s := m.nextSide(); ; {
		if needed := s.step(); needed != nil {
			m.begin(from)
			m.host.writeLate(m, needed)
			return nil
		}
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

func (m *machine) begin(from []byte) {
	m.load(from)
	m.duties.clear()
	if m.record != nil {
		m.record = &Tick{Writes: map[string]any{}, Supposed: map[string]bool{}}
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
	m.memo = m.memo[:0]
	for _, s := range m.sides {
		if m.record != nil {
			m.record.Sides[s.index].conclude(s)
		}
		s.progress = progress{at: begun}
	}
	if m.end.goesOn() {
		m.duties.Tick = true
		m.host.endTick()
		m.sides[0].letWorkReturn()
		m.clock.wait(m)
		m.end.state = m.save(m.end.state)
	}
	return &m.end
}

// decide chooses one of n ways to settle a question. Two trees that ask it get the same.
func (m *machine) decide(q question, n int) int {
	if !m.compares || n == 1 {
		return m.choices.choose(n)
	}
	i, found := m.memo.find(q)
	if !found {
		m.memo = slices.Insert(m.memo, i, answer{q, m.choices.choose(n)})
	}
	return m.memo[i].choice
}

func (m *machine) size() int {
	size := m.names.size + m.clock.size
	for _, s := range m.sides {
		size += s.stepper.Size()
	}
	return size
}

func (m *machine) save(buf []byte) []byte {
	m.dropped.blur()
	for _, s := range m.sides {
		buf = s.stepper.Save(buf)
	}
	for _, s := range m.sides {
		buf = s.save(buf)
	}
	buf = m.host.save(buf)
	buf = append(stepping.Append(buf, m.clock.zone), m.kinds.chosen...)
	return m.judge.save(m.memo.save(buf))
}

func (m *machine) load(saved []byte) {
	for _, s := range m.sides {
		saved = s.stepper.Load(saved)
	}
	in := &m.reader
	*in = stepping.Reader{Bytes: saved}
	for _, s := range m.sides {
		s.load(in)
	}
	m.host.load(in)
	m.clock.zone = int(in.Next())
	in.Fill(m.kinds.chosen)
	m.memo.load(in)
	m.judge.load(in)
}
