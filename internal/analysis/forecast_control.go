package analysis

import (
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
)

func (f *Forecast) control(n *bough.Node, known facts.Node) facts.Statuses {
	switch {
	case known.Flow == facts.InOrder && known.Stepwise:
		return f.stepwise(n, known.While)
	case known.Flow == facts.InOrder && known.Ports.Place == "":
		return f.inOrder(n, n.Children, known.While)
	case known.Flow == facts.ByFirstChild:
		return f.byFirstChild(n)
	case known.Flow == facts.OwnChoice && known.Ports.Cases != "":
		return f.cases(n, known.Ports.Cases)
	case known.Flow == facts.SideBySide && known.Staged:
		return f.stepwise(n, facts.Success)
	case known.Flow == facts.SideBySide && known.Ports.Successes != "":
		return f.parallel(n, known.Ports)
	case known.Flow == facts.WithRemedy:
		return f.withRemedy(n, known.Ports)
	}
	// It may tick any child, and make anything of its result.
	return facts.Finished | f.later(facts.Running) | f.union(n.Children)
}

func (f *Forecast) union(nodes []*bough.Node) (results facts.Statuses) {
	for _, n := range nodes {
		results |= f.Of(n)
	}
	return results
}

// verb gives the word for success or failure.
func verb(result facts.Statuses) string {
	if result == facts.Success {
		return "succeeds"
	}
	return "fails"
}

// inOrder is for children that are ticked one after another, for as long as they return goOn.
func (f *Forecast) inOrder(parent *bough.Node, children []*bough.Node, goOn facts.Statuses) facts.Statuses {
	var seen facts.Statuses
	allSkip := true
	for i, child := range children {
		results := f.Of(child)
		seen |= results
		allSkip = allSkip && results.Has(facts.Skipped)
		if !results.Has(goOn | facts.Skipped) {
			for _, rest := range children[i+1:] {
				f.neverTicked(rest, "%s never %s, so the %s stops there; reorder the two, or remove one", Mention(child), verb(goOn), parent.ID)
			}
			return seen &^ (goOn | facts.Skipped)
		}
	}
	return seen&^facts.Skipped | when(allSkip, facts.Skipped)
}

// stepwise is inOrder for nodes that may begin a tick in the middle, and so lose count of skipped children.
func (f *Forecast) stepwise(n *bough.Node, goOn facts.Statuses) facts.Statuses {
	results := f.inOrder(n, n.Children, goOn)
	return results | f.later(facts.Running) | when(results.Has(facts.Skipped), goOn)
}

func (f *Forecast) byFirstChild(n *bough.Node) facts.Statuses {
	condition := f.Of(n.Children[0])
	unanswered := condition // the results for which there is no branch
	var results facts.Statuses
	for i, branch := range n.Children[1:] {
		answer := []facts.Statuses{facts.Success, facts.Failure}[i]
		unanswered &^= answer
		if condition.Has(answer) {
			results |= f.Of(branch)
		} else {
			f.neverTicked(branch, "the condition of its %s, %s, never %s; correct the condition, or remove the branch", n.ID, n.Children[0].Label(), verb(answer))
		}
	}
	return results | unanswered
}

func (f *Forecast) cases(n *bough.Node, prefix string) facts.Statuses {
	var earlier []string
	for i, child := range n.Children[:len(n.Children)-1] {
		port := fmt.Sprint(prefix, i+1)
		value, ok := Constant[string](n, port)
		if !ok {
			continue
		}
		// A version 3 BlackboardCheck is read as a Switch2 with a leaf that only fails in its spare case.
		isFiller := Facts(child).Returns == facts.Failure
		for _, other := range earlier {
			if board.Alike(board.Literal(value), board.Literal(other), nil) && !isFiller {
				f.neverTicked(child, "an earlier case of its %s is %q too; give %s a value of its own", n.ID, other, port)
			}
		}
		earlier = append(earlier, value)
	}
	return f.union(n.Children)
}

func (f *Forecast) withRemedy(n *bough.Node, ports facts.Ports) facts.Statuses {
	last := len(n.Children) - 1
	tried, remedy := f.inOrder(n, n.Children[:last], facts.Success), n.Children[last]
	if ports.Rounds != "" && Is(n, ports.Rounds, 0) {
		f.neverTicked(remedy, "%s is 0; give 1 or more, or remove the %s", ports.Rounds, n.ID)
		return tried
	}
	alsoOnHalt := ports.RemedyOnHalt != "" && !Is(n, ports.RemedyOnHalt, false)
	if !tried.Has(facts.Failure) && !alsoOnHalt {
		f.neverTicked(remedy, "it is there to handle a failure, and what comes before it never fails; let that fail, or remove this")
	}
	return tried | when(tried.Has(facts.Failure), f.Of(remedy)&facts.Running)
}
