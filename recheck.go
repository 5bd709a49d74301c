package bough

import "slices"

const recheckGuards = "recheck_guards"

// RecheckGuards makes a reactive node ask the leading conditions of each
// [Sequence] child on every tick, while the rest of that child keeps its place.
func (n *Node) RecheckGuards() *Node { return n.With(recheckGuards, true) }

// IsCondition reports whether the node only asks: a leaf that is declared as a
// condition, or an Inverter or Debounce of one.
func (n *Node) IsCondition() bool {
	for n != nil && n.Def != nil && n.Def.Facts.Restates && len(n.Children) == 1 {
		n = n.Children[0]
	}
	return n != nil && n.Kind == KindCondition
}

// recheckedChildren returns a reactive node's children, rewritten if it has recheck_guards:
// Sequence[conditions…, rest…] becomes ReactiveSequence[conditions…, Sequence[rest…]].
func recheckedChildren(n *Node, reactiveSequence *Def) []*Node {
	if !flag(n, recheckGuards) {
		return n.Children
	}
	children := slices.Clone(n.Children)
	for i, child := range children {
		if child == nil || child.Def != sequenceDef {
			continue
		}
		leading := slices.IndexFunc(child.Children, func(c *Node) bool { return !c.IsCondition() })
		if leading <= 0 {
			continue
		}
		rest := Sequence(child.Children[leading:]...)
		rest.Pos = child.Pos
		children[i] = child.Over(append(child.Children[:leading:leading], rest)...)
		children[i].ID, children[i].Def = reactiveSequence.ID, reactiveSequence
	}
	return children
}
