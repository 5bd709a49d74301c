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
	case known.Ports.Wait != "" && t[n].setting(known.Ports.Wait) != "0":
		return facts.Running
	case t.isLeaf(n):
		return likeliest(known.Returns, facts.Success)
	case known.Flow == facts.InOrder || known.Flow == facts.WithRemedy:
		return t.usualInOrder(n, usual)
	case known.Flow == facts.ByFirstChild:
		return t.usualBranch(n, usual[n+1], usual)
	}
	switch results := t.ofAnyChild(n, usual); {
	case results.Has(facts.Running):
		return facts.Running // even if another child may end the node first: a halt too many is the lesser harm
	case results == facts.Finished && t.needsAllFor(n).Has(facts.Success):
		return facts.Failure
	case results == facts.Finished:
		return facts.Success
	}
	return t[n].passOn(usual[n+1])
}

func (t Tree) usualInOrder(n int, usual []facts.Statuses) facts.Statuses {
	known, last := t[n].Facts, t.lastChild(n)
	for child := range t.children(n) {
		switch {
		case known.Flow == facts.WithRemedy && child == last:
		case known.Flow == facts.WithRemedy && usual[child] == facts.Failure:
			return runsOrFails(usual[last])
		case usual[child] != t[n].goesOnAfter():
			return usual[child]
		case known.Stepwise && child != last:
			return facts.Running
		}
	}
	return t[n].goesOnAfter()
}

// runsOrFails is what a node makes of its remedy's result.
func runsOrFails(remedy facts.Statuses) facts.Statuses {
	if remedy == facts.Running {
		return remedy
	}
	return facts.Failure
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

// passOn is what a parent makes of a child that has finished at once. One that is not known is taken to pass it on.
func (n *Node) passOn(result facts.Statuses) facts.Statuses {
	may := n.Facts.OnFailure
	if result == facts.Success {
		may = n.Facts.OnSuccess
	}
	if result == n.Facts.While && may.Has(facts.Running) && n.setting(n.Facts.Ports.Rounds) != "1" {
		return facts.Running // before its next round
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
