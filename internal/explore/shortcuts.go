package explore

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// Two shortcuts spare a verifier the states in which it makes no difference that an action runs.

// forgetUnwatched marks the actions of which nobody asks whether they run: not the
// parent, nor a script, a property or the handover.
func (v *verifier) forgetUnwatched() {
	for i := range v.leaves {
		l := &v.leaves[i]
		parent := l.node.Parent
		if l.role != action || parent == nil {
			continue
		}
		// An unknown node may halt the action at any time, which an endless run would have to show.
		if !parent.Node.Def.Facts.StatusOnly && (v.leaves[parent.Index].role != unknownControl || v.m.duties.kept || v.m.coarse.jobs) {
			continue
		}
		handsOver := v.m.handover && (v.m.jobs || len(l.outputs) > 0 || l.mayBeCutShort() ||
			l.isUnder(func(n, _ *bough.NodeInfo) bool { return isReactive(n) }))
		l.forgotten = !handsOver && !hasScripts(l.node) && !v.isWatched(l.node, "running", "halted")
	}
}

func hasScripts(n *bough.NodeInfo) bool {
	for range scriptsOf(n) {
		return true
	}
	return false
}

func (v *verifier) isWatched(n *bough.NodeInfo, functions ...string) bool {
	return slices.ContainsFunc(v.watchers[n.Index], func(fact int) bool { return slices.Contains(functions, v.facts[fact].function) })
}

// likeIdle says, by node, whether the tree can do nothing while that action runs
// that it could not do with nothing running. That is so if a tick from the start can come to
// the action unseen, and a halt of it is unseen too. It makes a checklist linear.
//
// It is of no use to a property that looks ahead, since an action that runs must end.
func (v *verifier) likeIdle() []bool {
	like := make([]bool, len(v.leaves))
	if !v.m.jobs && !v.m.coarse.jobs && !v.m.duties.kept {
		v.markLikeIdle(v.program.Nodes()[0], like)
	}
	return like
}

func (v *verifier) markLikeIdle(n *bough.NodeInfo, like []bool) {
	l, known := &v.leaves[n.Index], n.Node.Def.Facts
	if hasScripts(n) || v.isWatched(n, "halted") {
		return
	}
	like[n.Index] = l.role == action && len(l.outputs) == 0
	if len(n.Children) > 1 && (known.Flow != facts.InOrder || known.Stepwise) {
		return
	}
	for _, child := range n.Children {
		v.markLikeIdle(child, like)
		// A reactive node ticks its earlier children in any case.
		if !known.Reactive && !v.mayPassUnseen(child, known.While) {
			return
		}
	}
}

// mayPassUnseen reports whether a node that starts may give a result at once, and leave no trace.
func (v *verifier) mayPassUnseen(n *bough.NodeInfo, result facts.Statuses) bool {
	l, known := &v.leaves[n.Index], n.Node.Def.Facts
	switch {
	case hasScripts(n) || len(v.watchers[n.Index]) > 0 || len(l.outputs) > 0:
		return false
	case known.Restates:
		return known.OnSuccess == result && v.mayPassUnseen(n.Children[0], facts.Success) ||
			known.OnFailure == result && v.mayPassUnseen(n.Children[0], facts.Failure)
	}
	return len(n.Children) == 0 && slices.ContainsFunc(l.results, func(status bough.Status) bool { return facts.Of(status) == result })
}
