package bough

import (
	"fmt"
	"strings"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/why"
)

// SuccessPolicy says when a [Parallel] succeeds.
type SuccessPolicy string

// FailurePolicy says when a [Parallel] fails.
type FailurePolicy string

// The policies of a [Parallel].
const (
	SuccessOne SuccessPolicy = "SUCCESS_ONE"
	SuccessAll SuccessPolicy = "SUCCESS_ALL"
	FailureOne FailurePolicy = "FAILURE_ONE"
	FailureAll FailurePolicy = "FAILURE_ALL"
)

// UnmarshalText reads a policy's name in any letter case.
func (p *SuccessPolicy) UnmarshalText(text []byte) error {
	return readPolicy(p, text, SuccessOne, SuccessAll)
}

// UnmarshalText reads a policy's name in any letter case.
func (p *FailurePolicy) UnmarshalText(text []byte) error {
	return readPolicy(p, text, FailureOne, FailureAll)
}

func readPolicy[P ~string](policy *P, text []byte, one, all P) error {
	*policy = P(strings.ToUpper(strings.TrimSpace(string(text))))
	if *policy != one && *policy != all {
		return fmt.Errorf("%q is not %s or %s", text, one, all)
	}
	return nil
}

// Parallel hears every child on every tick, and judges them by its policies, failure
// first. A child that answers at once is asked again. One that ran and then finished
// keeps its result, and is not started again. See also [ParallelCount].
func Parallel(success SuccessPolicy, failure FailurePolicy, children ...*Node) *Node {
	return parallelDef.New(children...).With("success_policy", string(success)).With("failure_policy", string(failure))
}

var sideBySide = Shape{Min: 1, Max: -1, Concurrent: true}

// parallelDef is both forms of Parallel: the attributes that a node has choose between them.
var parallelDef = func() *Def {
	def := &Def{ID: "Parallel", Kind: KindControl, Shape: sideBySide, whyRole: parallelRole}
	counts, policies := declare(def, &parallelCount{}), declare(def, &parallelPolicy{})
	def.bindWith(func(b *binder, n *node) {
		if !policies.isGiven(n.Node) {
			b.bindControl(n, counts)
			return
		}
		if counts.isGiven(n.Node) {
			b.fail(n, "a Parallel takes policies or counts, not both")
		}
		b.bindControl(n, policies)
	})
	return builtin(def, facts.Node{
		Flow: facts.SideBySide, CutsShort: facts.Finished,
		Ports: facts.Ports{
			Successes: "success_count", Failures: "failure_count",
			SuccessPolicy: "success_policy", FailurePolicy: "failure_policy",
		},
	})
}()

// parallelRole tells a Parallel that may wait for all its children from one that ends with the first.
func parallelRole(n *Node) why.Role {
	mayNeedAll := func(policy string) bool {
		text, _ := n.Attr(policy)
		text = strings.ToUpper(strings.TrimSpace(text))
		return text != "" && text != string(SuccessOne) && text != string(FailureOne)
	}
	if mayNeedAll("success_policy") && mayNeedAll("failure_policy") {
		return why.Unanimous
	}
	return why.Plain
}

// isGiven reports whether the node sets any of the template's ports.
func (t template) isGiven(n *Node) bool {
	for _, spec := range t.specs {
		if value, _ := n.Attr(spec.Name); spec.Direction != 0 && strings.TrimSpace(value) != "" {
			return true
		}
	}
	return false
}

type parallelPolicy struct {
	Success In[SuccessPolicy] `bt:"success_policy" doc:"SUCCESS_ONE or SUCCESS_ALL; not with counts"`
	Failure In[FailurePolicy] `bt:"failure_policy" doc:"FAILURE_ONE or FAILURE_ALL; not with counts"`

	succeeded, failed, running Counter // in this tick

	kept                        Marks // children that ran and then finished
	keptSuccesses, keptFailures Counter
	onlyWaited                  Marks // children that are running only because the handover holds them back
}

func (p *parallelPolicy) Tick(t Tick) Step { return p.from(t, 0) }

func (p *parallelPolicy) Next(t Tick, r Result) Step {
	ran := r.Resumed && !p.onlyWaited.Has(t, r.Child)
	switch {
	case r.Status == Running:
		p.running.Add(t, 1)
	case r.Status == Success && ran:
		p.kept.Add(t, r.Child)
		p.keptSuccesses.Add(t, 1)
	case r.Status == Failure && ran:
		p.kept.Add(t, r.Child)
		p.keptFailures.Add(t, 1)
	case r.Status == Success:
		p.succeeded.Add(t, 1)
	case r.Status == Failure:
		p.failed.Add(t, 1)
	}
	if !ran && t.m.code.holdsBack {
		// A monitor whose first step had to wait must still be asked again.
		p.onlyWaited.set(t, r.Child, t.m.onlyWaits(t.n.Children[r.Child]))
	}
	return p.from(t, r.Child+1)
}

func (p *parallelPolicy) from(t Tick, child int) Step {
	if next, ok := p.kept.NextUnmarked(t, child); ok {
		return TickChild(next)
	}
	return Return(p.judge(t))
}

func (p *parallelPolicy) judge(t Tick) Status {
	succeeded := p.succeeded.take(t) + p.keptSuccesses.Get(t)
	failed := p.failed.take(t) + p.keptFailures.Get(t)
	running := p.running.take(t)
	heard := succeeded + failed + running
	switch {
	case heard == 0:
		return Skipped
	case failed == heard || failed > 0 && p.Failure.or(t, FailureOne) == FailureOne:
		return Failure
	case succeeded == heard || succeeded > 0 && p.Success.or(t, SuccessOne) == SuccessOne:
		return Success
	case running > 0:
		return Running
	}
	return Failure
}
