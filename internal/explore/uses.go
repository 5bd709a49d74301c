package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load"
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
		if l.isStandIn() {
			s.surveyLeaf(l)
		} else if l.node.Node.Kind != bough.KindSubTree {
			s.surveyPorts(l.node)
		}
		for _, attr := range l.node.Node.Attrs {
			if l.node.Node.IsScript(attr.Name) {
				faults = append(faults, s.surveyScript(l.node, attr)...)
			}
		}
	}
	for _, use := range s.uses.list {
		use.written = use.written || s.writesAnywhere
	}
	return fault.ByLine(faults)
}

func (s *side) surveyLeaf(l *leaf) {
	for _, attr := range portsOf(l.node.Node) {
		key, ok := board.ParseKey(attr.Name, attr.Value)
		if !ok {
			continue
		}
		use, direction := s.uses.of(entryAt(l.node, key)), l.direction(attr.Name)
		use.passed = use.passed || direction != bough.Output
		switch {
		case direction&bough.Output != 0 && use.output == nil:
			use.output = l.node
		case direction == 0 && use.undeclared == nil:
			use.undeclared = l.node
		}
	}
}

// namingPorts are the built-in nodes' ports whose text is the name of an entry.
var namingPorts = map[[2]string]bough.Direction{
	{"SetBlackboard", "output_key"}: bough.Output,
	{"UnsetBlackboard", "key"}:      bough.Output,
	{"WasEntryUpdated", "entry"}:    bough.Input,
	{"SkipUnlessUpdated", "entry"}:  bough.Input,
	{"WaitValueUpdate", "entry"}:    bough.Input,
}

func (s *side) surveyPorts(n *bough.NodeInfo) {
	def := n.Node.Def
	for _, port := range def.Ports {
		name, _ := n.Node.Attr(port.Name)
		if key, ok := load.Key(n.Node, port); ok && !port.Script {
			s.uses.note(n, key, port.Direction)
			s.writesAnywhere = s.writesAnywhere || def.Builtin && namingPorts[[2]string{def.ID, port.Name}] == bough.Output
		} else if direction := namingPorts[[2]string{def.ID, port.Name}]; def.Builtin && direction != 0 {
			s.uses.note(n, strings.TrimSpace(name), direction)
		}
	}
	if !def.AnyPorts {
		return
	}
	for _, attr := range portsOf(n.Node) {
		if key, ok := board.ParseKey(attr.Name, attr.Value); ok {
			s.uses.note(n, key, bough.InputOutput)
		}
	}
}

func (s *side) surveyScript(n *bough.NodeInfo, attr bough.Attr) (faults bough.Errors) {
	source := attr.Value
	if key, ok := board.ParseKey(attr.Name, source); ok {
		source, _ = entryAt(n, key).literal()
	}
	// The tree has compiled, so what does not parse is blank or is never run.
	found, _ := script.Inspect(source)
	for _, key := range s.entriesRead(found) {
		s.uses.note(n, key, bough.Input)
	}
	for _, key := range found.Assigns {
		if slices.Contains(found.Creates, key) {
			s.uses.note(n, key, bough.Output)
		} else {
			s.uses.note(n, key, bough.InputOutput) // "=" and "+=" need the entry to be there
		}
	}
	for _, call := range found.Calls {
		if !slices.Contains(s.m.PureFuncs, call.Name) {
			faults = append(faults, errorAt(n, "%s calls the Go function %s, which cannot be explored unless it depends on its arguments alone: if so, list it in PureFuncs", attr.Name, call.Name))
		}
	}
	return faults
}

func (s *side) entriesRead(found script.Uses) []string {
	return slices.DeleteFunc(slices.Concat(found.Reads, found.Tested), func(name string) bool {
		_, isEnum := s.stepper.Enums()[name]
		return isEnum
	})
}

// errorAt makes an error about a node, or with nil about none.
func errorAt(n *bough.NodeInfo, format string, args ...any) *bough.Error {
	err := &bough.Error{Err: fmt.Errorf(format, args...)}
	if n != nil {
		err.Pos, err.Path = n.Node.Pos, n.Path()
	}
	return err
}
