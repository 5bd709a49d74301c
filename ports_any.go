package bough

import (
	"fmt"
	"iter"
	"slices"

	"github.com/bough/bough/internal/board"
)

// AnyPorts is a field that takes every attribute that its node does not
// declare. It serves leaves whose ports are not known in Go, such as scripted ones.
type AnyPorts struct{ sources []source }

// All yields each port that has a value. A literal comes as its text.
func (p AnyPorts) All(t Tick) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for i := range p.sources {
			if value := p.sources[i].load(t); value.IsSet() && !yield(p.sources[i].port, value.Any()) {
				return
			}
		}
	}
}

// Set writes the entry that a port refers to. It does nothing if the tree
// leaves the port out, and ends the tick with an error if the port is a literal.
func (p AnyPorts) Set(t Tick, port string, value any) {
	i := slices.IndexFunc(p.sources, func(s source) bool { return s.port == port })
	if i < 0 {
		return
	}
	if text := p.sources[i].constant.String(); p.sources[i].key == "" && text != "" {
		t.Abort(fmt.Errorf("port %s cannot be written: it is the literal %q, not a {key}", port, text))
	}
	p.sources[i].store(t, board.Of(value))
}

func (*AnyPorts) describe(spec *fieldSpec) { spec.anyPorts = true }

func (p *AnyPorts) bind(b *binder, n *node, _ fieldSpec) {
	p.sources = nil
	for _, attr := range n.Node.Attrs {
		if !isPortName(attr.Name) || n.Node.Def.hasPort(attr.Name) {
			continue
		}
		s := source{port: attr.Name}
		if key, ok := board.ParseKey(attr.Name, attr.Value); ok && attr.goValue == nil {
			s.key, s.slot = key, b.bindEntry(n, Port{}, key)
		} else {
			s.constant = attr.constant()
		}
		p.sources = append(p.sources, s)
	}
}
