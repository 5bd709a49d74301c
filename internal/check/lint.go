package check

import (
	"fmt"
	"slices"

	"github.com/bough/bough"
)

// linter applies the rules to one resolved tree.
type linter struct {
	*checker
	ever, atStart *forecast
	blackboards   map[*bough.Node]*blackboard // by the root of each tree
	interruptible map[*bough.Node]bool
	latches       map[*bough.Node]bool // the roots of subtrees that have been looked at for stale guards
	checking      map[string]bool      // the trees that hold these nodes: a leaf named like one cannot mean to call it
	looped        map[*bough.Node]bool // children of a KeepRunningUntilFailure
}

func (c *checker) lint(r resolved) {
	root, nodes := r.root, r.nodes
	if root == nil {
		return
	}
	c.validate(root)
	if slices.ContainsFunc(nodes, func(n *bough.Node) bool { return slices.Contains(n.Children, nil) }) {
		return
	}
	l := &linter{
		checker:       c,
		ever:          &forecast{c, false, make(map[*bough.Node]outcomes, len(nodes)), c.reportUnreachable},
		atStart:       &forecast{c, true, map[*bough.Node]outcomes{}, func(*bough.Node, string, ...any) {}},
		blackboards:   map[*bough.Node]*blackboard{},
		interruptible: map[*bough.Node]bool{},
		checking:      map[string]bool{},
		looped:        map[*bough.Node]bool{},
		latches:       map[*bough.Node]bool{},
	}
	if r.tree != nil {
		l.checking[r.tree.ID] = true
	}
	for _, n := range nodes {
		l.markInterruptible(n)
		if isCall(n) {
			l.checking[n.ID] = true
		}
	}
	for _, n := range nodes {
		l.ever.of(n) // reports the children that cannot be reached
		l.checkID(n)
		l.checkChildren(n)
		l.checkPorts(n)
		l.checkAttrs(n)
		l.checkStaleGuards(n)
		l.checkReactiveRestart(n)
		l.checkParallelRestart(n)
		l.checkParallelCounts(n)
		l.checkPeerBugs(n)
	}
	l.checkKeys(root)
}

func (c *checker) reportUnreachable(n *bough.Node, format string, args ...any) {
	c.report(n, ruleUnreachable, "%s is never ticked: %s", n.Label(), fmt.Sprintf(format, args...))
}
