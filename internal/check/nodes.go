package check

import (
	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
)

// isCall reports whether n is a SubTree whose tree was found.
func isCall(n *bough.Node) bool { return n.Kind == bough.KindSubTree && analysis.Facts(n).Known() }

// isSequence reports whether n is a plain Sequence, which resumes at its running child and keeps nothing.
func isSequence(n *bough.Node) bool {
	return analysis.Facts(n) == facts.Node{Flow: facts.InOrder, While: facts.Success}
}

// isReactive reports whether n begins at its first child on every tick, and goes on after one of the given results.
func isReactive(n *bough.Node, goOn facts.Statuses) bool {
	known := analysis.Facts(n)
	return known.Flow == facts.InOrder && known.Reactive && known.While.Has(goOn)
}

// attributeNames spares a search of a node's attributes for each of many names.
func attributeNames(n *bough.Node) map[string]bool {
	names := make(map[string]bool, len(n.Attrs))
	for _, attr := range n.Attrs {
		names[attr.Name] = true
	}
	return names
}

// distinct lists the nodes of some trees, each once however often its tree is called.
func distinct(roots []*bough.Node) (nodes []*bough.Node) {
	entered := map[*bough.Node]bool{nil: true}
	for _, root := range roots {
		walk(root, entered, func(n *bough.Node) { nodes = append(nodes, n) })
	}
	return nodes
}

// walk visits the nodes of a tree and of those that it calls, parents first, but for the roots that have been entered.
func walk(root *bough.Node, entered map[*bough.Node]bool, visit func(*bough.Node)) {
	if entered[root] {
		return
	}
	entered[root] = true
	var descend func(*bough.Node)
	descend = func(n *bough.Node) {
		visit(n)
		if isCall(n) {
			walk(n.Children[0], entered, visit)
			return
		}
		for _, child := range n.Children {
			descend(child)
		}
	}
	descend(root)
}
