package handover

import (
	"slices"

	"github.com/bough/bough/internal/analysis/facts"
)

// usualResults gives the one status that each node returns as it starts, if all
// goes well: conditions hold, instant actions succeed and long ones run.
func usualResults(tree Tree) []facts.Statuses {
	usual := make([]facts.Statuses, len(tree))
	for n := range slices.Backward(tree) {
		usual[n] = tree.usualResult(n, usual)
	}
	return usual
}

func (t Tree) usualResult(n int, usual []facts.Statuses) facts.Statuses {
	known := t[n].Facts
	switch {
	case t[n].Role == Condition:
		return facts.Success
	case t[n].Role == Polled || t[n].Role == Outside:
		return facts.Running
	case t.isLeaf(n):
		return likeliest(known.Returns, facts.Success)
	case known.Flow == facts.InOrder:
		for child := range t.children(n) {
			if usual[child] != known.While {
				return usual[child]
			}
		}
		return known.While
	case known.Flow == facts.ByFirstChild:
		return t.usualBranch(n, usual[n+1], usual)
	}
	for child := range t.children(n) {
		if usual[child] == facts.Running {
			return facts.Running
		}
	}
	return passedOn(known, usual[n+1])
}

// usualBranch is for a node whose first child's answer chooses between its others.
func (t Tree) usualBranch(n int, answer facts.Statuses, usual []facts.Statuses) facts.Statuses {
	then := t[n+1].End
	otherwise := t[then].End
	switch {
	case answer == facts.Success:
		return usual[then]
	case answer == facts.Failure && otherwise < t[n].End:
		return usual[otherwise]
	}
	return answer
}

// passedOn is what a parent makes of a child that has finished. One that is not known is taken to pass it on.
func passedOn(known *facts.Node, result facts.Statuses) facts.Statuses {
	may := known.OnFailure
	if result == facts.Success {
		may = known.OnSuccess
	}
	if may.Has(result) {
		return result
	}
	return likeliest(may, result)
}

func likeliest(may, unknown facts.Statuses) facts.Statuses {
	for _, status := range []facts.Statuses{facts.Running, facts.Success, facts.Failure} {
		if may.Has(status) {
			return status
		}
	}
	return unknown
}

// possibleResults gives all that each node may ever return, given what outside work
// may. Where it is not sure, it allows more.
func possibleResults(tree Tree, outside facts.Statuses) []facts.Statuses {
	possible := make([]facts.Statuses, len(tree))
	for n := range slices.Backward(tree) {
		switch {
		case tree[n].Guarded:
			possible[n] = facts.Any
		case tree[n].Role == Outside:
			possible[n] = outside
		default:
			possible[n] = tree.possibleResult(n, possible)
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
	case known.Flow == facts.InOrder && known.Ports.Place == "":
		return facts.Running | t.possibleInOrder(n, t[n].End, known.While, possible)
	case known.Flow == facts.WithRemedy:
		return facts.Running | t.possibleInOrder(n, t.lastChild(n), facts.Success, possible)
	case known.Flow == facts.ByFirstChild:
		return t.possibleByFirstChild(n, possible)
	case known.Flow == facts.SideBySide && t.ofAnyChild(n, possible) == facts.Running:
		return facts.Running
	case known.Ports.Cases != "":
		return t.ofAnyChild(n, possible)
	case known.OnSuccess == 0:
		return facts.Any
	}
	child, may := possible[n+1], facts.Running
	if known.Ports.Rounds == "" {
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

func (t Tree) ofAnyChild(n int, possible []facts.Statuses) (may facts.Statuses) {
	for child := range t.children(n) {
		may |= possible[child]
	}
	return may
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
