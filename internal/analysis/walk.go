package analysis

import "github.com/bough/bough"

// Nodes lists the nodes of some trees, parents first. A tree that many call is listed once.
func Nodes(roots ...*bough.Node) (nodes []*bough.Node) {
	entered := map[*bough.Node]bool{}
	for _, root := range roots {
		Walk(root, entered, func(n *bough.Node) { nodes = append(nodes, n) })
	}
	return nodes
}

// Walk visits the nodes of a tree and of those that it calls, parents first. It passes over
// the trees whose roots have been entered, and adds the others.
func Walk(root *bough.Node, entered map[*bough.Node]bool, visit func(*bough.Node)) {
	if !entered[root] {
		entered[root] = true
		descend(root, entered, visit)
	}
}

func descend(n *bough.Node, entered map[*bough.Node]bool, visit func(*bough.Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, child := range n.Children {
		if n.Kind == bough.KindSubTree {
			Walk(child, entered, visit)
		} else {
			descend(child, entered, visit)
		}
	}
}
