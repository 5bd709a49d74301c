package bttest

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"go.yaml.in/yaml/v3"
)

// Write writes the scenario as YAML that [Parse] reads back. A value of a type
// that JSON lacks is written as the text that a tree file would hold.
func (s *Scenario) Write(w io.Writer) error {
	var out writer
	return out.encode(w, out.scenario(s))
}

func (out *writer) scenario(s *Scenario) *yaml.Node {
	top := mapping(0)
	add(top, "tree", s.Tree != "", func() *yaml.Node { return text(s.Tree) })
	add(top, "main", s.Main != "", func() *yaml.Node { return text(s.Main) })
	add(top, "lib", len(s.Lib) > 0, func() *yaml.Node { return list(s.Lib, text) })
	add(top, "nav2", s.Nav2 != 0, func() *yaml.Node { return literal(s.Nav2) })
	addMap(top, "enums", yaml.FlowStyle, s.Enums, literal)
	add(top, "ticks", s.Ticks != 0, func() *yaml.Node { return literal(s.Ticks) })
	add(top, "period", s.Period != 0, func() *yaml.Node { return literal(s.Period) })
	add(top, "times", len(s.Times) > 0, func() *yaml.Node { return list(s.Times, literal) })
	add(top, "loop", s.Loop != 0, func() *yaml.Node { return literal(s.Loop) })
	add(top, "seed", s.Seed != 0, func() *yaml.Node { return literal(s.Seed) })
	addMap(top, "blackboard", yaml.FlowStyle, s.Blackboard, out.value)
	addMap(top, "writes", 0, s.Writes, out.values)
	addMap(top, "leaves", 0, s.Leaves, out.leaf)
	addStatus(top, "default", s.Default)
	addMap(top, "kinds", yaml.FlowStyle, s.Kinds, text)
	addMap(top, "nodes", yaml.FlowStyle, s.Nodes, text)
	addMap(top, "controls", 0, s.Controls, out.leaf)
	addMap(top, "choices", 0, s.Choices, func(children []int) *yaml.Node { return list(children, literal) })
	add(top, "optional", len(s.Optional) > 0, func() *yaml.Node { return list(s.Optional, text) })
	add(top, "expect", !s.Expect.IsZero(), func() *yaml.Node { return out.expect(s.Expect) })
	add(top, "variant", s.Variant != nil, func() *yaml.Node { return out.scenario(s.Variant) })
	return top
}

func (s *Scenario) text() (string, error) {
	var text strings.Builder
	err := s.Write(&text)
	return text.String(), err
}

// writer makes YAML nodes, and keeps the first value that has no text.
type writer struct{ err error }

func (out *writer) encode(w io.Writer, top *yaml.Node) error {
	if out.err != nil {
		return out.err
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return cmp.Or(encoder.Encode(top), encoder.Close())
}

func mapping(style yaml.Style) *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Style: style} }

func text(s string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(s, "\uFFFD")}
	if s == "<<" || !strconv.CanBackquote(s) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func literal[T any](value T) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
}

func list[T any](values []T, node func(T) *yaml.Node) *yaml.Node {
	n := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, value := range values {
		n.Content = append(n.Content, node(value))
	}
	return n
}

func add(to *yaml.Node, key string, present bool, value func() *yaml.Node) {
	if present {
		to.Content = append(to.Content, text(key), value())
	}
}

func addStatus(to *yaml.Node, key string, status bough.Status) {
	add(to, key, status != 0, func() *yaml.Node { return literal(status) })
}

func addMap[K string | int, V any](to *yaml.Node, key string, style yaml.Style, values map[K]V, node func(V) *yaml.Node) {
	add(to, key, len(values) > 0, func() *yaml.Node { return sortedMap(style, values, node) })
}

func sortedMap[K string | int, V any](style yaml.Style, values map[K]V, node func(V) *yaml.Node) *yaml.Node {
	n := mapping(style)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name := literal(key)
		if _, isText := any(key).(string); isText {
			name = text(name.Value)
		}
		n.Content = append(n.Content, name, node(values[key]))
	}
	return n
}

