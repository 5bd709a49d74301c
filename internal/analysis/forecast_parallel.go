package analysis

import (
	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// Quorum is what a Parallel needs in order to succeed.
type Quorum struct {
	Wanted   int            // how many children; 0 if that is not known
	Counting facts.Statuses // the results that count toward it
	ByPolicy bool
}

// QuorumOf is for a node whose facts name a port for its successes.
func QuorumOf(n *bough.Node) Quorum {
	ports := Facts(n).Ports
	if Is(n, ports.SuccessPolicy, bough.SuccessAll) {
		return Quorum{Wanted: len(n.Children), Counting: facts.Success | facts.Skipped, ByPolicy: true}
	}
	if Given(n, ports.SuccessPolicy) != "" || Given(n, ports.FailurePolicy) != "" {
		return Quorum{Wanted: 1, Counting: facts.Success, ByPolicy: true}
	}
	wanted, _ := Constant[int](n, ports.Successes)
	if wanted < 0 {
		return Quorum{Wanted: max(len(n.Children)+wanted+1, 0), Counting: facts.Success | facts.Skipped}
	}
	return Quorum{Wanted: wanted, Counting: facts.Success}
}

// Able counts the children that may return one of the given results.
func (f *Forecast) Able(n *bough.Node, results facts.Statuses) (count int) {
	for _, child := range n.Children {
		if f.Of(child).Has(results) {
			count++
		}
	}
	return count
}

func (f *Forecast) parallel(n *bough.Node, ports facts.Ports) facts.Statuses {
	quorum := QuorumOf(n)
	if !quorum.ByPolicy {
		fatal, _ := Constant[int](n, ports.Failures)
		f.decidedEarly(n, facts.Success, quorum.Wanted)
		f.decidedEarly(n, facts.Failure, fatal)
	}
	return facts.Failure | f.later(facts.Running) | f.union(n.Children)&facts.Running |
		when(f.Able(n, quorum.Counting) >= quorum.Wanted, facts.Success) |
		when(f.Able(n, facts.Skipped) == len(n.Children), facts.Skipped)
}

// decidedEarly finds the children that come after enough others have surely given a result.
func (f *Forecast) decidedEarly(n *bough.Node, result facts.Statuses, enough int) {
	sure := 0
	for _, child := range n.Children {
		if enough > 0 && sure == enough {
			f.neverTicked(child, "its %s always %s at an earlier child, and stops there; move it up, or change the count", n.ID, verb(result))
		} else if f.Of(child) == result {
			sure++
		}
	}
}
