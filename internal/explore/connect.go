package explore

import (
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load/fault"
)

// connect settles who writes each entry, once the judge has said what it reads.
func (m *machine) connect() error {
	names, atRoot := map[string]bool{}, map[string]bool{}
	m.byName = map[string][]*use{}
	for _, s := range m.sides {
		s.findWhatMatters()
		for _, use := range s.uses.list {
			names[use.name], m.byName[use.name] = true, append(m.byName[use.name], use)
			if use.subtree == nil {
				atRoot[use.name] = true
			}
		}
	}
	lacking := m.deriveDomains()
	for _, s := range m.sides {
		lacking = append(lacking, s.undeclaredGuards()...)
	}
	m.numberActions()
	for _, s := range m.sides {
		s.findLeftovers()
		s.identify()
		m.dropped.addFrom(s)
	}
	for _, s := range m.sides {
		s.horizon = newHorizon(s.leaves, len(m.names.numbers)+1)
	}
	m.shortenRows()
	given := slices.Sorted(maps.Keys(m.Blackboard))
	var faults bough.Errors
	if !m.coarse.branches {
		faults = slices.Concat(unknown("entry", slices.Sorted(maps.Keys(m.Domains)), names), unknown("root entry", given, atRoot))
	}
	for _, key := range slices.Sorted(maps.Keys(m.domains)) {
		if atRoot[key] {
			faults = append(faults, m.letHostWrite(key)...)
		}
	}
	m.letEntriesWander()
	for _, key := range given {
		faults = append(faults, m.try(key, m.Blackboard[key])...)
	}
	m.lacksOnlyDeclarations = len(faults) == 0
	return fault.ByLine(append(lacking, faults...))
}

// letHostWrite makes an input of a root entry, unless its domain is empty or a leaf has an output to it.
func (m *machine) letHostWrite(key string) bough.Errors {
	var uses []*use
	for _, s := range m.sides {
		uses = append(uses, s.uses.of(entry{name: key}))
	}
	if len(m.domains[key]) == 0 || m.wanders(uses[0]) || slices.ContainsFunc(uses, func(u *use) bool { return u.output != nil }) {
		return nil
	}
	in := &input{key: key, domain: m.domains[key], entries: m.rootEntries(key), byHost: true, optional: m.isOptional(key)}
	faults := m.try(key, append(slices.Clone(in.domain), nil)...)
	if m.mayKeepItsValue(key, uses) {
		for _, u := range uses {
			in.lefts = append(in.lefts, u.left)
		}
		m.host.early = append(m.host.early, in)
		return faults
	}
	m.host.addLate(in)
	for i, use := range uses {
		for _, n := range slices.Concat(use.users, use.standIns) {
			l := &m.sides[i].leaves[n.Index]
			l.touches = append(l.touches, in)
		}
		if use.judged {
			m.host.judged = append(m.host.judged, in)
		}
	}
	return faults
}

// isOptional reports whether a script asks if an entry is set, so that its writers may well leave it unset.
func (m *machine) isOptional(name string) bool {
	return slices.ContainsFunc(m.byName[name], func(u *use) bool { return u.tested })
}

// mayKeepItsValue reports whether the host's leaving an entry alone can differ from its writing any value.
func (m *machine) mayKeepItsValue(key string, uses []*use) bool {
	_, given := m.Blackboard[key]
	_, derived := m.derived[key]
	anywhere := slices.ContainsFunc(m.sides, func(s *side) bool { return s.writesAnywhere })
	mayStayUnset := m.isOptional(key) && !slices.Contains(m.domains[key], nil)
	return given || anywhere || mayStayUnset || slices.ContainsFunc(uses, func(u *use) bool {
		staysCleared := u.left != nil && (u.isTheHosts() || !u.left.onlyUnsets)
		// A derived domain has a value like any that a script may write, unless a type narrows it.
		return u.watched || staysCleared || u.written && (!derived || u.holds() != anyValue)
	})
}

// try writes each value to a root entry in turn.
func (m *machine) try(key string, values ...any) (faults bough.Errors) {
	for _, entry := range m.rootEntries(key) {
		for _, value := range values {
			if err := entry.Store(board.Of(value)); err != nil {
				faults = append(faults, errorAt(nil, "entry %q: %w", key, err))
			}
		}
	}
	return faults
}

func (m *machine) rootEntries(key string) (entries []*board.Entry) {
	for _, s := range m.sides {
		entries = append(entries, s.stepper.Entry(s.program.Nodes()[0], key))
	}
	return entries
}
