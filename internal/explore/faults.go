package explore

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/plain"
)

// checkNames refuses options that name nodes which the trees do not have.
func (m *machine) checkNames() error {
	leaves, actions, controls := map[string]bool{}, map[string]bool{}, map[string]bool{}
	var faults bough.Errors
	for _, s := range m.sides {
		for _, l := range s.leaves {
			if len(l.node.Children) > 0 {
				controls[l.node.Node.ID] = true
			} else if l.isStandIn() {
				leaves[l.node.Label()], leaves[l.node.Node.ID] = true, true
			}
			if l.role == action {
				actions[l.node.Label()], actions[l.node.Node.ID] = true, true
			}
			if l.isStandIn() && len(l.results) == 0 {
				faults = append(faults, errorAt(l.node, "it is left with no result that it can return"))
			}
		}
	}
	return fault.ByLine(slices.Concat(faults,
		unknown("leaf", slices.Concat(slices.Sorted(maps.Keys(m.Results)), m.Conditions), leaves),
		unknown("action", m.Endless, actions),
		unknown("control node", slices.Sorted(maps.Keys(m.Nodes)), controls)))
}

func unknown(what string, names []string, known map[string]bool) (faults bough.Errors) {
	for _, name := range names {
		if !known[name] {
			faults = append(faults, errorAt(nil, "the tree has no %s %q%s", what, name, plain.Hint(name, maps.Keys(known))))
		}
	}
	return faults
}

// undeclaredGuards reports the nodes whose recheck_guards finds no condition, though the leaves' code may declare some.
func (s *side) undeclaredGuards() (faults bough.Errors) {
	isGuarded := func(child *bough.NodeInfo) bool {
		return len(child.Children) > 1 && child.Children[0].Node.IsCondition()
	}
	for _, n := range s.program.Nodes() {
		if !isReactive(n) || !analysis.Is(n.Node, "recheck_guards", true) || slices.ContainsFunc(n.Children, isGuarded) {
			continue
		}
		for _, child := range n.Children {
			if child.Node.ID != "Sequence" || len(child.Children) < 2 {
				continue
			}
			first := child.Children[0]
			for first.Node.Def.Facts.Restates {
				first = first.Children[0]
			}
			if first.Node.Kind == bough.KindUnknown && s.leaves[first.Index].role == action && s.leaves[first.Index].declared == nil {
				faults = append(faults, errorAt(first, "recheck_guards asks %s again only if it is a condition: give --condition %[1]s, or declare it as an action", first.Label()))
			}
		}
	}
	return faults
}

// errorAt makes an error about a node, or with nil about none.
func errorAt(n *bough.NodeInfo, format string, args ...any) *bough.Error {
	err := &bough.Error{Err: fmt.Errorf(format, args...)}
	if n != nil {
		err.Pos, err.Path = n.Node.Pos, n.Path()
	}
	return err
}
