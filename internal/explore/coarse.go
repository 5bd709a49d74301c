package explore

import (
	"slices"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

// When an exact search of one tree is not soon done, coarser ones are tried. Each has every real
// run among its own, and far fewer states. So its proof stands, and nothing else that it finds.

// patience is how many moves the exact searches get first.
var patience = 300_000

// impatient is the Limit of a search that has used them up.
const impatient = "patience"

// coarseness says what a search lets go of.
type coarseness struct {
	// timers may expire at any tick.
	timers bool
	// entries that leaves or the host write may have another value each time that they are read.
	entries bool
	// branches that no property looks into, and that cannot meet an error, may return anything.
	branches bool
	// scripts that cannot fail, and use only entries that wander, may be in such a branch.
	scripts bool
	// jobs are not followed one by one: see [side.waitOrCall].
	jobs bool
}

var coarsenesses = []coarseness{
	{timers: true, entries: true, branches: true, scripts: true},
	{timers: true, entries: true, branches: true},
	{timers: true},
}

// tryCoarser returns a proof, or nil.
func (in *inquiry) tryCoarser() *Outcome {
	for _, coarse := range coarsenesses {
		try := inquiry{Question: in.Question, ctx: in.ctx, deadline: time.Now().Add(time.Until(in.deadline) / 3)}
		if try.proves(coarse) {
			try.best.Coarse = true
			return try.best
		}
	}
	return nil
}

func (in *inquiry) proves(coarse coarseness) bool {
	for _, release := range in.releases() {
		r, question := reading{release: release}, in.Question
		m, err := newMachine(question, r)
		if err != nil || !m.gainsBy(coarse) {
			return false
		}
		if coarse.branches {
			question.Roots = []*bough.Node{m.withBlackBoxes(coarse.scripts)}
		}
		r.coarse, r.inherited = coarse, m.derived
		m, err = newMachine(question, r)
		if err != nil || !in.provesUnder(m) {
			return false
		}
		r.handover, r.jobs = m.whatMatters()
		if r.jobs && m.sides[0].onlyActionsSeeWaiting() {
			r.jobs, r.coarse.jobs = false, true
		}
		if !r.handover {
			continue
		}
		for shaped := range m.shapings(r) {
			m, err = newMachine(question, shaped)
			if err != nil || !in.provesUnder(m) {
				return false
			}
		}
	}
	return true
}

// gainsBy is false if a coarse search would be the exact one over again.
func (m *machine) gainsBy(coarse coarseness) bool {
	_, waits := m.whatMatters()
	return coarse.entries || m.sides[0].stepper.Timers() > 0 || waits && m.sides[0].onlyActionsSeeWaiting()
}

func (in *inquiry) provesUnder(m *machine) bool {
	s := newSearch(in, m)
	s.explore()
	if !s.proved() || m.refusal != nil {
		return false
	}
	in.keep(new(s.Outcome))
	return true
}

// letEntriesWander makes late inputs of the entries that leaves or the host write, unless a
// property reads them or they may hold a value that their domain has no like of.
func (m *machine) letEntriesWander() {
	s := m.sides[0]
	for _, u := range s.uses.list {
		if !m.wanders(u) {
			continue
		}
		in := &input{key: u.name, domain: m.domains[u.name], entries: []*board.Entry{s.stepper.Entry(u.at, u.key)}, wanders: true}
		in.alwaysWritten = slices.Contains(in.domain, nil)
		in.byHost = u.isTheHosts()
		m.host.addLate(in)
		for _, n := range u.users {
			s.leaves[n.Index].touches = append(s.leaves[n.Index].touches, in)
		}
	}
}

func (m *machine) wanders(u *use) bool { return m.coarse.entries && m.mayWander(u) }

// failsIfUnset reports whether every read of an entry with no value is an error.
func (m *machine) failsIfUnset(u *use) bool { return u.read && !u.atPort && !m.isOptional(u.name) }

// appendLeast clears such an entry if the engine may, and sets it only if the leaf must. Since its value
// wanders, a run that sets it more often is the same as this one until this one meets an error, and then there is no proof.
func (out *output) appendLeast(writes []write, status bough.Status) []write {
	switch {
	case len(out.with(status)) > 0:
		return append(writes, write{out, nil, byClearing})
	case status == bough.Success && out.isOwed():
		return append(writes, write{out, out.domain[0], byAnyOther})
	}
	return writes
}

// isTheHosts is for an entry that has a domain.
func (u *use) isTheHosts() bool { return u.subtree == nil && u.output == nil }

func (m *machine) mayWander(u *use) bool {
	_, hasLiteral := u.literal()
	return len(m.domains[u.name]) > 0 && u.read && !u.judged && !hasLiteral && !m.mayKeepItsValue(u.name, []*use{u})
}
