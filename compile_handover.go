package bough

import (
	"slices"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/handover"
)

const urgentAttr = "_urgent"

// Urgent lets an action begin without waiting for displaced actions to return.
// It is for an emergency stop, which must not wait for the drive that it interrupts.
func (n *Node) Urgent() *Node { return n.With(urgentAttr, true) }

// isUsersAction is false for built-in leaves and tools' stand-ins, which touch
// nothing outside the tree and so take no part in the handover.
func isUsersAction(n *node) bool {
	def := n.Node.Def
	return def != nil && def.Kind == KindAction && !def.Builtin && !def.Facts.StandIn
}

// mayCleanUp is true of a node whose port for cleanup is not left false.
func mayCleanUp(n *node) bool {
	if n.Node.Def == nil || n.Node.Def.Facts.Ports.RemedyOnHalt == "" {
		return false
	}
	on, notConstant := parseFlag(n.Node, n.Node.Def.Facts.Ports.RemedyOnHalt)
	return on || notConstant != nil
}

// surveyActions decides whether actions may have to wait. That comes before
// nodes are bound, since an instant action that waits is running.
func (b *binder) surveyActions() {
	b.hasActions = slices.ContainsFunc(b.nodes, isUsersAction)
	b.holdsBack = b.hasActions && slices.ContainsFunc(b.nodes, func(n *node) bool {
		// A tree that holds back nothing waits as a whole after a Swap, which an urgent action must not.
		return mayCleanUp(n) || isUsersAction(n) && (n.Node.Def.Work != nil || flag(n.Node, urgentAttr))
	})
	b.needsExtras = b.needsExtras || b.holdsBack
}

// bindAction gives a leaf its part in the handover, if it has one.
func (b *binder) bindAction(n *node, a action) {
	if isUsersAction(n) {
		b.bindFlag(n, urgentAttr)
		a.node, a.urgent = n, flag(n.Node, urgentAttr)
		n.action = &a
		n.mayRun = n.mayRun || b.holdsBack && !a.urgent
	}
}

// catcherOf returns the nearest TryCatch that cleans up after a node, or nil.
func catcherOf(n *node) *catcher {
	for ; n.Parent != nil; n = n.Parent {
		if c := n.Parent.catcher; c != nil && n != c.branch() {
			return c
		}
	}
	return nil
}

// planHandover applies package handover's rules to the bound tree.
func (b *binder) planHandover() {
	if !b.hasActions {
		return
	}
	tree := b.handoverTree()
	for _, s := range handover.Starved(tree) {
		if b.firstRules {
			break
		}
		b.fail(b.nodes[s.Restarted], "%[1]s starts it again on every tick, and that halts %[2]s, which can never finish; "+
			"make it a condition or an instant action, put a condition before it that ends it, or use a %[3]s that is not reactive",
			b.nodes[s.Reactive].Label(), b.nodes[s.Starved].Label(), plainKindOf(b.nodes[s.Reactive]))
	}
	if b.holdsBack {
		b.assignLanes(tree)
	}
	b.assignRivals(tree)
}

func plainKindOf(reactive *node) string {
	if reactive.Node.Def.Facts.While.Has(facts.Success) {
		return "Sequence"
	}
	return "Fallback"
}

func (b *binder) handoverTree() handover.Tree {
	tree := make(handover.Tree, len(b.nodes))
	for i, n := range b.nodes {
		tree[i] = handover.Node{
			End: n.End, Facts: &n.Node.Def.Facts, Attrs: n.Node,
			Guarded: b.recipeOf(n).guards.mayRefuse(), Concurrent: n.isParallel(), Holds: n.holdsSomething(),
		}
		if a := n.action; a != nil {
			tree[i].Role, tree[i].Eager = a.role, a.start != nil
			tree[i].Guarded = tree[i].Guarded || a.canStart != nil
		} else if n.Node.IsCondition() {
			tree[i].Role = handover.Condition
		}
	}
	return tree
}

func (b *binder) assignLanes(tree handover.Tree) {
	lanes, forks := handover.Lanes(tree)
	for i, n := range b.nodes {
		n.fork = forks[i]
		if n.action != nil {
			n.action.lane, n.action.catcher = lanes[i], catcherOf(n)
		}
		if n.catcher != nil {
			n.catcher.lane, n.catcher.outer = lanes[i], catcherOf(n)
		}
	}
}

// assignRivals also numbers the actions that have any, and lays out the words for their attempts.
func (b *binder) assignRivals(tree handover.Tree) {
	known := map[*handover.Rival]*rival{nil: nil}
	attemptsBefore := make([]int, len(b.nodes)+1)
	for i, rivals := range handover.Rivals(tree) {
		attemptsBefore[i+1] = attemptsBefore[i]
		a := b.nodes[i].action
		if a == nil || a.role == handover.Outside {
			continue
		}
		if rivals != nil && (rivals.Holds || b.holdsBack) && !b.firstRules {
			a.rivals, a.attempt = b.rivalOf(rivals, known), attemptsBefore[i]
			a.contested = contestedBy(a.rivals, a.node)
			b.attemptedUnder = append(b.attemptedUnder, a.rivals.reactive)
			attemptsBefore[i+1]++
		}
		a.gated = b.holdsBack || a.rivals != nil || a.canStart != nil || a.start != nil
	}
	for _, n := range b.nodes {
		if n.control != nil {
			n.control.firstAttempt, n.control.endAttempt = attemptsBefore[n.Index], attemptsBefore[n.End]
		}
	}
	b.attempts = attemptsBefore[len(b.nodes)]
	b.firstAttemptWord = b.newWords((b.attempts + attemptsPerWord - 1) / attemptsPerWord)
}

func (b *binder) rivalOf(r *handover.Rival, known map[*handover.Rival]*rival) *rival {
	made, ok := known[r]
	if !ok {
		reactive := b.nodes[r.Reactive]
		made = &rival{reactive: reactive, place: reactive.place, marks: marksOf(r.First, r.End), outer: b.rivalOf(r.Outer, known)}
		if made.outer == nil {
			made.end = made.marks.end()
		} else if made.outer.place == made.place {
			made.end = made.outer.end
		}
		known[r] = made
	}
	return made
}

func contestedBy(r *rival, action *node) marks {
	if r.place != action.place || r.end == 0 {
		return anyMark // the action's own place says nothing of them
	}
	first := action.mark() + hasty
	return marks{first, r.end - first}
}

// noteWork tells the TryCatch above a built-in action or a stand-in when that begins.
func (l *lowering) noteWork(n *node, call label) label {
	if n.action == nil && l.program.holdsBack && n.Node.IsAction() && !n.Node.Def.Facts.Asks {
		if c := catcherOf(n); c != nil {
			return l.do(n, call, c.noteWork)
		}
	}
	return call
}
