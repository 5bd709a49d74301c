package explore

import (
	"bytes"
	"errors"
	"maps"
	"slices"
)

// retrace finds again the choices that lead to the culprit and through its tick. The
// search keeps only the states between ticks, which is what lets it be large.
func (s *search) retrace() error {
	s.m.record = &Tick{}
	goal := func(end *ending) bool {
		if s.Finding {
			return end.finding && end.property == s.Property
		}
		return end.err != nil
	}
	for state := s.culprit; ; state = int(s.parents[state]) {
		var tick *Tick
		if len(s.m.sides) > 1 {
			tick = s.m.findTick(s.states.at(state), goal, true)
		}
		if tick == nil {
			tick = s.m.findTick(s.states.at(state), goal, false)
		}
		if tick == nil {
			return errors.New("the search could not retrace its own run, which is a bug in bough")
		}
		if len(s.Run) == 0 && !s.Finding {
			s.Err = s.m.end.err
		}
		s.Run = append(s.Run, *tick)
		if state == 0 {
			slices.Reverse(s.Run)
			return nil
		}
		next := s.states.at(state)
		goal = func(end *ending) bool { return !end.finding && end.err == nil && bytes.Equal(end.state, next) }
	}
}

// trail is the moves that led to a state within a tick, from the last back.
type trail struct {
	move   *Tick
	before *trail
}

// agreeableStates bounds the look for a tick that one script can play in both trees.
const agreeableStates = 100_000

// findTick returns a way from a state to an ending that meets the goal, or nil.
func (m *machine) findTick(start []byte, goal func(*ending) bool, agreeable bool) (found *Tick) {
	w, trails := walker{m: m, seen: newSet()}, map[int]*trail{}
	var last *trail // it belongs to the next state that is added, if one is
	w.walk(start, func(from int, end *ending) turn {
		if len(trails) < w.seen.len() {
			trails[len(trails)] = last
		}
		last = &trail{m.record, trails[from]}
		switch {
		case agreeable && w.seen.len() > agreeableStates:
			return stop
		case agreeable && !last.agrees():
			return prune
		case end != nil && goal(end):
			found = last.join()
			return stop
		}
		return follow
	})
	if m.forgotTooSoon {
		m.forgotTooSoon = false
		return m.findTick(start, goal, agreeable)
	}
	return found
}

// agrees reports whether the leaves of the last move have told both trees the same.
func (t *trail) agrees() bool {
	for _, call := range slices.Concat(t.move.Sides[0].Calls, t.move.Sides[1].Calls) {
		if label := call.Node.Label(); !Agree(t.calls(0, label), t.calls(1, label)) {
			return false
		}
	}
	return true
}

func (t *trail) calls(side int, label string) (calls []Call) {
	for ; t != nil; t = t.before {
		for _, call := range slices.Backward(t.move.Sides[side].Calls) {
			if call.Node.Label() == label {
				calls = append(calls, call)
			}
		}
	}
	slices.Reverse(calls)
	return calls
}

func (t *trail) join() *Tick {
	var moves []*Tick
	for ; t != nil; t = t.before {
		moves = append(moves, t.move)
	}
	whole := &Tick{Writes: map[string]any{}, Supposed: moves[0].Supposed}
	for _, move := range slices.Backward(moves) {
		maps.Copy(whole.Writes, move.Writes)
		for i, part := range move.Sides {
			p := whole.Sides[i]
			whole.Sides[i] = Played{append(p.Calls, part.Calls...), append(p.Picks, part.Picks...), append(p.acts, part.acts...), append(p.Events, part.Events...), part.Status, part.Blackboard}
		}
	}
	return whole
}
