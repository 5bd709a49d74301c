package handover

import "github.com/bough/bough/internal/analysis/facts"

// Starvation is outside work that a reactive node starts again on every tick, and
// which then halts other outside work, so that this can never finish.
type Starvation struct{ Reactive, Restarted, Starved int }

// Starved finds the children of reactive nodes that let the tick go on only once
// their outside work has finished, and that have outside work after them.
func Starved(tree Tree) (found []Starvation) {
	outside := tree.count(func(n *Node) bool { return n.Role == Outside })
	if !outside.anyIn(0, len(tree)) {
		return nil
	}
	withoutWork := possibleResults(tree, facts.Running)
	withWork := possibleResults(tree, facts.Running|facts.Finished)
	for n := range tree {
		if !tree.isReactive(n) {
			continue
		}
		goOn := tree[n].Facts.While | facts.Skipped
		for child := range tree.children(n) {
			if withoutWork[child].Has(goOn) {
				continue
			}
			if later := tree[child].End; withWork[child].Has(goOn) && outside.anyIn(later, tree[n].End) {
				found = append(found, Starvation{n, tree.firstOutside(child), tree.firstOutside(later)})
			}
			break
		}
	}
	return found
}

func (t Tree) firstOutside(from int) int {
	for t[from].Role != Outside {
		from++
	}
	return from
}
