package explore

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load"
)

// casting replaces a tree's leaves by stand-ins.
type casting struct {
	world             *World
	conditions        map[string]bool // by ID
	action, condition *bough.Def
	leaves            map[*bough.Node]leaf
}

func newCasting(s *side, conditions map[string]bool) *casting {
	c := &casting{
		world: &s.m.World, conditions: conditions, leaves: map[*bough.Node]leaf{},
		action:    bough.Action("Action", standIn{side: s}).Def,
		condition: bough.Condition("Condition", standIn{side: s}).Def,
	}
	c.action.Facts.StandIn, c.condition.Facts.StandIn = true, true
	return c
}

// declaredConditions returns the IDs that either tree declares as conditions.
func declaredConditions(roots []*bough.Node) map[string]bool {
	ids := map[string]bool{}
	for _, root := range roots {
		root.Rewrite(func(n *bough.Node) *bough.Node {
			ids[n.ID] = ids[n.ID] || n.Kind == bough.KindCondition
			return n
		})
	}
	return ids
}

var anyResult = []bough.Status{bough.Success, bough.Failure, bough.Running}

func (c *casting) standIn(n *bough.Node) *bough.Def {
	if !isUsersLeaf(n) {
		return nil
	}
	named := slices.ContainsFunc(c.world.Conditions, func(name string) bool { return isNamed(n, name) })
	isCondition := named || n.Kind == bough.KindCondition || n.Kind == bough.KindUnknown && c.conditions[n.ID]
	l := leaf{isAction: !isCondition, ports: load.Ports(n, c.world.Files...), results: []bough.Status{}}
	allowed, narrowed := c.world.Results[n.Label()]
	if !narrowed {
		allowed, narrowed = c.world.Results[n.ID]
	}
	for _, status := range anyResult {
		if (l.isAction || status != bough.Running) && (!narrowed || slices.Contains(allowed, status)) {
			l.results = append(l.results, status)
		}
	}
	c.leaves[n] = l
	if isCondition {
		return c.condition
	}
	return c.action
}

// isUsersLeaf is false for a control node with no children, which the compiler judges.
func isUsersLeaf(n *bough.Node) bool {
	return load.IsLeaf(n) && (n.Def == nil || !n.Def.Builtin && n.Def.Shape.Max == 0)
}

// prepare frees a tree of its agent's scores, which become choices, and writes out the
// entries that its leaves' declarations imply, since stand-ins have none.
func (w *World) prepare(root *bough.Node) *bough.Node {
	anyScore := bough.ScoreOf(func(any) float64 { return 1 })
	return root.Rewrite(func(n *bough.Node) *bough.Node {
		for _, attr := range n.Attrs {
			if (attr.Name == "_score" || attr.Name == "_weight") && attr.Value == "" && !isBlank(attr) {
				n = n.With(attr.Name, anyScore)
			}
		}
		if isUsersLeaf(n) {
			load.Connect(n, w.Files...)
		}
		return n
	})
}

// Bare returns a tree as the search takes it, with no code in the user's leaves, for a scenario to script.
func (w *World) Bare(root *bough.Node) *bough.Node {
	return w.prepare(root).Rewrite(func(n *bough.Node) *bough.Node {
		if isUsersLeaf(n) {
			n.Def = nil
		}
		return n
	})
}

// isBlank is true for an attribute with neither text nor a Go value.
func isBlank(attr bough.Attr) bool { return attr == bough.Attr{Name: attr.Name} }

func isNamed(n *bough.Node, name string) bool { return n.Label() == name || n.ID == name }
