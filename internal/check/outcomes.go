package check

import (
	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

// outcomes is a set of statuses.
type outcomes uint8

const (
	success outcomes = 1 << bough.Success
	failure outcomes = 1 << bough.Failure
	running outcomes = 1 << bough.Running
	skipped outcomes = 1 << bough.Skipped
)

// has reports whether the sets meet.
func (o outcomes) has(other outcomes) bool { return o&other != 0 }

func when(holds bool, o outcomes) outcomes {
	if holds {
		return o
	}
	return 0
}

// forecast says what nodes may return, working out each once.
type forecast struct {
	*checker
	// atStart asks what a node likely returns on the tick that starts it, on which
	// a long action only runs. Otherwise the answer is all that it could ever return.
	atStart bool
	known   map[*bough.Node]outcomes
	// dead is told of each node that can never be ticked.
	dead func(n *bough.Node, format string, args ...any)
}

// later is for outcomes that take time, or are no sign of long work.
func (f *forecast) later(o outcomes) outcomes { return when(!f.atStart, o) }

// guards are the scripts that may answer for a node, in the order that they are asked.
var guards = []struct {
	attribute string
	firesOn   bool
	result    outcomes
}{{"_failureIf", true, failure}, {"_successIf", true, success}, {"_skipIf", true, skipped}, {"_while", false, skipped}}

func (f *forecast) of(n *bough.Node) outcomes {
	o, ok := f.known[n]
	if !ok {
		o = f.guarded(n)
		f.known[n] = o
	}
	return o
}

func (f *forecast) guarded(n *bough.Node) (o outcomes) {
	for _, guard := range guards {
		source := given(n, guard.attribute)
		if source == "" {
			continue
		}
		fires, passes := f.answers(source)
		if !guard.firesOn {
			fires, passes = passes, fires
		}
		if o |= when(fires, guard.result); !passes {
			f.dead(n, "its %s is always %t; correct the script, or remove the node", guard.attribute, guard.firesOn)
			return o
		}
	}
	return o | f.unguarded(n)
}

func (f *forecast) unguarded(n *bough.Node) outcomes {
	switch {
	case len(n.Children) == 0:
		return f.leaf(n)
	case typeOf(n) == "":
		return f.anyParent(n)
	case n.Def.Kind == bough.KindControl:
		return f.control(n)
	}
	return f.decorator(n)
}

func (f *forecast) leaf(n *bough.Node) outcomes {
	switch typeOf(n) {
	case "AlwaysSuccess", "Script", "UnsetBlackboard":
		return success
	case "SetBlackboard":
		_, copies := board.ParseKey("value", given(n, "value"))
		return success | when(copies, failure)
	case "AlwaysFailure":
		return failure
	case "WasEntryUpdated":
		return success | failure
	case "ScriptCondition":
		yes, no := f.answers(given(n, "code"))
		return when(yes, success) | when(no, failure)
	case "Sleep":
		if is(n, "msec", 0.0) {
			return success
		}
		return running | f.later(success)
	}
	if f.atStart && n.Kind != bough.KindSubTree && f.roleOf(n) == lasting {
		return running
	}
	return success | failure | f.later(when(n.Kind != bough.KindCondition, running))
}

// anyParent is for a node that may tick any child, and make anything of its result.
func (f *forecast) anyParent(n *bough.Node) outcomes {
	return success | failure | f.later(running) | f.union(n.Children)
}

func (f *forecast) union(nodes []*bough.Node) (o outcomes) {
	for _, n := range nodes {
		o |= f.of(n)
	}
	return o
}

func (f *forecast) decorator(n *bough.Node) outcomes {
	child := f.of(n.Children[0])
	mapped := func(onSuccess, onFailure outcomes) outcomes {
		return child&(running|skipped) | when(child.has(success), onSuccess) | when(child.has(failure), onFailure)
	}
	switch typeOf(n) {
	case "SubTree", "Debounce":
		return child
	case "Inverter":
		return mapped(failure, success)
	case "ForceSuccess":
		return mapped(success, success)
	case "ForceFailure":
		return mapped(failure, failure)
	case "KeepRunningUntilFailure":
		return child&failure | running
	case "Repeat":
		return f.rounds(n, "num_cycles", success)
	case "RetryUntilSuccessful":
		return f.rounds(n, "num_attempts", failure)
	case "Timeout":
		return child | f.later(when(child.has(running), failure))
	case "Delay":
		if is(n, "delay_msec", 0.0) {
			return child
		}
		return running | f.later(child)
	case "RateController", "WaitValueUpdate":
		return child | f.later(running)
	case "Cooldown", "SingleTrigger":
		return child | failure
	case "SkipUnlessUpdated":
		return child | skipped
	case "RunOnce":
		if is(n, "then_skip", false) {
			return child | when(f.atStart, success|failure)
		}
		return child | skipped
	case "Precondition":
		yes, no := f.answers(given(n, "if"))
		if !yes {
			f.dead(n.Children[0], "the script of the Precondition above it is always false; correct the script, or remove both")
		}
		return when(yes, child) | when(no, f.statusIn(n, "else"))
	}
	return child&failure | running | f.statusIn(n, "if_empty") // a Loop
}

func (f *forecast) statusIn(n *bough.Node, port string) outcomes {
	if status, ok := constant[bough.Status](n, port); ok {
		return 1 << status
	}
	return success | failure | f.later(running|skipped)
}

// rounds is for a node that runs its child again after each goOn.
func (f *forecast) rounds(n *bough.Node, port string, goOn outcomes) outcomes {
	child := f.of(n.Children[0])
	switch count, known := constant[int](n, port); {
	case !known:
		return child | f.later(goOn|running)
	case count == bough.Forever:
		return child&^goOn | when(child.has(goOn), running)
	case count < 1:
		f.dead(n.Children[0], "%s is %d; give 1 or more, or -1 for no limit", port, count)
		return goOn
	}
	return child | f.later(when(child.has(goOn), running))
}
