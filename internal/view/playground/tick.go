package playground

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/view/viewer"
)

// tick plays the tick after q.Tick, or q.Count of them, and drops any later ones. What is
// chosen is added to what that tick had. It returns the last tick that it played.
func (p *playground) tick(q viewer.Request) (any, error) {
	count := max(q.Count, 1)
	if q.Tick < 0 || count > maxTicks || q.Tick > maxTicks-count {
		return nil, fmt.Errorf("the playground plays ticks 1 to %d: to let more time pass, set a longer period", maxTicks)
	}
	s := p.edits.stepAt(p.tickAfter(int(q.Tick)))
	if !p.anyReaches(s.tick - 1) {
		return nil, errors.New("the tree cannot go on: fix its errors, or go back to an earlier tick")
	}
	if err := errors.Join(p.addWrites(&s, q), p.addTiming(&s, q), p.addChoices(&s, q)); err != nil {
		return nil, err
	}
	p.change(p.edits.endingIn(s, int(count)))
	return p.lastTick(), nil
}

// tickAfter returns the tick to play from one that is shown. One that met an error is played again.
func (p *playground) tickAfter(shown int) int {
	if shown > 0 && !p.anyReaches(shown) {
		return shown
	}
	return shown + 1
}

// anyReaches reports whether a tree plays that many ticks without an error.
func (p *playground) anyReaches(ticks int) bool {
	return slices.ContainsFunc(p.trees, func(t *tree) bool { return t.sound >= ticks })
}

func (p *playground) lastTick() (last int64) {
	for _, run := range p.scene.Runs {
		last = max(last, run.Recording.Range().To)
	}
	return last
}

func (p *playground) addWrites(s *step, q viewer.Request) error {
	values, err := parseWrites(q.Write)
	if err != nil {
		return err
	}
	maps.DeleteFunc(s.writes, func(key string, _ write) bool { return slices.Contains(q.Unwrite, key) })
	for key, value := range values {
		s.writes[key], err = p.writeOf(key, value)
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *playground) addTiming(s *step, q viewer.Request) (err error) {
	if q.ToTimer {
		s.wait = p.timerAfter(s.tick - 1)
		if s.wait == 0 {
			return errors.New("no timer is running")
		}
	}
	if q.Period != "" {
		s.period, err = parsePeriod(q.Period)
	}
	return err
}

// addChoices takes the places after the labels, so that a place's choice wins over its label's.
func (p *playground) addChoices(s *step, q viewer.Request) error {
	before := p.edits.upTo(s.tick)
	rows := p.rows()
	for _, label := range rows {
		rows = append(rows, label.places...)
	}
	for _, r := range rows {
		var status bough.Status
		result, chosen := q.Results[r.key]
		if !chosen && q.Outputs[r.key] == nil {
			continue
		}
		if err := status.UnmarshalText([]byte(result)); chosen && err != nil {
			return fmt.Errorf("%s: %w", r.leaves[0].Label(), err)
		}
		if chosen && !r.isPlace {
			s.byLabel[r.key] = status
		}
		for _, l := range r.leaves {
			c := choice{cmp.Or(status, s.choices[l.id].status, before.partOf(l).resultAt(s.tick), bough.Success), map[string]string{}}
			maps.Copy(c.outputs, s.choices[l.id].outputs)
			maps.Copy(c.outputs, q.Outputs[r.key])
			s.choices[l.id] = c
		}
	}
	for _, t := range p.trees {
		keepPast(t, before, s)
	}
	return nil
}

// change plays new edits, and keeps the old ones for undo.
func (p *playground) change(e edits) {
	const most = 1000
	p.earlier = append(p.earlier[max(0, len(p.earlier)-most):], p.edits)
	p.edits = e
	p.replay()
}

func (p *playground) undo(viewer.Request) (any, error) {
	last := len(p.earlier) - 1
	if last < 0 {
		return nil, errors.New("there is nothing to undo")
	}
	p.edits, p.earlier = p.earlier[last], p.earlier[:last]
	p.replay()
	return p.lastTick(), nil
}

func (p *playground) reset(viewer.Request) (any, error) {
	p.change(edits{})
	return p.lastTick(), nil
}
