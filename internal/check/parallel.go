package check

import (
	"slices"

	"github.com/bough/bough"
)

// quorum is what a Parallel needs in order to succeed.
type quorum struct {
	wanted   int      // how many children; 0 if that is not known
	counting outcomes // the results that count toward it
	byPolicy bool
}

func quorumOf(n *bough.Node) quorum {
	if given(n, "success_policy")+given(n, "failure_policy") != "" {
		if is(n, "success_policy", bough.SuccessAll) {
			return quorum{len(n.Children), success | skipped, true}
		}
		return quorum{1, success, true}
	}
	wanted, _ := constant[int](n, "success_count")
	if wanted < 0 {
		return quorum{wanted: max(len(n.Children)+wanted+1, 0), counting: success | skipped}
	}
	return quorum{wanted: wanted, counting: success}
}

// able counts the children that may return one of the given results.
func (f *forecast) able(n *bough.Node, results outcomes) (count int) {
	for _, child := range n.Children {
		if f.of(child).has(results) {
			count++
		}
	}
	return count
}

func (f *forecast) parallel(n *bough.Node) outcomes {
	q := quorumOf(n)
	if !q.byPolicy {
		f.decidedEarly(n, success, q.wanted)
		fatal, _ := constant[int](n, "failure_count")
		f.decidedEarly(n, failure, fatal)
	}
	return failure | f.later(running) | f.union(n.Children)&running |
		when(f.able(n, q.counting) >= q.wanted, success) | when(f.able(n, skipped) == len(n.Children), skipped)
}

// decidedEarly finds the children that come after enough others have surely given a result.
func (f *forecast) decidedEarly(n *bough.Node, result outcomes, enough int) {
	sure := 0
	for _, child := range n.Children {
		if enough > 0 && sure == enough {
			f.dead(child, "its Parallel always %s at an earlier child, and stops there; move it up, or change the count", result.verb())
		} else if f.of(child) == result {
			sure++
		}
	}
}

func (l *linter) checkParallelCounts(n *bough.Node) {
	switch typeOf(n) {
	case "KeepRunningUntilFailure":
		l.looped[n.Children[0]] = true
	case "ParallelAll":
		if is(n, "max_failures", 0) {
			l.report(n, ruleNeverSucceeds, "%s always fails, since it does so at max_failures failures or more; set max_failures=\"1\" to allow none", n.Label())
		}
	case "Parallel":
		q := quorumOf(n)
		if !q.byPolicy && q.wanted > 1 && is(n, "failure_count", 0) {
			l.report(n, ruleNeverSucceeds, "%s fails as soon as it sees that 0 children have failed; set failure_count=\"1\" to allow none", n.Label())
		}
		// One that is looped until it fails, or in which no child ever succeeds, is meant not to.
		if able := l.ever.able(n, q.counting); !l.looped[n] && able > 0 && able < q.wanted && q.wanted <= len(n.Children) {
			never := n.Children[slices.IndexFunc(n.Children, func(child *bough.Node) bool { return !l.ever.of(child).has(q.counting) })]
			l.report(n, ruleNeverSucceeds, "%s can never succeed: it needs %d children to, and %s never does; ask for fewer, or let that child finish",
				n.Label(), q.wanted, mention(never))
		}
	}
}
