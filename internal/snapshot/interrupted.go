package snapshot

import (
	"cmp"
	"slices"
)

// Branch is a node and all beneath it.
type Branch struct {
	First int `json:"first"`
	End   int `json:"end"`
}

// CatchUp makes a snapshot of a running tree fit to go on from, given a later one of
// the same tree once it was halted. The run stays where it was, but each TryCatch that
// has cleaned up since begins again at its first child, after any cleanup that is left.
func (s *Instance) CatchUp(halted *Instance) {
	cleaned, beneath := map[int]bool{}, map[int]bool{}
	for _, branch := range halted.Cleaned {
		cleaned[branch.First] = true
		for node := branch.First + 1; node < branch.End; node++ {
			cleaned[node], beneath[node] = true, true
		}
	}
	s.Running = graft(s.Running, halted.Running, beneath, func(node int) int { return node })
	s.Fields = graft(s.Fields, halted.Fields, cleaned, func(f Field) int { return f.Node })
	for _, node := range s.Running {
		if cleaned[node] && !beneath[node] {
			s.Fields = append(s.Fields, Field{Node: node, Name: WaitingField}) // no work under it has begun since
		}
	}
}

// graft takes the items of the given nodes from later, and the rest from earlier.
func graft[T any](earlier, later []T, nodes map[int]bool, nodeOf func(T) int) []T {
	items := slices.DeleteFunc(slices.Clone(earlier), func(item T) bool { return nodes[nodeOf(item)] })
	for _, item := range later {
		if nodes[nodeOf(item)] {
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(nodeOf(a), nodeOf(b)) })
	return items
}

// LeaveOutCleanup is for a snapshot of a halted tree whose cleanup goes on elsewhere.
func (s *Instance) LeaveOutCleanup() {
	s.Running = nil
	s.Fields = slices.DeleteFunc(s.Fields, func(f Field) bool { return f.Name == CleaningField })
}

// KeepOnlyRootEntries leaves out all that belongs to a node.
func (s *Instance) KeepOnlyRootEntries() {
	s.Running, s.Fields = nil, nil
	s.Entries = slices.DeleteFunc(s.Entries, func(e Entry) bool { return e.Node != nil })
}