func (out *writer) values(values map[string]any) *yaml.Node {
	return sortedMap(yaml.FlowStyle, values, out.value)
}

func (out *writer) value(value any) *yaml.Node {
	switch v := value.(type) {
	case nil:
		return literal("null")
	case string:
		return text(v)
	case bool, int, int8, int16, int32, int64, uint, uint8, uint16, uint32, uint64:
		return literal(v)
	case float32:
		return literal(float(float64(v), 32))
	case float64:
		return literal(float(v, 64))
	case []any:
		return list(v, out.value)
	case map[string]any:
		return out.values(v)
	}
	spelt, err := board.Format(value)
	out.err = cmp.Or(out.err, err)
	return text(spelt)
}

// float spells a number so that it is read back as a float.
func float(f float64, bits int) string {
	switch spelt := strconv.FormatFloat(f, 'g', -1, bits); {
	case math.IsNaN(f):
		return ".nan"
	case math.IsInf(f, 0):
		return strings.TrimPrefix(spelt[:1], "+") + ".inf"
	case strings.ContainsAny(spelt, ".e"):
		return spelt
	default:
		return spelt + ".0"
	}
}

func (out *writer) leaf(leaf Leaf) *yaml.Node {
	ticks := list(leaf.Ticks, out.calls)
	if len(ticks.Content) == 1 && ticks.Content[0].Kind == yaml.ScalarNode {
		ticks = ticks.Content[0]
	}
	if len(leaf.Ticks) > 0 && len(leaf.Runs) == 0 && len(leaf.Outputs) == 0 {
		return ticks
	}
	n := mapping(0)
	add(n, "status", len(leaf.Ticks) > 0, func() *yaml.Node { return ticks })
	add(n, "runs", len(leaf.Runs) > 0, func() *yaml.Node {
		return list(leaf.Runs, func(run []Result) *yaml.Node { return list(run, out.result) })
	})
	addMap(n, "outputs", yaml.FlowStyle, leaf.Outputs, out.value)
	return n
}

func (out *writer) calls(calls []Result) *yaml.Node {
	if len(calls) == 1 {
		return out.result(calls[0])
	}
	return list(calls, out.result)
}

func (out *writer) result(result Result) *yaml.Node {
	if len(result.Outputs) == 0 {
		return literal(result.spell())
	}
	n := mapping(yaml.FlowStyle)
	add(n, "status", true, func() *yaml.Node { return literal(result.spell()) })
	addMap(n, "outputs", yaml.FlowStyle, result.Outputs, out.value)
	return n
}

func (out *writer) expect(e Expect) *yaml.Node {
	n := mapping(0)
	addStatus(n, "status", e.Status)
	addMap(n, "blackboard", yaml.FlowStyle, e.Blackboard, out.value)
	add(n, "order", len(e.Order) > 0, func() *yaml.Node { return list(e.Order, event) })
	add(n, "never", len(e.Never) > 0, func() *yaml.Node { return list(e.Never, event) })
	addMap(n, "calls", yaml.FlowStyle, e.Calls, literal)
	addMap(n, "inputs", 0, e.Inputs, out.inputs)
	addMap(n, "ticks", 0, e.Ticks, out.tickExpect)
	return n
}

func (out *writer) inputs(starts []map[string]any) *yaml.Node {
	if len(starts) == 1 {
		return out.values(starts[0])
	}
	return list(starts, out.values)
}

func (out *writer) tickExpect(e TickExpect) *yaml.Node {
	n := mapping(yaml.FlowStyle)
	addStatus(n, "status", e.Status)
	add(n, "events", e.Events != nil, func() *yaml.Node { return list(e.Events, event) })
	addMap(n, "blackboard", yaml.FlowStyle, e.Blackboard, out.value)
	return n
}

func event(e Event) *yaml.Node { return text(e.String()) }
