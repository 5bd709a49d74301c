package handover

import (
	"slices"

	"github.com/bough/bough/internal/analysis/facts"
)

// possibleResults gives all that each node may ever return, given what outside work
// may. Where it is not sure, it allows more.
func possibleResults(tree Tree, outside facts.Statuses) []facts.Statuses {
	possible := make([]facts.Statuses, len(tree))
	for n := range slices.Backward(tree) {
		possible[n] = outside
		if tree[n].Role != Outside {
			possible[n] = tree.possibleResult(n, possible)
		}
		for _, guard := range facts.Guards {
			if tree[n].setting(guard.Attribute) != "" {
				possible[n] |= guard.Result
			}
		}
	}
	return possible
}

func (t Tree) possibleResult(n int, possible []facts.Statuses) facts.Statuses {
	known := t[n].Facts
	switch {
	case !known.Known() && t.isLeaf(n):
		return facts.Finished | facts.Running
	case t.isLeaf(n):
		return known.Returns
	case known.KeepsPlace: // and so a later child may go on failing, with no need of those before it
		return facts.Running | t.possibleInOrder(n, t[n].End, known.While, possible) | t.ofAnyChild(n, possible)&facts.Failure
	case known.Flow == facts.InOrder && known.Ports.Place == "":
		return facts.Running | t.possibleInOrder(n, t[n].End, known.While, possible)
	case known.Flow == facts.WithRemedy:
		return facts.Running | t.possibleInOrder(n, t.lastChild(n), facts.Success, possible)
	case known.Flow == facts.ByFirstChild:
		return t.possibleByFirstChild(n, possible)
	case known.Staged:
		return facts.Running | t.possibleInOrder(n, t[n].End, facts.Success, possible)
	case known.Flow == facts.SideBySide:
		return t.possibleSideBySide(n, possible)
	case known.Flow == facts.OwnChoice && known.While != 0:
		return t.possibleInAnyOrder(n, possible)
	case known.Ports.Cases != "":
		return t.ofAnyChild(n, possible)
	case known.OnSuccess == 0:
		return facts.Any
	}
	child, may := possible[n+1], facts.Running
	if known.While == 0 {
		may |= known.Instead // a loop of no rounds is not worth allowing for
	}
	if child.Has(facts.Success) {
		may |= known.OnSuccess
	}
	if child.Has(facts.Failure) {
		may |= known.OnFailure
	}
	return may | child&facts.Skipped
}

func (t Tree) possibleSideBySide(n int, possible []facts.Statuses) facts.Statuses {
	if !slices.ContainsFunc(slices.Collect(t.children(n)), func(child int) bool { return possible[child] == facts.Running }) {
		return facts.Any
	}
	may := t.ofAnyChild(n, possible)
	if may.Has(facts.Skipped) {
		may |= facts.Success
	}
	return facts.Running | may&t[n].Facts.CutsShort&^t.needsAllFor(n)
}

// possibleInAnyOrder is for a fallback that chooses which child to try. It may fail with some untried.
func (t Tree) possibleInAnyOrder(n int, possible []facts.Statuses) facts.Statuses {
	for child := range t.children(n) {
		if possible[child] != facts.Running || t[child].setting(facts.Weight) != "" {
			return facts.Running | facts.Failure | t.ofAnyChild(n, possible)
		}
	}
	return facts.Running
}

func (t Tree) possibleByFirstChild(n int, possible []facts.Statuses) facts.Statuses {
	answers, then := possible[n+1], t[n+1].End
	may := answers &^ facts.Finished
	if answers.Has(facts.Success) {
		may |= possible[then]
	}
	if otherwise := t[then].End; answers.Has(facts.Failure) && otherwise < t[n].End {
		return may | possible[otherwise]
	}
	return may | answers&facts.Failure
}

// possibleInOrder is for the children before end, which go on after while.
func (t Tree) possibleInOrder(n, end int, while facts.Statuses, possible []facts.Statuses) (may facts.Statuses) {
	goOn := while | facts.Skipped
	for child := n + 1; child < end; child = t[child].End {
		may |= possible[child]
		if !possible[child].Has(goOn) {
			return may &^ goOn
		}
	}
	return may
}
