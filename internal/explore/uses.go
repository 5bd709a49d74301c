package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/script"
)

// entry is a blackboard entry: a subtree's own, or with no subtree the root's.
type entry struct {
	subtree *bough.NodeInfo
	name    string
}

func entryAt(n *bough.NodeInfo, key string) entry {
	subtree, name := n.Entry(key)
	return entry{subtree, name}
}

// literal returns the first value that a subtree's call gives the entry.
func (e entry) literal() (string, bool) {
	if e.subtree == nil || strings.HasPrefix(e.name, "_") {
		return "", false
	}
	return e.subtree.Node.Attr(e.name)
}

// use is who reads and writes an entry.
type use struct {
	entry
	// read says that the engine or a property reads it. The reader is nil for a property.
	read   bool
	reader *bough.NodeInfo
	// written says that the engine writes it, and created that it does so without reading it first.
	written, created bool
	// output is a leaf with an output port to it, and undeclared one with a port that may be.
	output, undeclared *bough.NodeInfo
	// passed says that a leaf may read it.
	passed bool
}

// uses holds every entry that a tree names, in the order of the tree.
type uses struct {
	list    []*use
	byEntry map[entry]*use
}

func (u *uses) of(e entry) *use {
	if u.byEntry[e] == nil {
		if u.byEntry == nil {
			u.byEntry = map[entry]*use{}
		}
		u.byEntry[e] = &use{entry: e}
		u.list = append(u.list, u.byEntry[e])
	}
	return u.byEntry[e]
}

func (u *uses) note(n *bough.NodeInfo, key string, direction bough.Direction) {
	use := u.of(entryAt(n, key))
	if direction&bough.Input != 0 && !use.read {
		use.read, use.reader = true, n
	}
	use.written = use.written || direction&bough.Output != 0
	use.created = use.created || direction == bough.Output
}

// survey finds who reads and writes each entry.
func (s *side) survey() error {
	var faults bough.Errors
	for i := range s.leaves {
		l := &s.leaves[i]
		for _, found := range analysis.Entries(l.node.Node) {
			s.surveyUse(l, found)
		}
		faults = append(faults, s.impureCalls(l.node)...)
	}
	for _, use := range s.uses.list {
		use.written = use.written || s.writesAnywhere
	}
	return fault.ByLine(faults)
}

func (s *side) surveyUse(l *leaf, found analysis.Use) {
	n := l.node
	switch found.Access {
	case analysis.Reads, analysis.Tests:
		if !found.InScript || !s.isEnum(found.Key) {
			s.uses.note(n, found.Key, bough.Input)
		}
	case analysis.ReadsName:
		s.uses.note(n, found.Key, bough.Input)
		s.writesAnywhere = true
	case analysis.ReadsScript:
		source, _ := entryAt(n, found.Key).literal()
		for _, inner := range analysis.ScriptEntries(n.Node, found.Port.Name, source) {
			s.surveyUse(l, inner)
		}
	case analysis.Writes, analysis.Unsets:
		s.uses.note(n, found.Key, bough.Output)
	case analysis.Assigns, analysis.ReadsAndWrites:
		s.uses.note(n, found.Key, bough.InputOutput)
	case analysis.Passes:
		if l.isStandIn() {
			s.uses.of(entryAt(n, found.Key)).passTo(l, found.Port.Name)
		} else {
			s.uses.note(n, found.Key, bough.InputOutput)
		}
	}
}

func (s *side) isEnum(name string) bool {
	_, ok := s.stepper.Enums()[name]
	return ok
}

// passTo notes that a port of a user's leaf refers to the entry.
func (u *use) passTo(l *leaf, port string) {
	direction := l.direction(port)
	u.passed = u.passed || direction != bough.Output
	switch {
	case direction&bough.Output != 0 && u.output == nil:
		u.output = l.node
	case direction == 0 && u.undeclared == nil:
		u.undeclared = l.node
	}
}

// impureCalls reports the Go functions in a node's scripts that may depend on more than their arguments.
func (s *side) impureCalls(n *bough.NodeInfo) (faults bough.Errors) {
	for _, attr := range n.Node.Attrs {
		if !n.Node.IsScript(attr.Name) {
			continue
		}
		source := attr.Value
		if key, ok := board.ParseKey(attr.Name, source); ok {
			source, _ = entryAt(n, key).literal()
		}
		// The tree has compiled, so what does not parse is blank or is never run.
		found, _ := script.Inspect(source)
		for _, call := range found.Calls {
			if !slices.Contains(s.m.PureFuncs, call.Name) {
				faults = append(faults, errorAt(n, "%s calls the Go function %s, which cannot be explored unless it depends on its arguments alone: if so, list it in PureFuncs", attr.Name, call.Name))
			}
		}
	}
	return faults
}

// errorAt makes an error about a node, or with nil about none.
func errorAt(n *bough.NodeInfo, format string, args ...any) *bough.Error {
	err := &bough.Error{Err: fmt.Errorf(format, args...)}
	if n != nil {
		err.Pos, err.Path = n.Node.Pos, n.Path()
	}
	return err
}
