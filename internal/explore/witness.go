package explore

import (
	"bytes"
	"errors"
	"maps"
	"slices"

	"github.com/bough/bough/internal/load"
)

var errRetrace = errors.New("the search could not retrace its own run, which is a bug in bough")

// retrace finds again the choices that lead to the culprit, and through its tick or its loop.
// The search keeps only states, which is what lets it be large.
func (s *search) retrace() error {
	s.m.record = &Tick{}
	last := s.retraceEnd()
	if last == nil {
		return errRetrace
	}
	for state := s.culprit; state != 0; state = int(s.parents[state]) {
		next := s.states.at(state)
		tick := s.m.findBestTick(s.states.at(int(s.parents[state])), func(end *ending) bool {
			return end.goesOn() && bytes.Equal(end.state, next)
		})
		if tick == nil {
			return errRetrace
		}
		s.Run = append(s.Run, *tick)
	}
	slices.Reverse(s.Run)
	if s.hasLoop() {
		s.Loop = len(s.Run) + 1
	}
	if v := s.verifier; v != nil && len(v.timeline.past) == 0 && !s.m.duties.kept {
		for i := range s.Run {
			s.Run[i].Supposed = nil // only the last tick is judged by them
		}
	}
	s.Run = append(s.Run, last...)
	s.settleKinds()
	return nil
}

func (s *search) hasLoop() bool { return s.graph != nil && s.graph.loop != nil }

func (s *search) retraceEnd() []Tick {
	if s.hasLoop() {
		return s.retraceLoop()
	}
	s.walker, s.graph = walker{}, nil
	tick := s.m.findBestTick(s.states.at(s.culprit), func(end *ending) bool {
		if s.Finding {
			return end.finding && end.property == s.Property
		}
		return end.err != nil
	})
	if tick == nil {
		return nil
	}
	if !s.Finding {
		s.Err = s.m.end.err
	}
	return []Tick{*tick}
}

// settleKinds gives the run's leaves their kinds, and leaves in it the calls that those kinds have.
func (s *search) settleKinds() {
	kinds := kindsIn(s.Run)
	s.Kinds, s.doubted = map[string]string{}, slices.Sorted(maps.Keys(kinds))
	for id, kind := range kinds {
		if kind != load.ActionKinds[0] {
			s.Kinds[id] = kind.Name
		}
	}
	if s.m.handover && len(s.Kinds) == 0 && len(s.m.kinds.ids) > 0 {
		s.Kinds[s.m.kinds.ids[0]] = load.ActionKinds[0].Name // one kind gives a scenario its handover
	}
	for id := range s.m.sequential {
		s.Kinds[id] = load.SequentialKind
	}
	for _, side := range s.m.sides {
		for _, l := range side.leaves {
			if l.takenForCondition {
				s.Kinds[l.node.Label()] = load.ConditionKind
			}
		}
		for i := range s.Run {
			played := &s.Run[i].Sides[side.index]
			played.Calls = scripted(played.Calls, kinds)
		}
	}
}

// findBestTick prefers, for two trees, a tick that one script can play in both.
func (m *machine) findBestTick(start []byte, goal func(*ending) bool) *Tick {
	if m.compares {
		if tick := m.findTick(start, goal, true); tick != nil {
			return tick
		}
	}
	return m.findTick(start, goal, false)
}

// trail is the moves that led to a state within a tick, from the last back.
type trail struct {
	move   *Tick
	before *trail
	// unmatched holds each tree's calls that the other has yet to make.
	unmatched [2][]Call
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
		last = &trail{move: m.record, before: trails[from]}
		disagrees := agreeable && !last.match()
		switch {
		case agreeable && w.seen.len() > agreeableStates:
			return stop
		case disagrees:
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

// match pairs the calls of the last move with the other tree's. It reports whether the leaves told both the same.
func (t *trail) match() bool {
	if t.before != nil {
		t.unmatched = t.before.unmatched
	}
	for side, played := range t.move.Sides {
		for _, call := range played.Calls {
			others := t.unmatched[1-side]
			i := slices.IndexFunc(others, func(other Call) bool { return other.Node.Label() == call.Node.Label() })
			switch {
			case call.isIdleHook():
			case i < 0:
				t.unmatched[side] = append(slices.Clip(t.unmatched[side]), call)
			case Agree(others[i:i+1], []Call{call}):
				t.unmatched[1-side] = slices.Concat(others[:i], others[i+1:])
			default:
				return false
			}
		}
	}
	return true
}

func (t *trail) join() *Tick {
	var moves []*Tick
	for ; t != nil; t = t.before {
		moves = append(moves, t.move)
	}
	whole := &Tick{Writes: map[string]any{}, Supposed: moves[0].Supposed, sightings: moves[0].sightings}
	for _, move := range slices.Backward(moves) {
		maps.Copy(whole.Writes, move.Writes)
		whole.claims = append(whole.claims, move.claims...)
		for i, part := range move.Sides {
			p := whole.Sides[i]
			whole.Sides[i] = Played{append(p.Calls, part.Calls...), append(p.Picks, part.Picks...), append(p.acts, part.acts...), append(p.Events, part.Events...), part.Status, part.Blackboard}
		}
	}
	return whole
}
