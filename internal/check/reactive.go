package check

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
)

// runsLong reports whether a node is likely to keep running over several ticks.
func (l *linter) runsLong(n *bough.Node) bool { return l.atStart.Of(n).Has(facts.Running) }

// restarts reports whether a node that has succeeded takes long to do so again.
// A Fallback that first asks whether its work is done does not.
func (l *linter) restarts(n *bough.Node) bool {
	return l.runsLong(n) && !l.atStart.Of(n).Has(facts.Success|facts.Skipped) && l.ever.Of(n).Has(facts.Success)
}

func (l *linter) checkReactiveRestart(n *bough.Node) {
	if !isReactive(n, facts.Success) {
		return
	}
	first := slices.IndexFunc(n.Children, l.restarts)
	if first < 0 {
		return
	}
	rest := n.Children[first+1:]
	if second := slices.IndexFunc(rest, l.runsLong); second >= 0 {
		l.report(n, ruleReactiveRestart, "%s starts again on the tick after it succeeds, and halts %s, which may never finish; put the two in a Sequence",
			analysis.Mention(n.Children[first]), analysis.Mention(rest[second]))
	}
}

func (l *linter) checkStaleGuards(n *bough.Node) {
	if !isReactive(n, facts.Finished) || analysis.Is(n, "recheck_guards", false) || l.silences(n, ruleStaleGuard) {
		return
	}
	rechecks := analysis.Is(n, "recheck_guards", true)
	for _, child := range n.Children {
		sequence := child
		for isCall(sequence) {
			sequence = sequence.Children[0]
		}
		if !l.latches[sequence] && isSequence(sequence) {
			l.latches[sequence] = sequence != child
			l.checkStaleGuard(n, sequence, sequence == child, rechecks)
		}
	}
}

func (l *linter) checkStaleGuard(parent, sequence *bough.Node, direct, rechecks bool) {
	action := slices.IndexFunc(sequence.Children, l.runsLong)
	before := sequence.Children[:max(action, 0)]
	// recheck_guards reaches only the declared conditions that lead a direct child.
	leading := 0
	for direct && leading < len(before) && before[leading].IsCondition() {
		leading++
	}
	if rechecks {
		before, leading = before[leading:], 0
	}
	guard := slices.IndexFunc(before, l.asks)
	if guard < 0 {
		return
	}
	cure := "make the Sequence a ReactiveSequence"
	// A short step of the user's may work outside the tick, and would then halt the action on every tick.
	isUsersStep := func(n *bough.Node) bool { return len(n.Children) == 0 && !analysis.Facts(n).Known() && !l.asks(n) }
	if action < len(sequence.Children)-1 || slices.ContainsFunc(before[guard:], isUsersStep) {
		cure += ", with the actions in a Sequence inside it"
	}
	if l.forVersion4() {
		cure += `, and write its leaves as <X/>, since BehaviorTree.CPP refuses <Condition ID="X"/> there`
	}
	if guard < leading && !l.Portable {
		cure = `set recheck_guards="true" on the ` + parent.ID + ` ("false" if that is meant)`
	}
	l.report(sequence, ruleStaleGuard, "%s is not asked again while %s runs, since a Sequence resumes at its running child; %s",
		labelOfCondition(before[guard]), analysis.Mention(sequence.Children[action]), cure)
}

func labelOfCondition(n *bough.Node) string {
	for n.Name == "" && len(n.Children) == 1 {
		n = n.Children[0]
	}
	return n.Label()
}
