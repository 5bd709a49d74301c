package explore

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/explore/stepping"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/script"
)

// needsDomain reports whether a leaf or the host may write an entry, and no flag says what.
func (m *machine) needsDomain(u *use) bool {
	_, ranged := m.Domains[u.name]
	_, given := m.Blackboard[u.name]
	return !ranged && (u.output != nil || u.undeclared != nil || (u.read || u.unset) && u.subtree == nil && !u.created && !given)
}

// deriveDomains works out the domains that are needed and not given. It reports those that it cannot.
func (m *machine) deriveDomains() (faults bough.Errors) {
	m.domains, m.derived = map[string][]any{}, map[string][]any{}
	for _, name := range slices.Sorted(maps.Keys(m.byName)) {
		needy := slices.DeleteFunc(slices.Clone(m.byName[name]), func(u *use) bool { return !u.read || !m.needsDomain(u) })
		if len(needy) == 0 || m.inherited[name] != nil {
			continue
		}
		all := demand{seen: map[*use]bool{}, compares: m.compares}
		for _, u := range needy {
			all.add(u)
		}
		if domain := all.domain(); domain != nil {
			m.derived[name] = domain
		} else {
			faults = append(faults, lacksDomain(needy[0], all.wholeAt, "its value is not only compared with constants of one type"))
		}
	}
	maps.Copy(m.derived, m.inherited)
	maps.Copy(m.domains, m.Domains)
	maps.Copy(m.domains, m.derived)
	return faults
}

// demand is all that is needed of a value, in an entry and wherever it is copied to.
type demand struct {
	needs
	holds    valueType
	goType   reflect.Type // nil unless the entries all have it
	seen     map[*use]bool
	compares bool
}

func (d *demand) add(u *use) {
	if d.seen[u] {
		return
	}
	if len(d.seen) == 0 {
		d.holds, d.goType = u.holds(), u.goType()
	}
	if d.goType != u.goType() {
		d.goType = nil
	}
	d.seen[u], d.holds = true, wider(d.holds, u.holds())
	d.tested, d.required = d.tested || u.tested, d.required || u.required
	d.meetsText = d.meetsText || u.meetsText
	d.addNeeds(u, map[*use]bool{})
}

func (d *demand) addNeeds(u *use, copies map[*use]bool) {
	copies[u] = true
	d.tests = append(d.tests, u.tests...)
	if u.whole {
		d.needWhole(u.wholeAt)
	}
	for _, f := range u.flows {
		switch {
		case !f.into.matters:
		case !f.copied || d.compares && f.into.passed:
			d.needWhole(f.at)
		case !copies[f.into]:
			d.addNeeds(f.into, copies)
		}
	}
}

// domain returns one value for each way in which the tests can go, or nil if that would not be exact.
func (d *demand) domain() (domain []any) {
	values, exact := candidates(d.tests, d.holds)
	if d.whole || !exact {
		return nil
	}
	if len(d.tests) == 0 && d.meetsText && d.holds == anyValue {
		values = []any{"text"} // any value would do, but a number may not fit such a script
	}
	if d.goType != nil {
		values = asType(values, d.goType)
	}
	var kept, partial []string
	for _, value := range values {
		answers := answersTo(value, d.tests)
		if strings.IndexByte(answers, noAnswer) >= 0 {
			partial = append(partial, answers)
		} else if !slices.Contains(kept, answers) {
			kept, domain = append(kept, answers), append(domain, value)
		}
	}
	// A tree may keep a value from the tests that it does not fit, so it needs its like in the others.
	for _, answers := range partial {
		if !slices.ContainsFunc(kept, func(full string) bool { return agreesWith(answers, full) }) {
			return nil
		}
	}
	// Where a script would fail on an entry that is not set, the host is taken to set it.
	if domain != nil && (d.tested || !d.required) {
		domain = append(domain, nil)
	}
	return domain
}

// noAnswer stands for a test that cannot be made of a value.
const noAnswer = '?'

// answersTo returns a byte for each test.
func answersTo(value any, tests []*script.Test) string {
	var all []byte
	for _, test := range tests {
		holds, err := test.Holds(board.Of(value))
		answer := byte(stepping.Flag(holds))
		if err != nil {
			answer = noAnswer
		}
		all = append(all, answer)
	}
	return string(all)
}

func agreesWith(partial, full string) bool {
	for i := range len(partial) {
		if partial[i] != noAnswer && partial[i] != full[i] {
			return false
		}
	}
	return true
}

func lacksDomain(u *use, at *bough.NodeInfo, why string) *bough.Error {
	const needs = "entry %q needs a domain, such as --domain %[1]s=0,1: %s, and "
	switch {
	case u.output != nil:
		return errorAt(cmp.Or(at, u.reader, u.output), needs+"%s writes it", u.name, why, u.output.Label())
	case u.undeclared != nil:
		return errorAt(cmp.Or(at, u.reader, u.undeclared), needs+"%s may write it, since no model declares its ports; if nothing but scripts writes it, give --domain %[1]s=", u.name, why, u.undeclared.Label())
	}
	return errorAt(cmp.Or(at, u.reader), needs+"the host must write it, since the tree does not create it; if the host writes it just once, give --set %[1]s=VALUE", u.name, why)
}

// checkOverwrites withholds a proof that two trees are alike if the engine writes an entry
// that leaves or the host write and leaves read: one tree may overwrite a value that the other passes on.
func (m *machine) checkOverwrites() error {
	var faults bough.Errors
	for _, name := range slices.Sorted(maps.Keys(m.byName)) {
		uses := m.byName[name]
		passed := slices.IndexFunc(uses, func(u *use) bool { return u.passed && m.needsDomain(u) })
		if passed >= 0 && slices.ContainsFunc(uses, func(u *use) bool { return u.written }) {
			faults = append(faults, lacksDomain(uses[passed], nil, "a tree overwrites it before a leaf may read it"))
		}
	}
	return fault.ByLine(faults)
}
