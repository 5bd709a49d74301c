package explore

import (
	"iter"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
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
	text, _ := e.subtree.Node.Attr(e.name)
	return text, slices.ContainsFunc(e.subtree.Node.Attrs, func(attr bough.Attr) bool { return attr.Name == e.name })
}

// use is who reads and writes an entry.
type use struct {
	entry
	// at is a node where the entry has that key.
	at  *bough.NodeInfo
	key string
	// users are the nodes with code that may read or write it when they are ticked or
	// halted, and standIns those with none, as far as the search can tell.
	users, standIns []*bough.NodeInfo

	// read says that the engine or a property reads it. The reader is nil for a property.
	read   bool
	reader *bough.NodeInfo
	// judged says that a property reads it, and watched that a node looks for writes to it.
	judged, watched bool
	// written says that the engine writes it, and created that it does so without reading it first.
	written, created bool
	// unset says that a node unsets it.
	unset bool
	// output is a leaf with an output port to it, and undeclared one with a port that may be.
	output, undeclared *bough.NodeInfo
	// passed says that a leaf may read it.
	passed bool
	// sensed says that a condition has an output port to it.
	sensed  bool
	writers []writingPort
	left    *leftover // nil unless the engine's clearing it makes a difference

	needs
}

// holds returns the type of what may be written. An input binds no writer: a guard may keep a value from it.
func (u *use) holds() valueType {
	if typ := u.goType(); typ != nil {
		return typeNamed(kindName(typ))
	}
	if len(u.writers) == 0 {
		return anyValue
	}
	holds := u.writers[0].holds
	for _, w := range u.writers {
		holds = wider(holds, w.holds)
	}
	return holds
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

func (u *use) note(n *bough.NodeInfo, direction bough.Direction) {
	if direction&bough.Input != 0 && !u.read {
		u.read, u.reader = true, n
	}
	u.written = u.written || direction&bough.Output != 0
	u.created = u.created || direction == bough.Output
}

// survey finds who reads and writes each entry.
func (s *side) survey() error {
	var faults bough.Errors
	for i := range s.leaves {
		l := &s.leaves[i]
		for _, found := range analysis.Entries(l.node.Node) {
			s.surveyUse(l, found)
		}
		for attribute, source := range scriptsOf(l.node) {
			s.surveyScript(l.node, attribute, source)
			faults = append(faults, s.impureCalls(l.node, attribute, source)...)
		}
	}
	for _, use := range s.uses.list {
		use.written = use.written || s.writesAnywhere
	}
	return fault.ByLine(append(faults, s.declareTypes()...))
}

func (s *side) surveyUse(l *leaf, found analysis.Use) {
	n := l.node
	switch {
	case found.Access == analysis.Mentions:
		return
	case found.InScript && (found.Access == analysis.Reads || found.Access == analysis.Tests) && s.isEnum(found.Key):
		return
	case found.Access == analysis.ReadsScript:
		source, _ := entryAt(n, found.Key).literal()
		for _, inner := range analysis.ScriptEntries(n.Node, found.Port.Name, source) {
			s.surveyUse(l, inner)
		}
		return
	}
	use := s.uses.of(entryAt(n, found.Key))
	use.at, use.key = n, found.Key
	if l.isStandIn() && !found.InScript {
		use.passTo(l, found.Port.Name, s.m.compares)
		return
	}
	use.users = append(use.users, n)
	use.meetsText = use.meetsText || found.InScript && strings.ContainsAny(analysis.Given(n.Node, found.Port.Name), `'"`)
	if isRank(found.Port.Name) && n.Parent != nil {
		use.users = append(use.users, n.Parent)
	}
	switch found.Access {
	case analysis.Reads, analysis.Tests, analysis.ReadsName:
		use.note(n, bough.Input)
	case analysis.Writes:
		use.note(n, bough.Output)
		return
	case analysis.Unsets:
		use.written, use.unset = true, true
		return
	default:
		use.note(n, bough.InputOutput)
		use.required = true
	}
	s.writesAnywhere = s.writesAnywhere || found.Access == analysis.ReadsName
	use.tested = use.tested || found.Access == analysis.Tests
	if !found.InScript {
		s.surveyPort(n, found.Port.Name, use)
	}
}

// isRank is true of the attributes whose scripts a node's parent runs, for a number.
func isRank(attribute string) bool { return attribute == facts.Score || attribute == facts.Weight }

func (s *side) isEnum(name string) bool {
	_, ok := s.stepper.Enums()[name]
	return ok
}

// passTo notes that a port of a stand-in refers to the entry. Only two trees show what a leaf reads.
func (u *use) passTo(l *leaf, name string, compares bool) {
	declared := l.port(name)
	if compares || declared.Direction != bough.Input {
		u.standIns = append(u.standIns, l.node)
	}
	u.passed = u.passed || declared.Direction != bough.Output
	u.sensed = u.sensed || l.role == condition && declared.Direction&bough.Output != 0
	if declared.Direction != bough.Input {
		u.writers = append(u.writers, writingPort{l, declared})
	}
	switch {
	case declared.Direction&bough.Output != 0 && u.output == nil:
		u.output = l.node
	case declared.Direction == 0 && u.undeclared == nil:
		u.undeclared = l.node
	}
}

// scriptsOf yields each of a node's attributes that holds a script, with its source.
func scriptsOf(n *bough.NodeInfo) iter.Seq2[string, string] {
	return func(yield func(attribute, source string) bool) {
		for _, attr := range n.Node.Attrs {
			source := attr.Value
			if key, ok := board.ParseKey(attr.Name, source); ok {
				source, _ = entryAt(n, key).literal()
			}
			if n.Node.IsScript(attr.Name) && strings.TrimSpace(source) != "" && !yield(attr.Name, source) {
				return
			}
		}
	}
}

// impureCalls reports the Go functions in a script that may depend on more than their arguments.
func (s *side) impureCalls(n *bough.NodeInfo, attribute, source string) (faults bough.Errors) {
	// The tree has compiled, so what does not parse is never run.
	found, _ := script.Inspect(source)
	for _, call := range found.Calls {
		if !slices.Contains(s.m.PureFuncs, call.Name) {
			faults = append(faults, errorAt(n, "%s calls the Go function %s, which cannot be explored unless it depends on its arguments alone: if so, list it in PureFuncs", attribute, call.Name))
		}
	}
	return faults
}
