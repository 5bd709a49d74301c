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
	for _, in := range l.inputs {
		if value := in.entry.Load(); value.IsSet() {
			names.buf = strconv.AppendQuote(strconv.AppendInt(names.buf, int64(in.binding), 10), in.spellValue(value))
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
		if l.role == action && l.isUrgent() {
			l.bindings = append(l.bindings, facts.Urgent+"=true")
		}
		n := l.node.Node
		l.class = s.m.names.number(fmt.Appendf(nil, "%q %q %v %v %d %q", n.Label(), n.ID, l.role, l.results, len(n.Children), l.bindings))
	}
}

// bind adds the text that stands for a port's value, the same however the tree is cut into subtrees.
func (s *side) bind(l *leaf, attr bough.Attr, private map[string][]*bough.NodeInfo) {
	literal, reference := s.constantAt(l.node, attr.Name), ""
	if key, ok := board.ParseKey(attr.Name, attr.Value); ok {
		literal, reference = s.bindEntry(l, attr.Name, key, private)
	}
	if declared := l.port(attr.Name); reference != "" {
		l.bindings = append(l.bindings, attr.Name+"="+reference)
	} else if !declared.isDefault(literal) {
		l.bindings = append(l.bindings, attr.Name+"="+declared.spell(literal))
	}
}

// bindEntry returns the literal that the entry always holds, or else a text that names the entry.
func (s *side) bindEntry(l *leaf, port, key string, private map[string][]*bough.NodeInfo) (literal constant, reference string) {
	e, part := entryAt(l.node, key), len(l.bindings)
	use, domain, direction := s.uses.of(e), s.m.domains[e.name], l.port(port).Direction
	_, given := s.m.Blackboard[e.name]
	_, hasLiteral := e.literal()
	if hasLiteral && !use.written && use.output == nil && len(domain) == 0 {
		return s.constantAt(e.subtree, e.name), ""
	}
	entry := s.stepper.Entry(l.node, key)
	if use.written || hasLiteral || given || len(domain) > 0 {
		if direction != bough.Output {
			l.inputs = append(l.inputs, trackedInput{l.port(port), part, entry})
		}
		if direction != bough.Input && len(domain) > 0 {
			wanders := s.m.wanders(use)
			if wanders {
				domain = domain[:1]
			}
			l.outputs = append(l.outputs, output{
				port: port, part: part + 1, entry: entry, domain: domain,
				wanders: wanders, optional: s.m.isOptional(e.name), sparing: wanders && s.m.failsIfUnset(use),
				clearing: s.m.clearingOf(use, writingPort{l, l.port(port)}),
			})
		}
	}
	if e.subtree == nil {
		return literal, "{" + e.name + "}"
	}
	if !slices.Contains(private[e.name], e.subtree) {
		private[e.name] = append(private[e.name], e.subtree)
	}
	return literal, fmt.Sprintf("{%s of subtree %d}", e.name, slices.Index(private[e.name], e.subtree)+1)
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
