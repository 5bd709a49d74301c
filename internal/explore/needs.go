package explore

import (
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/script"
)

// needs is what the engine and the properties need of an entry's value.
type needs struct {
	// tests are the comparisons with constants that are made of it.
	tests []*script.Test
	// whole says that something needs more than that. It is nil for a property.
	whole   bool
	wholeAt *bough.NodeInfo
	flows   []flow
	// tested says that a script asks whether it is set, and required that one fails if it is not.
	tested, required bool
	// atPort says that a node with code reads it through a port, and so may do without a value.
	atPort bool
	// meetsText says that a script which uses it has text in it.
	meetsText bool
	// matters says that a decision or a property may depend on its value.
	matters bool
}

// flow is a value's going into another entry.
type flow struct {
	into   *use
	copied bool
	at     *bough.NodeInfo
}

func (n *needs) needWhole(at *bough.NodeInfo) {
	if !n.whole {
		n.whole, n.wholeAt = true, at
	}
}

func (s *side) surveyScript(n *bough.NodeInfo, attribute, source string) {
	for _, read := range script.Reads(source, isForEffect(n, attribute), script.Env{Enums: s.stepper.Enums()}) {
		if isRank(attribute) {
			read = script.Read{Name: read.Name}
		}
		s.noteRead(n, n, read)
	}
}

func isForEffect(n *bough.NodeInfo, attribute string) bool {
	return slices.Contains(facts.Hooks, attribute) || attribute == n.Node.Def.Facts.Ports.Effect
}

// noteRead takes a read in the scope of one node. The reader is nil for a property.
func (s *side) noteRead(scope, reader *bough.NodeInfo, read script.Read) {
	if strings.HasSuffix(read.Name, "()") {
		return
	}
	use := s.uses.of(entryAt(scope, read.Name))
	use.required = true
	switch {
	case read.Test != nil:
		use.tests = append(use.tests, read.Test)
	case read.Into != "":
		use.flows = append(use.flows, flow{s.uses.of(entryAt(scope, read.Into)), read.Copied, reader})
	default:
		use.needWhole(reader)
	}
}

// surveyPort notes what a node with code needs of the entry at one of its inputs.
func (s *side) surveyPort(n *bough.NodeInfo, port string, use *use) {
	use.atPort = true
	ports := n.Node.Def.Facts.Ports
	target := analysis.Given(n.Node, ports.Sets)
	_, targetVaries := board.ParseKey(ports.Sets, target)
	switch {
	case port == ports.Watches:
		use.watched = true
	case port == ports.Signal:
		use.tests = append(use.tests, isOn)
	case port == ports.Copies && !targetVaries:
		use.flows = append(use.flows, flow{s.uses.of(entryAt(n, target)), true, n})
	case ports.Cases != "" && !strings.HasPrefix(port, ports.Cases):
		s.surveyCases(n, use)
	case isFlag(n.Node.Def, port):
		use.tests = append(use.tests, isOn)
	default:
		use.needWhole(n)
	}
}

var isOn = &script.Test{Holds: func(v board.Value) (bool, error) { return board.CodecOf[bool]().Decode(v) }}

func isFlag(def *bough.Def, port string) bool {
	return slices.ContainsFunc(def.Ports, func(p bough.Port) bool { return p.Name == port && p.Type == reflect.TypeFor[bool]() })
}

func (s *side) surveyCases(n *bough.NodeInfo, variable *use) {
	for _, attr := range n.Node.Attrs {
		if !strings.HasPrefix(attr.Name, n.Node.Def.Facts.Ports.Cases) {
			continue
		}
		if _, isKey := board.ParseKey(attr.Name, attr.Value); isKey || attr.Value == "" && !isBlank(attr) {
			variable.needWhole(n)
		}
		constant, enums := board.Literal(attr.Value), s.stepper.Enums()
		if number, isEnum := enums[attr.Value]; isEnum {
			constant = board.Of(number)
		}
		holds := func(v board.Value) (bool, error) { return board.Alike(v, constant, enums), nil }
		variable.tests = append(variable.tests, &script.Test{Constant: constant, Holds: holds})
	}
}

// findWhatMatters follows flows back from the entries that are looked at. To two trees, so is all that a leaf reads.
func (s *side) findWhatMatters() {
	sources := map[*use][]*use{}
	var found []*use
	for _, u := range s.uses.list {
		// Two trees need not ask the same conditions, so what one writes for other leaves takes two values.
		if s.m.compares && u.sensed && u.passed && len(u.tests) == 0 {
			u.read, u.tests = true, append(u.tests, isOn)
		}
		for _, f := range u.flows {
			sources[f.into] = append(sources[f.into], u)
		}
		if u.whole || len(u.tests) > 0 || u.passed && s.m.compares {
			found = append(found, u)
		}
	}
	for ; len(found) > 0; found = found[1:] {
		if u := found[0]; !u.matters {
			u.matters = true
			found = append(found, sources[u]...)
		}
	}
}

// dropped holds the entries whose values do not matter, such as a counter that nothing reads.
type dropped struct {
	entries []*board.Entry
	// usual holds the one number of each type that stands for all.
	usual map[reflect.Type]board.Value
}

func (u *use) isDropped() bool {
	return u.written && !u.matters && !u.watched && u.left == nil && u.at != nil
}

func (d *dropped) addFrom(s *side) {
	d.usual = map[reflect.Type]board.Value{}
	for _, u := range s.uses.list {
		if u.isDropped() {
			d.entries = append(d.entries, s.stepper.Entry(u.at, u.key))
		}
	}
}

// blur keeps of each number only its type, which is all that can make a sum fail.
func (d *dropped) blur() {
	for _, entry := range d.entries {
		value := entry.Load()
		if value.Kind() != board.Int && value.Kind() != board.Float {
			continue
		}
		typ, _, _ := value.Scalar()
		if usual, known := d.usual[typ]; known {
			entry.Reset(usual)
		} else {
			d.usual[typ] = value
		}
	}
}
