package explore

import (
	"cmp"
	"slices"
)

// It may take three ticks to meet a cleared entry: a failure writes it, the engine clears it, and a script reads it.
// In a wide tree a breadth-first search does not get that far, and a coarse one cannot show a run. A dive goes straight there.

// dive keeps the error that it finds, if any, within as many moves again as the exact searches had.
func (in *inquiry) dive(r reading) error {
	m, err := newMachine(in.Question, r)
	if err != nil {
		return err
	}
	in.moves = 0
	start := m.save(nil)
	for _, u := range m.sides[0].uses.list {
		// A coarse proof is likely for the others, and comes sooner.
		if u.left == nil || !m.failsIfUnset(u) || m.mayWander(u) {
			continue
		}
		s := newSearch(in, m)
		s.diveFor(u.left, start)
		if s.Err != nil && m.refusal == nil {
			return s.keepDive()
		}
		if s.Limit != "" {
			break
		}
	}
	return nil
}

// diveFor goes depth first through the states in which the leftover is a stage further than before.
func (s *search) diveFor(left *leftover, start []byte) {
	s.states, s.parents = newSet(), []uint32{0}
	s.states.add(start)
	for stack := []int{0}; len(stack) > 0 && s.Err == nil && s.Limit == ""; {
		state, known := stack[0], s.states.len()
		stack = stack[1:]
		s.advance(left, state)
		for next := s.states.len() - 1; next >= known; next-- {
			stack = slices.Insert(stack, 0, next)
		}
	}
}

// advance adds the first such state that is one tick away, and those that differ from it only in the tick's last move.
func (s *search) advance(left *leftover, state int) {
	s.m.load(s.states.at(state))
	stage, known, last := left.writer(), s.states.len(), 0
	s.walker = walker{m: s.m, seen: newSet()}
	s.walker.walk(s.states.at(state), func(from int, end *ending) turn {
		s.Limit = s.exceeded()
		switch {
		case s.Limit != "" || s.states.len() > known && from != last:
			return stop
		case end != nil && end.err != nil:
			s.Err, s.culprit = end.err, state
			return stop
		case left.writer() < stage:
			return prune
		case end != nil && end.goesOn() && left.writer() > stage:
			last = from
			s.arrive(state, from, end.state)
		}
		return follow
	})
}

func (s *search) keepDive() error {
	s.describe()
	if err := cmp.Or(s.in.ctx.Err(), s.retrace()); err != nil {
		return err
	}
	o := new(s.Outcome)
	if err := s.in.confirm(s.m, o); err != nil {
		return err
	}
	s.in.keep(o)
	return nil
}
