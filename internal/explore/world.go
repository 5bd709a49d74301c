package explore

import (
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/plain"
)

// input is an entry that the host may write before each tick.
type input struct {
	key     string
	domain  []any
	entries []*board.Entry // one for each tree
}

// write gives the entry one of its values or, if it has one, leaves it as it is.
func (in *input) write(m *machine) {
	options := len(in.domain)
	first := 0
	if !slices.ContainsFunc(in.entries, func(e *board.Entry) bool { return !e.Load().IsSet() }) {
		first, options = -1, options+1
	}
	choice := first + m.choices.choose(options)
	if choice < 0 {
		return
	}
	for _, entry := range in.entries {
		_ = entry.Store(board.Of(in.domain[choice])) // connect has tried every value
	}
	if m.record != nil {
		m.record.Writes = map[string]any{in.key: in.domain[choice]}
	}
}

// checkNames refuses options that name nodes which the trees do not have.
func (m *machine) checkNames() error {
	leaves, controls := map[string]bool{}, map[string]bool{}
	var faults bough.Errors
	for _, s := range m.sides {
		for _, l := range s.leaves {
			if len(l.node.Children) > 0 {
				controls[l.node.Node.ID] = true
			} else if l.isStandIn() {
				leaves[l.node.Label()], leaves[l.node.Node.ID] = true, true
			}
			if l.isStandIn() && len(l.results) == 0 {
				faults = append(faults, errorAt(l.node, "it is left with no result that it can return"))
			}
		}
	}
	faults = append(faults, unknown("leaf", slices.Concat(slices.Sorted(maps.Keys(m.Results)), m.Conditions), leaves)...)
	return fault.ByLine(append(faults, unknown("control node", slices.Sorted(maps.Keys(m.Nodes)), controls)...))
}

func unknown(what string, names []string, known map[string]bool) (faults bough.Errors) {
	for _, name := range names {
		if !known[name] {
			faults = append(faults, errorAt(nil, "the tree has no %s %q%s", what, name, plain.Hint(name, maps.Keys(known))))
		}
	}
	return faults
}

// connect settles who writes each entry, once the judge has said what it reads.
func (m *machine) connect() error {
	var faults bough.Errors
	names, atRoot, leafWrites := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, s := range m.sides {
		for _, use := range s.uses.list {
			names[use.name] = true
			if use.subtree == nil {
				atRoot[use.name], leafWrites[use.name] = true, leafWrites[use.name] || use.output != nil
			}
			if use.read {
				faults = append(faults, m.lacksDomain(use)...)
			}
		}
		s.identify()
	}
	for _, s := range m.sides {
		s.horizon = newHorizon(s.leaves, len(m.names.numbers)+1)
	}
	given, ranged := slices.Sorted(maps.Keys(m.Blackboard)), slices.Sorted(maps.Keys(m.Domains))
	faults = slices.Concat(faults, unknown("entry", ranged, names), unknown("root entry", given, atRoot))
	for _, key := range ranged {
		if atRoot[key] && !leafWrites[key] && len(m.Domains[key]) > 0 {
			m.inputs = append(m.inputs, input{key, m.Domains[key], m.rootEntries(key)})
			faults = append(faults, m.try(key, append(slices.Clone(m.Domains[key]), nil)...)...)
		}
	}
	for _, key := range given {
		faults = append(faults, m.try(key, m.Blackboard[key])...)
	}
	return fault.ByLine(faults)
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
