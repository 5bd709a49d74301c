package explore

import (
	"cmp"
	"time"
)

const (
	// cacheSize bounds the mid-tick states that are kept from one tick's walk for the next.
	cacheSize     = 64 << 20
	movesPerLook  = 256 // between looks at the clock
	progressEvery = 200 * time.Millisecond
)

// search is the breadth-first search over the states between ticks.
type search struct {
	in *inquiry
	m  *machine
	// verifier is the machine's judge, or nil if it compares trees.
	verifier *verifier
	likeIdle []bool

	reported time.Time
	// lastTick, unless zero, is the length of the longest run that is of any use.
	lastTick int

	states  *set     // in the order found, which is the queue too
	parents []uint32 // the state that each came from
	walker  walker
	graph   *graph // nil unless endless runs matter
	Outcome
	// culprit is the state whose next tick has the finding or the error, or where a loop begins.
	culprit int
}

func newSearch(in *inquiry, m *machine) *search {
	s := &search{in: in, m: m, reported: time.Now()}
	if v, ok := m.judge.(*verifier); ok {
		v.forgetUnwatched()
		s.verifier, s.likeIdle = v, v.likeIdle()
	}
	return s
}

// run explores, and retraces the run that it finds.
func (s *search) run() (*Outcome, error) {
	s.explore()
	err := cmp.Or(s.in.ctx.Err(), s.m.refusal)
	if err == nil && s.hasRun() {
		err = s.retrace()
	}
	return new(s.Outcome), err
}

// explore searches until it has an answer that rests on no forgotten one, or runs out of budget.
func (s *search) explore() {
	start := s.m.save(nil)
	s.from(start)
	for s.m.forgotTooSoon && s.Limit == "" {
		s.from(start)
	}
	if s.m.forgotTooSoon {
		s.Finding, s.Err = false, nil // the run may be one that cannot happen
	}
	if s.graph != nil && !s.Finding && s.lastTick == 0 && s.in.ctx.Err() == nil {
		s.lookForLoop()
	}
	s.describe()
}

// describe fills in what the outcome says of the search itself.
func (s *search) describe() {
	m := s.m
	s.States, s.sides, s.Release = s.states.len(), m.sides, m.release
	for _, side := range m.sides {
		s.Trees = append(s.Trees, side.program)
	}
	if s.verifier != nil {
		s.started = s.verifier.started
	}
}

// from searches until it has an answer, or has learnt that it must keep more of the conditions' answers.
func (s *search) from(start []byte) {
	s.states, s.parents, s.Outcome = newSet(), []uint32{0}, Outcome{}
	s.walker = walker{m: s.m, seen: newSet()}
	s.m.forgotTooSoon = false
	if s.verifier != nil {
		clear(s.verifier.started)
	}
	if s.m.duties.kept {
		s.graph = &graph{labels: newSet()}
	}
	s.states.add(start)
	for next := 0; next < s.states.len() && !s.m.forgotTooSoon; s.Ticks++ {
		if s.lastTick > 0 && s.Ticks == s.lastTick {
			return
		}
		for end := s.states.len(); next < end; next++ {
			if !s.isLikeIdle(next, end) && !s.expand(next) {
				return
			}
		}
	}
}

// isLikeIdle reports whether all that may follow a state may follow one of the first few too.
func (s *search) isLikeIdle(state, few int) bool {
	if s.verifier == nil {
		return false
	}
	s.m.load(s.states.at(state))
	running := s.verifier.stepper.RunsAlone()
	if running == nil || !s.likeIdle[running.Index] {
		return false
	}
	s.verifier.stepper.Forget(running)
	s.walker.buf = s.m.save(s.walker.buf[:0])
	idle, found := s.states.find(s.walker.buf)
	return found && idle < few
}

// expand adds the states that are one tick after a state. It reports whether to go on.
func (s *search) expand(state int) bool {
	if s.graph != nil {
		s.walker.linked = func(from, to int) { s.link(nodeOf(state, from), nodeOf(state, to)) }
	} else if s.walker.seen.size() > min(cacheSize, s.in.Memory/4) {
		s.walker.seen = newSet()
	}
	return s.walker.walk(s.states.at(state), func(from int, end *ending) turn {
		switch {
		case s.m.refusal != nil || s.m.needsJobs || s.m.needsRounds:
			s.Limit = "refusal"
			return stop
		case end == nil || end.void:
		case end.finding:
			s.Finding, s.Property, s.Err, s.culprit = true, end.property, nil, state
			return stop
		case end.err == nil:
			s.arrive(state, from, end.state)
		case s.Err == nil:
			// The search goes on, since a finding would be the better answer.
			s.Err, s.culprit = end.err, state
			if s.m.coarse != (coarseness{}) {
				return stop
			}
		}
		s.Limit = s.exceeded()
		if s.Limit != "" {
			return stop
		}
		return follow
	})
}

func (s *search) arrive(state, from int, next []byte) {
	number, added := s.states.add(next)
	if added {
		s.parents = append(s.parents, uint32(state))
	}
	if s.graph != nil {
		s.link(nodeOf(state, from), nodeOf(number, -1))
	}
}

// exceeded names the part of the budget that has run out, if any.
func (s *search) exceeded() string {
	s.in.moves++
	switch {
	case s.in.patience > 0 && s.in.moves >= s.in.patience:
		return impatient
	case s.states.len() > s.in.States:
		return "states"
	case s.states.size()+4*cap(s.parents)+s.walker.size()+s.m.size()+s.graph.size() > s.in.Memory:
		return "memory"
	case s.in.moves%movesPerLook != 0:
		return ""
	}
	now := time.Now()
	if s.in.Progress != nil && now.Sub(s.reported) >= progressEvery {
		s.reported = now
		s.in.Progress(s.states.len(), s.Ticks)
	}
	if now.After(s.in.deadline) || s.in.ctx.Err() != nil {
		return "time"
	}
	return ""
}
