package explore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
)

// identities gives equal texts the same number, from 1.
type identities struct {
	numbers map[string]int
	size    int
	buf     []byte
}

const bytesPerIdentity = 80

func (x *identities) number(text []byte) int {
	number, ok := x.numbers[string(text)]
	if !ok {
		if x.numbers == nil {
			x.numbers = map[string]int{}
		}
		number = len(x.numbers) + 1
		x.numbers[string(text)], x.size = number, x.size+bytesPerIdentity+len(text)
	}
	return number
}

// question names what a leaf is asked now. Leaves of one class are asked the same
// only while the entries at their ports hold the same.
func (s *side) question(l *leaf) question {
	q, names := question{calls: s.calls, class: l.class, lasts: l.role != condition}, &s.m.names
	if !s.m.compares {
		return q
	}
	names.buf = names.buf[:0]
	for port, entry := range l.varying {
		if entry != nil && entry.Load().IsSet() {
			names.buf = strconv.AppendQuote(strconv.AppendInt(names.buf, int64(port), 10), entry.Load().String())
		}
	}
	if len(names.buf) > 0 {
		q.values = names.number(names.buf)
	}
	return q
}

// identify gives each stand-in its class, and the entries that it is asked about or may write.
func (s *side) identify() {
	private := map[string][]*bough.NodeInfo{}
	for i := range s.leaves {
		l := &s.leaves[i]
		if !l.isStandIn() {
			continue
		}
		for _, attr := range portsOf(l.node.Node) {
			s.bind(l, attr, private)
		}
		if l.role == action && analysis.Is(l.node.Node, facts.Urgent, true) {
			l.bindings = append(l.bindings, facts.Urgent+"=true")
		}
		n := l.node.Node
		l.class = s.m.names.number(fmt.Appendf(nil, "%q %q %v %v %d %q", n.Label(), n.ID, l.role, l.results, len(n.Children), l.bindings))
	}
}

// bind adds the text that stands for a port's value, the same however the tree is cut into subtrees.
func (s *side) bind(l *leaf, attr bough.Attr, private map[string][]*bough.NodeInfo) {
	text, isLiteral := textOf(attr), true
	if key, ok := board.ParseKey(attr.Name, attr.Value); ok {
		text, isLiteral = s.bindEntry(l, attr.Name, key, private)
	}
	if declared := l.port(attr.Name); !isLiteral {
		l.bindings = append(l.bindings, attr.Name+"="+text)
	} else if !declared.isDefault(text) {
		l.bindings = append(l.bindings, attr.Name+"="+declared.spell(text))
	}
}

func textOf(attr bough.Attr) string {
	if attr.Value == "" {
		return fmt.Sprintf("%#v", attr) // a Go value that has no text
	}
	return attr.Value
}

func (s *side) bindEntry(l *leaf, port, key string, private map[string][]*bough.NodeInfo) (text string, isLiteral bool) {
	e, part := entryAt(l.node, key), len(l.bindings)
	use, domain, direction := s.uses.of(e), s.m.domains[e.name], l.port(port).Direction
	_, given := s.m.Blackboard[e.name]
	literal, hasLiteral := e.literal()
	if hasLiteral && !use.written && use.output == nil && len(domain) == 0 {
		return literal, true
	}
	entry := s.stepper.Entry(l.node, key)
	if use.written || hasLiteral || given || len(domain) > 0 {
		if direction != bough.Output {
			l.varying = append(l.varying, make([]*board.Entry, part+1-len(l.varying))...)
			l.varying[part] = entry
		}
		if direction != bough.Input && len(domain) > 0 {
			wanders := s.m.wanders(use)
			if wanders {
				domain = domain[:1]
			}
			l.outputs = append(l.outputs, output{port, part + 1, entry, domain, wanders})
		}
	}
	if e.subtree == nil {
		return "{" + e.name + "}", false
	}
	if !slices.Contains(private[e.name], e.subtree) {
		private[e.name] = append(private[e.name], e.subtree)
	}
	return fmt.Sprintf("{%s of subtree %d}", e.name, slices.Index(private[e.name], e.subtree)+1), false
}

// portsOf returns by name the attributes that are no guards, editors' metadata or blanks.
func portsOf(n *bough.Node) []bough.Attr {
	return sortedAttrs(n, func(attr bough.Attr) bool { return analysis.IsPort(attr.Name) && !isBlank(attr) })
}

func sortedAttrs(n *bough.Node, keep func(bough.Attr) bool) []bough.Attr {
	attrs := slices.DeleteFunc(slices.Clone(n.Attrs), func(attr bough.Attr) bool { return !keep(attr) })
	slices.SortFunc(attrs, func(a, b bough.Attr) int { return strings.Compare(a.Name, b.Name) })
	return attrs
}

var reserved = facts.Reserved()

// isMirrored reports whether two trees have the same nodes in the same places, apart
// from the names of control nodes and the spelling of literals.
func (m *machine) isMirrored() bool {
	return m.compares && slices.EqualFunc(m.sides[0].leaves, m.sides[1].leaves, func(a, b leaf) bool {
		sameCode := a.node.Node.Def == b.node.Node.Def || a.isStandIn()
		return sameCode && a.class == b.class && a.node.End == b.node.End && slices.Equal(a.settings(), b.settings())
	})
}

// settings lists the attributes that matter to the engine, and that the class does not cover.
func (l *leaf) settings() (settings []string) {
	for _, attr := range sortedAttrs(l.node.Node, func(attr bough.Attr) bool {
		_, isKey := board.ParseKey(attr.Name, attr.Value)
		return analysis.IsPort(attr.Name) && (isKey || !l.isStandIn()) || slices.Contains(reserved, attr.Name)
	}) {
		settings = append(settings, attr.Name, textOf(attr))
	}
	return settings
}
