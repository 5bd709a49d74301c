package explore

import (
	"context"
	"slices"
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
	moves           int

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
	for s.from(start); s.m.forgotTooSoon && s.Limit == ""; {
		s.from(start)
	}
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	if s.m.forgotTooSoon {
		s.Finding, s.Err = false, nil // the run may be one that cannot happen
	}
	if s.States = s.states.len(); !s.Finding && s.Err == nil {
		return &s.Outcome, nil
	}
	s.walker = walker{}
	return &s.Outcome, s.retrace()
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
		}
		if s.Limit = s.exceeded(); s.Limit != "" {
			return stop
		}
		return follow
	})
}

// exceeded names the part of the budget that has run out, if any.
func (s *search) exceeded() string {
	switch s.moves++; {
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

// walker goes every way through one tick, depth first.
type walker struct {
	m *machine
	// seen holds the mid-tick states that were followed. It may be kept from earlier
	// walks, since all that comes after those states has been visited.
	seen  *set
	stack []int
	buf   []byte
}

// turn says what a walk does after a move.
type turn uint8

const (
	follow turn = iota
	prune
	stop
)

func (w *walker) size() int { return w.seen.size() + 8*cap(w.stack) }

// walk calls visit after each move, with the number in seen of the state before it
// (-1 for start) and, if the move ended the tick, how. It reports false if stopped.
func (w *walker) walk(start []byte, visit func(from int, end *ending) turn) bool {
	w.stack = append(w.stack[:0], -1)
	for len(w.stack) > 0 {
		rest := len(w.stack) - 1
		from, state := w.stack[rest], start
		if w.stack = w.stack[:rest]; from >= 0 {
			state = w.seen.at(from)
		}
		for more := true; more; more = w.m.choices.next() {
			w.m.load(state)
			end := w.m.move()
			switch turn := visit(from, end); {
			case turn == stop:
				w.m.choices.reset()
				return false
			case turn == follow && end == nil:
				if w.buf = w.m.save(w.buf[:0]); w.seen.add(w.buf) {
					w.stack = append(w.stack, w.seen.len()-1)
				}
			}
		}
		slices.Reverse(w.stack[rest:]) // the first choice is followed first
	}
	return true
}
