package explore

import (
	"cmp"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/release"
)

// casting replaces a tree's leaves, and its unknown control nodes, by stand-ins.
type casting struct {
	m                   *machine
	declared            declarations
	action, condition   *bough.Def
	control, sequential *bough.Def
	leaves              map[*bough.Node]leaf
}

func newCasting(s *side, declared declarations) *casting {
	c := &casting{
		m: s.m, declared: declared, leaves: map[*bough.Node]leaf{},
		action:     bough.Action("Action", standIn{side: s}).Def,
		condition:  bough.Condition("Condition", standIn{side: s}).Def,
		control:    bough.Control("Control", load.Concurrent, &anyControl{side: s}).Def,
		sequential: bough.Control("Control", load.Sequential, &anyControl{side: s}).Def,
	}
	for _, def := range []*bough.Def{c.action, c.condition, c.control, c.sequential} {
		def.Facts.StandIn = true
	}
	if s.m.handover {
		c.action = bough.Action("Action", anyAction{standIn{side: s}}).Def
	}
	if s.m.jobs {
		c.action.Work = &bough.Work{}
	}
	return c
}

// declarations holds, by ID, what either tree declares of its leaves. That goes for the other too.
type declarations struct {
	conditions map[string]bool
	code       map[string]*bough.Def
}

func declarationsIn(roots []*bough.Node) declarations {
	d := declarations{map[string]bool{}, map[string]*bough.Def{}}
	for _, root := range roots {
		root.Rewrite(func(n *bough.Node) *bough.Node {
			d.conditions[n.ID] = d.conditions[n.ID] || n.Kind == bough.KindCondition
			if n.Def != nil && isUsersLeaf(n) {
				d.code[n.ID] = n.Def
			}
			return n
		})
	}
	return d
}

// prepare settles all but the leaves.
func (c *casting) prepare(root *bough.Node) *bough.Node {
	return root.Rewrite(func(n *bough.Node) *bough.Node {
		n = release.Settle(c.m.prepare(n), c.m.release)
		if c.m.isUnknownControl(n) && c.m.sequential[n.ID] {
			load.StandIn(n, c.sequential)
		} else if c.m.isUnknownControl(n) {
			load.StandIn(n, c.control)
		}
		return n
	})
}

func (w *World) isUnknownControl(n *bough.Node) bool {
	return load.IsControl(n) && n.Def == nil && w.Nodes[n.ID] == ""
}

var anyResult = []bough.Status{bough.Success, bough.Failure, bough.Running}

func (c *casting) standIn(n *bough.Node) *bough.Def {
	if !isUsersLeaf(n) {
		return nil
	}
	if n.Def == blackBox {
		c.leaves[n] = leaf{role: action, results: controlResults, endless: true}
		return c.action
	}
	l, def := leaf{role: action, declared: cmp.Or(n.Def, c.declared.code[n.ID])}, c.action
	l.ports = c.m.declaredPorts(&bough.Node{ID: n.ID, Def: l.declared})
	if isAmong(n, c.m.Conditions) || n.Kind == bough.KindCondition || n.Kind == bough.KindUnknown && c.declared.conditions[n.ID] {
		l.role, l.takenForCondition, def = condition, n.Kind != bough.KindCondition, c.condition
		n.Kind = bough.KindCondition
	}
	allowed, narrowed := c.m.Results[n.Label()]
	if !narrowed {
		allowed, narrowed = c.m.Results[n.ID]
	}
	for _, status := range anyResult {
		if (l.role == action || status != bough.Running) && (!narrowed || slices.Contains(allowed, status)) {
			l.results = append(l.results, status)
		}
	}
	l.endless = isAmong(n, c.m.Endless) || slices.Equal(l.results, onlyRunning)
	c.leaves[n] = l
	return def
}

func (c *casting) leafOf(n *bough.Node) leaf {
	if n.Def == c.control || n.Def == c.sequential {
		return leaf{role: unknownControl, results: controlResults, ports: c.m.declaredPorts(&bough.Node{ID: n.ID})}
	}
	return c.leaves[n]
}

// isUsersLeaf is false for a control node with no children, which the compiler judges.
func isUsersLeaf(n *bough.Node) bool {
	return load.IsLeaf(n) && (n.Def == nil || !n.Def.Builtin && n.Def.Shape.Max == 0)
}

var anyScore = bough.ScoreOf(func(any) float64 { return 1 })

// prepare frees a node of its agent's scores, which become choices, and writes out the
// entries that its declaration implies, since a stand-in has none.
func (w *World) prepare(n *bough.Node) *bough.Node {
	for _, attr := range n.Attrs {
		if (attr.Name == "_score" || attr.Name == "_weight") && attr.Value == "" && !isBlank(attr) {
			n = n.With(attr.Name, anyScore)
		}
	}
	if isUsersLeaf(n) || w.isUnknownControl(n) {
		load.Connect(n, w.Files...)
	}
	return n
}

// Bare returns a tree as the search takes it, with no code in the user's leaves, for a scenario to script.
func (w *World) Bare(root *bough.Node) *bough.Node {
	return root.Rewrite(func(n *bough.Node) *bough.Node {
		n = w.prepare(n)
		if isUsersLeaf(n) {
			n.Def = nil
		}
		return n
	})
}

// isBlank is true for an attribute with neither text nor a Go value.
func isBlank(attr bough.Attr) bool { return attr == bough.Attr{Name: attr.Name} }

func isNamed(n *bough.Node, name string) bool { return n.Label() == name || n.ID == name }

func isAmong(n *bough.Node, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return isNamed(n, name) })
}
