package explore

import (
	"cmp"
	"context"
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
	ctx    context.Context
	m      *machine
	budget Budget

	began, reported time.Time
	moves, lastMove int

	states  *set     // in the order found, which is the queue too
	parents []uint32 // the state that each came from
	walker  walker
	Outcome
	// culprit is the state whose next tick has the finding or the error.
	culprit int
}

func newSearch(ctx context.Context, m *machine, budget Budget) *search {
	return &search{ctx: ctx, m: m, budget: budget, began: time.Now(), reported: time.Now()}
}

func (s *search) run() (*Outcome, error) {
	start := s.m.save(nil)
	if len(s.m.sides) > 1 || !s.m.sides[0].stepper.HasTimers() || !s.shortcut(start) {
		s.settle(start)
	}
	if err := cmp.Or(s.ctx.Err(), s.m.refusal); err != nil {
		return nil, err
	}
	if s.m.forgotTooSoon {
		s.Finding, s.Err = false, nil // the run may be one that cannot happen
	}
	s.States = s.states.len()
	if !s.Finding && s.Err == nil {
		return &s.Outcome, nil
	}
	s.walker = walker{}
	return &s.Outcome, s.retrace()
}

// patience is how many moves an exact search gets before a loose one is tried.
var patience = 300_000

// shortcut is for a tree with timers, whose times left multiply its states. If an exact
// search is not soon done it tries a loose one, which has every real run among its
// own: its proof stands, and nothing else that it finds. It reports whether it has the answer.
func (s *search) shortcut(start []byte) bool {
	whole := s.budget
	defer func() { s.budget, s.lastMove, s.m.loose = whole, 0, false }()
	s.lastMove = patience
	s.settle(start)
	if s.Limit != impatient || s.Err != nil {
		return s.Limit != impatient
	}
	s.lastMove, s.m.loose, s.budget.Time = 0, true, whole.Time/2
	s.settle(start)
	s.m.refusal = nil // it may lie on no real run
	s.Loose = s.proved()
	return s.Loose
}

const impatient = "patience"

// settle searches until it has an answer that rests on no forgotten one, or runs out of budget.
func (s *search) settle(start []byte) {
	for s.from(start); s.m.forgotTooSoon && s.Limit == ""; {
		s.from(start)
	}
}

// from searches until it has an answer, or has learnt that it must keep more of the conditions' answers.
func (s *search) from(start []byte) {
	s.states, s.parents, s.Outcome = newSet(), []uint32{0}, Outcome{}
	s.walker = walker{m: s.m, seen: newSet()}
	s.m.forgotTooSoon = false
	s.m.judge.restart()
	s.states.add(start)
	for next := 0; next < s.states.len() && !s.m.forgotTooSoon; s.Ticks++ {
		for end := s.states.len(); next < end; next++ {
			if !s.expand(next) {
				return
			}
		}
	}
}

// expand adds the states that are one tick after a state. It reports whether to go on.
func (s *search) expand(state int) bool {
	if s.walker.seen.size() > min(cacheSize, s.budget.Memory/4) {
		s.walker.seen = newSet()
	}
	return s.walker.walk(s.states.at(state), func(_ int, end *ending) turn {
		switch {
		case s.m.refusal != nil:
			s.Limit = "refusal"
			return stop
		case end == nil:
		case end.finding:
			s.Finding, s.Property, s.Err, s.culprit = true, end.property, nil, state
			return stop
		case end.err == nil:
			if s.states.add(end.state) {
				s.parents = append(s.parents, uint32(state))
			}
		case s.Err == nil:
			// The search goes on, since a finding would be the better answer.
			s.Err, s.culprit = end.err, state
			if s.m.loose {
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

// exceeded names the part of the budget that has run out, if any.
func (s *search) exceeded() string {
	s.moves++
	switch {
	case s.moves == s.lastMove:
		return impatient
	case s.states.len() > s.budget.States:
		return "states"
	case s.states.size()+4*cap(s.parents)+s.walker.size()+s.m.size() > s.budget.Memory:
		return "memory"
	case s.moves%movesPerLook != 0:
		return ""
	}
	now := time.Now()
	if s.budget.Progress != nil && now.Sub(s.reported) >= progressEvery {
		s.reported = now
		s.budget.Progress(s.states.len(), s.Ticks)
	}
	if now.Sub(s.began) > s.budget.Time || s.ctx.Err() != nil {
		return "time"
	}
	return ""
}
