package bough

import (
	"fmt"
	"strings"

	"github.com/bough/bough/internal/analysis/facts"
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
	if *policy = P(strings.ToUpper(strings.TrimSpace(string(text)))); *policy != one && *policy != all {
		return fmt.Errorf("%q is not %s or %s", text, one, all)
	}
	return nil
}

// Parallel ticks every child on every tick, and judges that tick's results by its
// policies, failure first. A child that finished starts again. See also [ParallelCount].
func Parallel(success SuccessPolicy, failure FailurePolicy, children ...*Node) *Node {
	return parallelDef.New(children...).With("success_policy", string(success)).With("failure_policy", string(failure))
}

var sideBySide = Shape{Min: 1, Max: -1, Concurrent: true}

// parallelDef is both forms of Parallel: the attributes that a node has choose between them.
var parallelDef = func() *Def {
	def := &Def{ID: "Parallel", Kind: KindControl, Shape: sideBySide}
	counts, policies := declare(def, &parallelCount{}), declare(def, &parallelPolicy{})
	def.bind = func(b *binder, n *node) {
		if !policies.isGiven(n.Node) {
			b.bindControl(n, counts)
			return
		}
		if counts.isGiven(n.Node) {
			b.fail(n, "a Parallel takes policies or counts, not both")
		}
		b.bindControl(n, policies)
	}
	return builtin(def, facts.Node{
		Flow: facts.SideBySide, CutsShort: facts.Finished,
		Ports: facts.Ports{
			Successes: "success_count", Failures: "failure_count",
			SuccessPolicy: "success_policy", FailurePolicy: "failure_policy",
		},
	})
}()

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
}

func (p *parallelPolicy) Tick(Tick) Step { return TickChild(0) }

func (p *parallelPolicy) Next(t Tick, r Result) Step {
	switch r.Status {
	case Success:
		p.succeeded.Add(t, 1)
	case Failure:
		p.failed.Add(t, 1)
	case Running:
		p.running.Add(t, 1)
	}
	if r.Child+1 < t.Children() {
		return TickChild(r.Child + 1)
	}
	return Return(p.judge(t))
}

func (p *parallelPolicy) judge(t Tick) Status {
	succeeded, failed, running := p.succeeded.take(t), p.failed.take(t), p.running.take(t)
	ticked := succeeded + failed + running
	switch {
	case ticked == 0:
		return Skipped
	case failed == ticked || failed > 0 && p.Failure.or(t, FailureOne) == FailureOne:
		return Failure
	case succeeded == ticked || succeeded > 0 && p.Success.or(t, SuccessOne) == SuccessOne:
		return Success
	case running > 0:
		return Running
	}
	return Failure
}
