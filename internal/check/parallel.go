package check

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
)

func (l *linter) checkParallelCounts(n *bough.Node) {
	switch known := analysis.Facts(n); {
	case known.OnSuccess == facts.Running && known.Instead == 0:
		l.looped[n.Children[0]] = true
	case known.Ports.Successes != "":
		l.checkQuorum(n, known.Ports.Failures)
	case known.Ports.Failures != "" && analysis.Is(n, known.Ports.Failures, 0):
		l.report(n, ruleNeverSucceeds, "%s always fails, since it does so at %s failures or more; set %[2]s=\"1\" to allow none", n.Label(), known.Ports.Failures)
	}
}

func (l *linter) checkQuorum(n *bough.Node, failuresPort string) {
	q := analysis.QuorumOf(n)
	if !q.ByPolicy && q.Wanted > 1 && analysis.Is(n, failuresPort, 0) {
		l.report(n, ruleNeverSucceeds, "%s fails as soon as it sees that 0 children have failed; set %s=\"1\" to allow none", n.Label(), failuresPort)
	}
	// One that is looped until it fails, or in which no child ever succeeds, is meant not to.
	if able := l.ever.Able(n, q.Counting); !l.looped[n] && able > 0 && able < q.Wanted && q.Wanted <= len(n.Children) {
		never := n.Children[slices.IndexFunc(n.Children, func(child *bough.Node) bool { return !l.ever.Of(child).Has(q.Counting) })]
		l.report(n, ruleNeverSucceeds, "%s can never succeed: it needs %d children to, and %s never does; ask for fewer, or let that child finish",
			n.Label(), q.Wanted, analysis.Mention(never))
	}
}
