package check

import (
	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
)

// linter applies the rules to a document's resolved trees.
type linter struct {
	*checker
	ever, atStart *analysis.Forecast
	blackboards   map[*bough.Node]*blackboard // by the root of each tree
	interruptible map[*bough.Node]bool
	latches       map[*bough.Node]bool // the roots of subtrees that have been looked at for stale guards
	called        map[string]bool      // the IDs of the trees that some node calls
	top           string               // the ID of the tree that is being checked, which none calls
	followed      int                  // how many entries have been mapped through calls
	undeclared    int                  // how many nodes have been reported as that
	looped        map[*bough.Node]bool // those that are started again until they fail
}

// lint checks the trees that no other calls, and with them the rest, as they are called.
func (c *checker) lint(trees []*btxml.Tree, roots, nodes []*bough.Node) {
	l := &linter{
		checker:       c,
		ever:          analysis.Ever(c.reportUnreachable),
		atStart:       analysis.AtStart(c.isLong),
		blackboards:   map[*bough.Node]*blackboard{},
		interruptible: map[*bough.Node]bool{},
		called:        map[string]bool{},
		looped:        map[*bough.Node]bool{},
		latches:       map[*bough.Node]bool{},
	}
	covered := map[*bough.Node]bool{nil: true} // roots that need no turn of their own
	for _, n := range nodes {
		l.markInterruptible(n)
		l.markWork(n)
		if isCall(n) {
			l.called[n.ID] = true
			covered[n.Children[0]] = true
		}
	}
	copies := &compilable{expanded: map[*bough.Node]bool{}, firstFaulty: map[*bough.Node]int{}}
	entered := map[*bough.Node]bool{}
	for i, root := range roots {
		if !covered[root] {
			l.top = trees[i].ID
			covered[root] = true
			l.validate(root, copies)
			analysis.Walk(root, entered, l.checkNode)
			l.checkKeys(root)
		}
	}
}

func (l *linter) checkNode(n *bough.Node) {
	l.ever.Of(n) // reports the children that cannot be reached
	l.checkID(n)
	l.checkChildren(n)
	l.checkRelease(n)
	l.checkPorts(n)
	l.checkPeerLiterals(n)
	l.checkAttrs(n)
	l.checkStaleGuards(n)
	l.checkReactiveRestart(n)
	l.checkParallelCounts(n)
	l.checkPeerBugs(n)
}

func (c *checker) reportUnreachable(n *bough.Node, reason string) {
	c.report(n, ruleUnreachable, "%s is never ticked: %s", n.Label(), reason)
}
