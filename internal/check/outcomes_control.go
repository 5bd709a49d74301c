package check

import (
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

func (f *forecast) control(n *bough.Node) outcomes {
	switch typeOf(n) {
	case "Sequence", "ReactiveSequence":
		return f.inTurn(n, n.Children, success)
	case "Fallback", "Selector", "ReactiveFallback":
		return f.inTurn(n, n.Children, failure)
	case "AsyncSequence", "SequenceWithMemory", "PipelineSequence":
		return f.stepwise(n, success)
	case "AsyncFallback":
		return f.stepwise(n, failure)
	case "IfThenElse", "WhileDoElse":
		return f.choice(n)
	case "Switch2", "Switch3", "Switch4", "Switch5", "Switch6":
		return f.cases(n)
	case "Parallel":
		return f.parallel(n)
	case "TryCatch":
		tries, catch := n.Children[:len(n.Children)-1], n.Children[len(n.Children)-1]
		return f.remedy(f.inTurn(n, tries, success), catch, !is(n, "catch_on_halt", false))
	case "RecoveryNode":
		if is(n, "number_of_retries", 0) {
			f.dead(n.Children[1], "number_of_retries is 0; give 1 or more, or remove the RecoveryNode")
			return f.of(n.Children[0])
		}
		return f.remedy(f.of(n.Children[0]), n.Children[1], false)
	}
	return f.anyParent(n)
}

// verb gives the word for success or failure.
func (o outcomes) verb() string {
	if o == success {
		return "succeeds"
	}
	return "fails"
}

// inTurn is for children that are ticked one after another, for as long as they return goOn.
func (f *forecast) inTurn(parent *bough.Node, children []*bough.Node, goOn outcomes) outcomes {
	var seen outcomes
	allSkip := true
	for i, child := range children {
		o := f.of(child)
		seen, allSkip = seen|o, allSkip && o.has(skipped)
		if !o.has(goOn | skipped) {
			for _, rest := range children[i+1:] {
				f.dead(rest, "%s never %s, so the %s stops there; reorder the two, or remove one", mention(child), goOn.verb(), parent.ID)
			}
			return seen &^ (goOn | skipped)
		}
	}
	return seen&^skipped | when(allSkip, skipped)
}

// stepwise is inTurn for nodes that may begin a tick in the middle, and so lose count of skipped children.
func (f *forecast) stepwise(n *bough.Node, goOn outcomes) outcomes {
	o := f.inTurn(n, n.Children, goOn)
	return o | f.later(running) | when(o.has(skipped), goOn)
}

func (f *forecast) choice(n *bough.Node) outcomes {
	condition := f.of(n.Children[0])
	o := condition &^ success
	if len(n.Children) == 3 {
		o &^= failure
	}
	for i, branch := range n.Children[1:] {
		if answer := []outcomes{success, failure}[i]; condition.has(answer) {
			o |= f.of(branch)
		} else {
			f.dead(branch, "the condition of its %s, %s, never %s; correct the condition, or remove the branch", n.ID, n.Children[0].Label(), answer.verb())
		}
	}
	return o
}

func (f *forecast) cases(n *bough.Node) outcomes {
	var earlier []string
	for i, child := range n.Children[:len(n.Children)-1] {
		value, ok := constant[string](n, fmt.Sprint("case_", i+1))
		if !ok {
			continue
		}
		for _, other := range earlier {
			// A version 3 BlackboardCheck is read as a Switch2 with such a filler.
			if board.Alike(board.Literal(value), board.Literal(other), nil) && typeOf(child) != "AlwaysFailure" {
				f.dead(child, "an earlier case of its %s is %q too; give case_%d a value of its own", n.ID, other, i+1)
			}
		}
		earlier = append(earlier, value)
	}
	return f.union(n.Children)
}

// remedy is for a child that is ticked once what was tried fails.
func (f *forecast) remedy(tried outcomes, child *bough.Node, alsoOnHalt bool) outcomes {
	if !tried.has(failure) && !alsoOnHalt {
		f.dead(child, "it is there to handle a failure, and what comes before it never fails; let that fail, or remove this")
	}
	return tried | when(tried.has(failure), f.of(child)&running)
}
