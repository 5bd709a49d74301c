package rosbind

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"sync"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/yamldoc"
	"go.yaml.in/yaml/v3"
)

// Read reads the value of a project's key "ros2", and notes its faults in r.
func Read(r *yamldoc.Reader, n *yaml.Node) *Bindings {
	b, in, before := new(Bindings), reader{r}, len(r.Faults)
	r.Fields(n, "ros2", fields{
		"leaves": func(n *yaml.Node) {
			r.Pairs(n, "leaves", func(id, value *yaml.Node) { b.Leaves = append(b.Leaves, in.leaf(id, value)) })
		},
		"topics": func(n *yaml.Node) {
			r.Pairs(n, "topics", func(entry, value *yaml.Node) { b.Topics = append(b.Topics, in.topic(entry, value)) })
		},
	})
	if len(r.Faults) == before {
		r.Faults = append(r.Faults, b.Validate()...)
	}
	return b
}

//go:embed nav2.yaml
var nav2File []byte

// Nav2 returns the leaves that come ready bound, which must not be changed. They have the ports of every release.
var Nav2 = sync.OnceValue(func() []Leaf {
	r := yamldoc.Reader{File: "nav2.yaml"}
	top, err := yamldoc.Parse(r.File, nav2File)
	if err != nil {
		panic(err)
	}
	bindings := Read(&r, top)
	if len(r.Faults) > 0 {
		panic(r.Faults)
	}
	return bindings.Leaves
})

type reader struct{ *yamldoc.Reader }

type fields = map[string]func(*yaml.Node)

func (r reader) pos(n *yaml.Node) bough.Pos { return bough.Pos{File: r.File, Line: n.Line} }

func (r reader) text(to *string, key string) func(*yaml.Node) {
	return func(n *yaml.Node) { *to = r.Text(n, key) }
}

func (r reader) leaf(id, n *yaml.Node) Leaf {
	l := Leaf{Pos: r.pos(id), ID: id.Value}
	r.Fields(n, l.ID, fields{
		"action":       r.text(&l.Action, "action"),
		"service":      r.text(&l.Service, "service"),
		"publish":      r.text(&l.Publish, "publish"),
		"type":         r.text(&l.Type, "type"),
		"name_port":    r.text(&l.NamePort, "name_port"),
		"success":      r.text(&l.Success, "success"),
		"resend":       func(n *yaml.Node) { l.Resend = r.YesOrNo(n, "resend") },
		"unless_empty": r.text(&l.UnlessEmpty, "unless_empty"),
		"inputs":       func(n *yaml.Node) { l.Inputs = r.ports(n, "inputs") },
		"outputs":      func(n *yaml.Node) { l.Outputs = r.ports(n, "outputs") },
		"feedback":     func(n *yaml.Node) { l.Feedback = r.ports(n, "feedback") },
		"set":          func(n *yaml.Node) { l.Set = r.constants(n) },
		"timeout":      func(n *yaml.Node) { l.Timeout = r.duration(n, "timeout") },
		"qos":          func(n *yaml.Node) { l.QoS = r.qos(n) },
	})
	return l
}

func (r reader) ports(n *yaml.Node, key string) (ports []Port) {
	r.Pairs(n, key, func(name, value *yaml.Node) { ports = append(ports, r.port(name, value, key == "inputs")) })
	return ports
}

func (r reader) port(name, n *yaml.Node, isInput bool) Port {
	p := Port{Pos: r.pos(name), Name: name.Value}
	if n.Kind != yaml.MappingNode && !yamldoc.IsNull(n) {
		p.Field = r.Text(n, "a field")
		return p
	}
	keys := fields{"field": r.text(&p.Field, "field"), "doc": r.text(&p.Doc, "doc")}
	if isInput {
		keys["default"] = func(n *yaml.Node) { r.readDefault(n, &p) }
		keys["optional"] = func(n *yaml.Node) { p.Optional = p.Optional || r.YesOrNo(n, "optional") }
		keys["unused"] = func(n *yaml.Node) { p.Unused = r.YesOrNo(n, "unused") }
		keys["set"] = func(n *yaml.Node) { p.Set = r.constants(n) }
	}
	r.Fields(n, "port "+p.Name, keys)
	return p
}

// readDefault spells a default as a tree's file would.
func (r reader) readDefault(n *yaml.Node, p *Port) {
	if n.Kind == yaml.ScalarNode {
		p.Default = r.Text(n, "default")
		p.Optional = p.Optional || p.Default == "" // to the engine that is no default
		return
	}
	text, err := json.Marshal(r.value(n))
	if err != nil {
		r.Fail(n, "default: %v", err)
	}
	p.Default = "json:" + string(text)
}

func (r reader) constants(n *yaml.Node) (constants []Constant) {
	r.Pairs(n, "set", func(field, value *yaml.Node) {
		constants = append(constants, Constant{Pos: r.pos(field), Field: field.Value, Value: r.value(value)})
	})
	return constants
}

// value reads data for a field. What would lose its spelling stays text, since 007 or 1.10 may be meant for a string.
func (r reader) value(n *yaml.Node) any {
	switch n.Kind {
	case yaml.MappingNode:
		members := map[string]any{}
		r.Pairs(n, "a value", func(name, member *yaml.Node) { members[name.Value] = r.value(member) })
		return members
	case yaml.SequenceNode:
		list := []any{}
		for _, item := range yamldoc.Items(n) {
			list = append(list, r.value(item))
		}
		return list
	}
	value := r.Value(n)
	spelling := fmt.Sprint(value)
	if number, isFloat := value.(float64); isFloat {
		if math.IsInf(number, 0) || math.IsNaN(number) {
			return number // only YAML spells them .inf and .nan
		}
		spelling = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if value == nil || spelling == n.Value {
		return value
	}
	return n.Value
}

func (r reader) topic(entry, n *yaml.Node) Topic {
	t := Topic{Pos: r.pos(entry), Entry: entry.Value}
	r.Fields(n, t.Entry, fields{
		"topic":   r.text(&t.Topic, "topic"),
		"type":    r.text(&t.Type, "type"),
		"field":   r.text(&t.Field, "field"),
		"stale":   func(n *yaml.Node) { t.Stale = r.duration(n, "stale") },
		"default": func(n *yaml.Node) { t.Default = r.value(n) },
		"qos":     func(n *yaml.Node) { t.QoS = r.qos(n) },
	})
	return t
}

func (r reader) qos(n *yaml.Node) (q QoS) {
	r.Fields(n, "qos", fields{
		"reliability": r.text(&q.Reliability, "reliability"),
		"durability":  r.text(&q.Durability, "durability"),
		"depth":       func(n *yaml.Node) { q.Depth = r.Number(n, "depth", 1) },
	})
	return q
}

func (r reader) duration(n *yaml.Node, key string) time.Duration {
	d, err := time.ParseDuration(n.Value)
	if err != nil || d <= 0 {
		r.Fail(n, "%s must be a time over 0 with its unit, such as 500ms or 5s, not %s", key, yamldoc.Describe(n))
	}
	return d
}
