package explore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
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
	q, names := question{calls: s.calls, class: l.class}, &s.m.names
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

// identify gives each leaf its class, and the entries that it is asked about or may write.
func (s *side) identify() {
	private := map[string][]*bough.NodeInfo{}
	for i := range s.leaves {
		l := &s.leaves[i]
		if !l.isStandIn() {
			continue
		}
		text := fmt.Appendf(nil, "%q %q %v %v", l.node.Label(), l.node.Node.ID, l.isAction, l.results)
		for part, attr := range portsOf(l.node.Node) {
			value := attr.Value
			if key, ok := board.ParseKey(attr.Name, attr.Value); ok {
				value = s.identifyEntry(l, attr.Name, part, key, private)
			} else if value == "" {
				value = fmt.Sprintf("%#v", attr) // a Go value that has no text
			}
			text, l.bindings = fmt.Appendf(text, " %q=%q", attr.Name, value), append(l.bindings, value)
		}
		l.class = s.m.names.number(text)
	}
}

// identifyEntry returns the text that stands for the entry at a port, the same
// however the tree is cut into subtrees.
func (s *side) identifyEntry(l *leaf, port string, part int, key string, private map[string][]*bough.NodeInfo) string {
	e := entryAt(l.node, key)
	use, domain, direction := s.uses.of(e), s.m.Domains[e.name], l.direction(port)
	_, given := s.m.Blackboard[e.name]
	literal, hasLiteral := e.literal()
	if hasLiteral && !use.written && use.output == nil && len(domain) == 0 {
		return literal
	}
	entry := s.stepper.Entry(l.node, key)
	if use.written || hasLiteral || given || len(domain) > 0 {
		if direction != bough.Output {
			l.varying = append(l.varying, make([]*board.Entry, part+1-len(l.varying))...)
			l.varying[part] = entry
		}
		if direction != bough.Input && len(domain) > 0 {
			l.outputs = append(l.outputs, output{port, part + 1, entry, domain})
		}
	}
	if e.subtree == nil {
		return "{" + e.name + "}"
	}
	if !slices.Contains(private[e.name], e.subtree) {
		private[e.name] = append(private[e.name], e.subtree)
	}
	return fmt.Sprintf("{%s of subtree %d}", e.name, slices.Index(private[e.name], e.subtree)+1)
}

// direction is zero for a port that nothing declares.
func (l *leaf) direction(port string) bough.Direction {
	for _, declared := range l.ports {
		if declared.Name == port {
			return declared.Direction
		}
	}
	return 0
}

// portsOf returns by name the attributes that are no guards, editors' metadata or blanks.
func portsOf(n *bough.Node) []bough.Attr {
	ports := slices.DeleteFunc(slices.Clone(n.Attrs), func(attr bough.Attr) bool {
		return strings.HasPrefix(attr.Name, "_") || isBlank(attr)
	})
	slices.SortFunc(ports, func(a, b bough.Attr) int { return strings.Compare(a.Name, b.Name) })
	return ports
}
