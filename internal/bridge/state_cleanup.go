package bridge

import (
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/snapshot"
)

// Once a run is halted, its file keeps the place that it had, and not the halt. Only
// cleanup, which undoes finished steps, is carried over into that earlier snapshot.

// saveCleanup saves what cleanup has done since the last tick that went well.
func (f *stateFile) saveCleanup(trace *bough.Trace) error {
	if f == nil {
		return nil
	}
	now, err := readSnapshot(trace.Instance())
	if err != nil {
		return f.failure(err)
	}
	now.Cleaned = append(now.Cleaned, cleanupsUnderWay(now, trace.Program)...)
	if len(now.Cleaned) == 0 {
		return nil
	}
	saved, err := snapshot.Unmarshal(f.snapshot)
	if err != nil {
		return f.failure(err)
	}
	saved.CatchUp(now)
	f.noteTreeWrites(trace.Instance())
	for _, branch := range now.Cleaned {
		tryCatch := trace.Program.Nodes()[branch.First]
		f.forgetUndone(tryCatch, trace)
		f.carryEntries(saved, now, writtenBy(trace.Program, tryCatch.Children[len(tryCatch.Children)-1]))
	}
	f.snapshot, err = saved.Marshal()
	if err != nil {
		return f.failure(err)
	}
	return f.write()
}

func readSnapshot(m *bough.Instance) (*snapshot.Instance, error) {
	data, err := m.Snapshot()
	if err != nil {
		return nil, err
	}
	return snapshot.Unmarshal(data)
}

func cleanupsUnderWay(saved *snapshot.Instance, tree *bough.Program) (branches []snapshot.Branch) {
	for _, field := range saved.Fields {
		if field.Name == snapshot.CleaningField {
			branches = append(branches, snapshot.Branch{First: field.Node, End: tree.Nodes()[field.Node].End})
		}
	}
	return branches
}

// forgetUndone drops the results and the steps that would stand in for work which is to be done again.
func (f *stateFile) forgetUndone(tryCatch *bough.NodeInfo, trace *bough.Trace) {
	isBeneath := func(node int) bool { return tryCatch.Index < node && node < tryCatch.End }
	maps.DeleteFunc(f.results, func(node int, _ *message) bool { return isBeneath(node) })

	halts := func(event bough.Event) bool { return event.Kind == bough.Halt && trace.Node(event) == tryCatch }
	if slices.ContainsFunc(trace.Events, halts) {
		f.steps = slices.DeleteFunc(f.steps, func(s step) bool { return isBeneath(s.node) })
	}
}

// entryPlace names an entry by the SubTree node that owns it, or atRoot.
type entryPlace struct {
	owner int
	name  string
}

const atRoot = -1

func placeOf(entry snapshot.Entry) entryPlace {
	if entry.Node == nil {
		return entryPlace{atRoot, entry.Name}
	}
	return entryPlace{*entry.Node, entry.Name}
}

// writtenBy returns the entries that a branch may change.
func writtenBy(tree *bough.Program, branch *bough.NodeInfo) map[entryPlace]bool {
	places := map[entryPlace]bool{}
	for _, n := range tree.Nodes()[branch.Index:branch.End] {
		for _, use := range analysis.Entries(n.Node) {
			switch use.Access {
			case analysis.Writes, analysis.Assigns, analysis.ReadsAndWrites, analysis.Unsets, analysis.Passes:
				subtree, name := n.Entry(use.Key)
				if subtree == nil {
					places[entryPlace{atRoot, name}] = true
				} else {
					places[entryPlace{subtree.Index, name}] = true
				}
			}
		}
	}
	return places
}

// carryEntries gives some entries of saved the values that they have now. The others
// stay, or a tick that is made again would find its own writes.
func (f *stateFile) carryEntries(saved, now *snapshot.Instance, places map[entryPlace]bool) {
	saved.Entries = slices.DeleteFunc(saved.Entries, func(e snapshot.Entry) bool { return places[placeOf(e)] })
	for _, entry := range now.Entries {
		if places[placeOf(entry)] {
			saved.Entries = append(saved.Entries, entry)
		}
	}
	for place := range places {
		if place.owner != atRoot {
			continue
		}
		delete(f.sets, place.name)
		delete(f.written, place.name)
		if f.byTree[place.name] {
			f.written[place.name] = true
		}
	}
}
