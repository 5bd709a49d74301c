package analysis

import (
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/script"
)

// Forecast says what the nodes of a tree may return, working out each once.
type Forecast struct {
	atStart     bool
	isLong      func(leaf *bough.Node) bool
	unreachable func(n *bough.Node, reason string)
	known       map[*bough.Node]facts.Statuses
}

// Ever forecasts all that a node could ever return, if users' leaves are never
// skipped. It tells unreachable of each node that can never be ticked, with the cure.
func Ever(unreachable func(n *bough.Node, reason string)) *Forecast {
	return &Forecast{unreachable: unreachable, known: map[*bough.Node]facts.Statuses{}}
}

// AtStart forecasts what a node likely returns on the tick that starts it, on which
// a long action only runs. It asks isLong about users' leaves.
func AtStart(isLong func(leaf *bough.Node) bool) *Forecast {
	return &Forecast{atStart: true, isLong: isLong, known: map[*bough.Node]facts.Statuses{}}
}

// Of returns what a node, or a guard in its place, may return.
func (f *Forecast) Of(n *bough.Node) facts.Statuses {
	results, ok := f.known[n]
	if !ok {
		results = f.guarded(n)
		f.known[n] = results
	}
	return results
}

func (f *Forecast) guarded(n *bough.Node) (results facts.Statuses) {
	for _, guard := range facts.Guards {
		source := Given(n, guard.Attribute)
		if source == "" {
			continue
		}
		fires, passes := answers(source)
		if !guard.FiresOn {
			fires, passes = passes, fires
		}
		results |= when(fires, guard.Result)
		if !passes {
			f.neverTicked(n, "its %s is always %t; correct the script, or remove the node", guard.Attribute, guard.FiresOn)
			return results
		}
	}
	return results | f.Unguarded(n)
}

// Unguarded returns what a node may return once its guards have let it start.
func (f *Forecast) Unguarded(n *bough.Node) facts.Statuses {
	known := Facts(n)
	switch {
	case known.Returns != 0:
		return f.leaf(n, known)
	case known.OnSuccess != 0:
		return f.decorator(n, known)
	case len(n.Children) == 0:
		return f.anyLeaf(n)
	}
	return f.control(n, known)
}

func (f *Forecast) anyLeaf(n *bough.Node) facts.Statuses {
	if f.atStart && n.Kind != bough.KindSubTree && f.isLong(n) {
		return facts.Running
	}
	return facts.Finished | f.later(when(n.Kind != bough.KindCondition, facts.Running))
}

func (f *Forecast) leaf(n *bough.Node, known facts.Node) facts.Statuses {
	switch ports := known.Ports; {
	case ports.Question != "":
		yes, no := answers(Given(n, ports.Question))
		return when(yes, facts.Success) | when(no, facts.Failure)
	case ports.Wait != "":
		return f.afterWait(n, ports.Wait, known.Returns&^facts.Running)
	}
	return Possible(n)
}

func (f *Forecast) decorator(n *bough.Node, known facts.Node) facts.Statuses {
	child := f.Of(n.Children[0])
	results := decorated(known, child) | f.later(when(child.Has(facts.Running), known.CutsShort))
	if known.Echoes {
		results &^= facts.Finished &^ child
	}
	switch ports := known.Ports; {
	case ports.Rounds != "":
		return f.rounds(n, ports.Rounds, known.While)
	case ports.Wait != "":
		return f.afterWait(n, ports.Wait, results)
	case ports.SkipWhenDone != "" && Is(n, ports.SkipWhenDone, false):
		return results | when(f.atStart, facts.Finished)
	case ports.SkipWhenDone != "":
		return results | facts.Skipped
	case ports.Question != "":
		yes, no := answers(Given(n, ports.Question))
		if !yes {
			f.neverTicked(n.Children[0], "the script of the %s above it is always false; correct the script, or remove both", n.ID)
		}
		return when(yes, results) | when(no, f.instead(n, known))
	}
	return results | f.instead(n, known)
}

// instead returns what a decorator may return without ticking its child.
func (f *Forecast) instead(n *bough.Node, known facts.Node) facts.Statuses {
	if known.Ports.Instead == "" {
		return known.Instead&^facts.Running | f.later(known.Instead&facts.Running)
	}
	if status, ok := Constant[bough.Status](n, known.Ports.Instead); ok {
		return facts.Of(status)
	}
	return facts.Finished | f.later(facts.Running|facts.Skipped)
}

// afterWait is for a node that runs for as long as a port says, and then gives the results.
func (f *Forecast) afterWait(n *bough.Node, port string, results facts.Statuses) facts.Statuses {
	if Is(n, port, 0.0) {
		return results
	}
	return facts.Running | f.later(results)
}

// rounds is for a node that runs its child again after each goOn.
func (f *Forecast) rounds(n *bough.Node, port string, goOn facts.Statuses) facts.Statuses {
	child := f.Of(n.Children[0])
	switch count, ok := Constant[int](n, port); {
	case !ok:
		return child | f.later(goOn|facts.Running)
	case count == bough.Forever:
		return child&^goOn | when(child.Has(goOn), facts.Running)
	case count < 1:
		f.neverTicked(n.Children[0], "%s is %d; give 1 or more, or -1 for no limit", port, count)
		return goOn
	}
	return child | f.later(when(child.Has(goOn), facts.Running))
}

// later is for results that take time, or are no sign of long work.
func (f *Forecast) later(results facts.Statuses) facts.Statuses { return when(!f.atStart, results) }

func (f *Forecast) neverTicked(n *bough.Node, format string, args ...any) {
	if f.unreachable != nil {
		f.unreachable(n, fmt.Sprintf(format, args...))
	}
}

// answers reports whether a script may be true, and whether it may be false.
func answers(source string) (yes, no bool) {
	found, _ := script.Inspect(source)
	return !found.Constant || found.Truth, !found.Constant || !found.Truth
}
