package check

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/script"
)

// These rules find shapes that bough runs as one would expect, and BehaviorTree.CPP 4.10 does not.

// peerID returns the ID of a built-in or Nav2 node, and "" for any other. The faults
// are in BehaviorTree.CPP's code for these very nodes, so they go by ID and not by facts.
func peerID(n *bough.Node) string {
	if !analysis.Facts(n).Known() {
		return ""
	}
	return n.Def.ID
}

func (l *linter) checkPeerBugs(n *bough.Node) {
	switch peerID(n) {
	case "Precondition":
		l.checkPrecondition(n)
	case "IfThenElse", "WhileDoElse":
		if l.ever.Of(n.Children[0]).Has(facts.Skipped) {
			l.report(n, rulePeerSkip, "BehaviorTree.CPP throws when %s, the condition of this %s, is skipped; make it succeed or fail instead, as _failureIf does",
				n.Children[0].Label(), n.ID)
		}
		if n.ID == "WhileDoElse" {
			l.checkGuardsOnRestart(n, n.Children[:1])
		}
	case "PipelineSequence":
		l.checkGuardsOnRestart(n, n.Children[:len(n.Children)-1])
	case "NonblockingSequence":
		l.checkGuardsOnRestart(n, n.Children)
	}
	l.checkOnHalted(n)
}

func (l *linter) checkPrecondition(n *bough.Node) {
	const message = "once %s is %s, BehaviorTree.CPP starts it again without asking this Precondition; put the script in a guard on the child, such as _failureIf"
	if child := n.Children[0]; l.ever.Of(child).Has(facts.Skipped) {
		l.report(n, rulePeerPrecondition, message, child.Label(), "skipped")
	} else if l.interruptible[n] && l.runsLong(child) {
		l.report(n, rulePeerPrecondition, message, child.Label(), "halted")
	}
}

// markInterruptible marks the nodes under n, at any depth, that it may halt as they run.
func (l *linter) markInterruptible(n *bough.Node) {
	halted := facts.Halted(analysis.Facts(n), n.Children)
	if analysis.Given(n, "_while") != "" {
		halted = []*bough.Node{n}
	}
	var mark func([]*bough.Node)
	mark = func(nodes []*bough.Node) {
		for _, node := range nodes {
			if !l.interruptible[node] {
				l.interruptible[node] = true
				mark(node.Children)
			}
		}
	}
	mark(halted)
}

// checkGuardsOnRestart is for children that their parent ticks again without resetting them.
func (l *linter) checkGuardsOnRestart(parent *bough.Node, children []*bough.Node) {
	for _, child := range children {
		for _, guard := range facts.Guards {
			if analysis.Given(child, guard.Attribute) != "" {
				l.report(child, rulePeerGuard, "once %s has finished, BehaviorTree.CPP's %s ticks it again without asking its %s; wrap it in a Sequence, which resets it",
					child.Label(), parent.ID, guard.Attribute)
				break
			}
		}
	}
}

func (l *linter) checkOnHalted(n *bough.Node) {
	source := analysis.Given(n, "_onHalted")
	if source == "" {
		return
	}
	if uses, _ := script.Inspect(source); overlap(uses.Assigns, uses.Reads) {
		l.report(n, rulePeerOnHalted, "when the tree is halted, BehaviorTree.CPP runs this _onHalted twice, and also on an idle node; write a script that is safe to repeat")
	} else if n.Kind == bough.KindControl && l.ever.Unguarded(n).Has(facts.Skipped) {
		l.report(n, rulePeerOnHalted, "when all its children are skipped, BehaviorTree.CPP runs the _onHalted of %s though nothing ran; move the script to the children", n.Label())
	}
}

func overlap(a, b []string) bool {
	sorted := slices.Sorted(slices.Values(a))
	return slices.ContainsFunc(b, func(name string) bool {
		_, found := slices.BinarySearch(sorted, name)
		return found
	})
}

// checkCallNumber compares the type that BehaviorTree.CPP gives a call's number with that of a port that reads it.
func (l *linter) checkCallNumber(call *bough.Node, attr bough.Attr, e *entry) {
	stored := storedType(attr.Value)
	if stored == "" {
		return
	}
	i := slices.IndexFunc(e.typed, func(use typedUse) bool { return stored.clashes(use.typ) })
	if i < 0 {
		return
	}
	r := rulePeerLiteral
	if l.forVersion4() && (l.Complete || e.typed[i].node.Def != nil) {
		r.severity = Error
	}
	l.report(call, r, "BehaviorTree.CPP stores %s=%q as %s, and refuses the tree because a port inside reads it as %s; write the value with SetBlackboard and pass that entry",
		attr.Name, attr.Value, stored, e.typed[i].typ)
}

// storedType returns the type that a call's literal gets if it is a number, or "".
func storedType(literal string) cppType {
	switch {
	case literal == "" || leadingReal.FindString(literal) != literal:
		return ""
	case parseInteger(literal, -32) == nil:
		return intType
	case parseInteger(literal, -64) == nil:
		return "int64"
	}
	return doubleType
}
