package explore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
)

// inquiry makes the searches that a question needs, and keeps the best answer.
type inquiry struct {
	Question
	ctx      context.Context
	deadline time.Time
	best     *Outcome
	// moves counts those of all its searches, which stop at patience unless that is zero.
	moves, patience int
}

var errVacuous = errors.New("no run keeps to the assumptions for ever, so a proof would say nothing")

func (in *inquiry) run() (*Outcome, error) {
	for _, root := range in.Roots {
		if err := fault.OfSize(root); err != nil {
			return nil, err
		}
	}
	plain, err := newMachine(in.Question, reading{release: in.releases()[0]})
	if plain != nil && plain.isMirrored() && in.isMirroredInOlderRelease() {
		return in.mirrored(plain, err)
	}
	if err != nil {
		return nil, err
	}
	if !plain.compares {
		in.patience = patience
	}
	err = in.exploreAll(plain)
	if err == nil && in.best.Limit == impatient && !in.best.hasRun() {
		err = in.takeLonger(plain.reading)
	}
	if err != nil {
		return nil, err
	}
	return in.conclude(plain)
}

// exploreAll is given a new machine for the first reading.
func (in *inquiry) exploreAll(m *machine) (err error) {
	for i, r := range m.readings(in.releases()) {
		if i > 0 {
			m, err = newMachine(in.Question, r)
		}
		if err == nil {
			err = in.exploreShapings(m)
		}
		if err != nil || in.isAnswered() {
			break
		}
	}
	return err
}

func (in *inquiry) exploreShapings(m *machine) error {
	closest, err := in.explore(m)
	for r := range m.shapings(closest) {
		if err != nil || in.isAnswered() {
			break
		}
		if len(r.sequential) == 0 {
			continue // it was the first
		}
		m, err = newMachine(in.Question, r)
		if err == nil {
			_, err = in.explore(m)
		}
	}
	return err
}

// takeLonger tries for an error after a clearing, then for a coarse proof, and else makes the exact searches to their end.
func (in *inquiry) takeLonger(first reading) error {
	if err := in.dive(first); err != nil || in.best.hasRun() {
		return err
	}
	in.best, in.patience = in.tryCoarser(), 0
	if in.best != nil {
		return nil
	}
	m, err := newMachine(in.Question, first)
	if err != nil {
		return err
	}
	return in.exploreAll(m)
}

// isAnswered reports whether no further search can give a better answer.
func (in *inquiry) isAnswered() bool {
	o := in.best
	return o.Limit == "time" || o.Limit == impatient || o.Finding && (o.Loop > 0 || len(o.Run) == 1)
}

// explore searches under a reading, and under closer ones until the run that it finds is real. It returns the last.
func (in *inquiry) explore(m *machine) (reading, error) {
	for {
		s := newSearch(in, m)
		if in.best != nil && in.best.Finding {
			s.lastTick, in.patience = len(in.best.Run)-1, 0
		}
		o, err := s.run()
		if err == nil && o.hasRun() {
			err = in.confirm(m, o)
		}
		if err != nil {
			return m.reading, err
		}
		closer, again := m.closerReading(o)
		if !again {
			in.keep(o)
			return m.reading, nil
		}
		m, err = newMachine(in.Question, closer)
		if err != nil {
			return closer, err
		}
	}
}

// confirm takes from an outcome a run that is not real, which only a search with the handover should find.
func (in *inquiry) confirm(m *machine, o *Outcome) error {
	err := in.Confirm(o)
	switch {
	case err == nil:
	case in.ctx.Err() != nil:
		return in.ctx.Err()
	case !m.handover:
		return fmt.Errorf("a replay does not confirm the run that the search found, so there is no verdict: %w", err)
	default:
		o.Finding, o.Err, o.Run, o.Limit = false, nil, nil, Unconfirmed
	}
	return nil
}

// keep joins an outcome to those before it. A finding beats an error, and an error a limit.
func (in *inquiry) keep(o *Outcome) {
	before := in.best
	if before == nil {
		in.best = o
		return
	}
	states := before.States + o.States
	switch {
	case o.Finding, o.hasRun() && !before.hasRun(), o.Limit != "" && before.proved():
		in.best = o
	case o.Limit != "" && !before.hasRun():
		before.Limit, before.Ticks = o.Limit, min(before.Ticks, o.Ticks)
	case o.proved():
		before.vacuous = before.vacuous && o.vacuous
		for i, started := range o.started {
			before.started[i] = before.started[i] || started
		}
	}
	in.best.States = states
}

func (in *inquiry) conclude(plain *machine) (*Outcome, error) {
	o := in.best
	o.Scope = plain.scope()
	switch {
	case o.hasRun():
		o.Limit = ""
	case o.Limit != "":
	case o.vacuous:
		return nil, errVacuous
	case len(in.Roots) > 1:
		return o, plain.checkOverwrites()
	default:
		o.Unreached = unreached(o.Trees[0].Nodes(), o.started)
	}
	return o, nil
}

func unreached(nodes []*bough.NodeInfo, started []bool) (topmost []*bough.NodeInfo) {
	for i := 0; i < len(nodes); i++ {
		if !started[i] {
			topmost, i = append(topmost, nodes[i]), nodes[i].End-1
		}
	}
	return topmost
}
