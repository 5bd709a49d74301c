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
