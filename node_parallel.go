package bough

import (
	"cmp"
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
	ran := r.Resumed && !p.onlyWaited.Has(t, r.Child) && !t.m.code.firstRules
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

// ParallelCount is BehaviorTree.CPP's Parallel. It ticks each unfinished child, and
// stops as soon as enough have succeeded or failed. A count of -1 means all of
// the children, -2 all but one.
func ParallelCount(successes, failures int, children ...*Node) *Node {
	return parallelDef.New(children...).With("success_count", successes).With("failure_count", failures)
}

// ParallelAll lets every child finish, and then fails if maxFailures or more did.
func ParallelAll(maxFailures int, children ...*Node) *Node {
	return parallelAllDef.New(children...).With("max_failures", maxFailures)
}

var parallelAllDef = explainedAs(why.ParallelAll, builtinControl("ParallelAll", sideBySide, &parallelAll{}, facts.Node{
	Flow: facts.SideBySide, Ports: facts.Ports{Failures: "max_failures"},
}))

// tally is the results of children that are not ticked again once they finish.
type tally struct {
	finished          Marks
	succeeded, failed Counter
	skipped           Counter // in this tick
}

func (y *tally) add(t Tick, r Result) {
	switch r.Status {
	case Success:
		y.finished.Add(t, r.Child)
		y.succeeded.Add(t, 1)
	case Failure:
		y.finished.Add(t, r.Child)
		y.failed.Add(t, 1)
	case Skipped:
		y.skipped.Add(t, 1)
	}
}

type parallelCount struct {
	Successes In[int] `bt:"success_count" default:"-1" doc:"How many children must succeed; -1 for all"`
	Failures  In[int] `bt:"failure_count" default:"1" doc:"How many children must fail; -1 for all"`

	successes, failures Counter // as this tick began, whatever the children write
	tally
}

func (p *parallelCount) Validate(children int) error {
	return cmp.Or(checkCount(p.Successes, children), checkCount(p.Failures, children))
}

func (p *parallelCount) Tick(t Tick) Step {
	p.successes.Set(t, readCount(t, p.Successes))
	p.failures.Set(t, readCount(t, p.Failures))
	if p.finished.Has(t, 0) {
		return p.after(t, 0) // a count from the blackboard may have changed
	}
	return TickChild(0)
}

func (p *parallelCount) Next(t Tick, r Result) Step {
	if r.Status == Running && r.Child > 0 {
		return p.onward(t, r.Child) // nothing has changed
	}
	p.add(t, r)
	return p.after(t, r.Child)
}

func (p *parallelCount) after(t Tick, child int) Step {
	succeeded, failed := p.succeeded.Get(t), p.failed.Get(t)
	wanted, fromAll := countOf(t, p.successes.Get(t))
	if fromAll {
		succeeded += p.skipped.Get(t)
	}
	if succeeded >= wanted {
		return Return(Success)
	}
	if fatal, _ := countOf(t, p.failures.Get(t)); failed == fatal || t.Children()-failed < wanted {
		return Return(Failure)
	}
	return p.onward(t, child)
}

func (p *parallelCount) onward(t Tick, child int) Step {
	if next, ok := p.finished.NextUnmarked(t, child+1); ok {
		return TickChild(next)
	}
	if p.skipped.take(t) == t.Children() {
		return Return(Skipped)
	}
	p.successes.Set(t, 0)
	p.failures.Set(t, 0)
	return Return(Running)
}

type parallelAll struct {
	MaxFailures In[int] `bt:"max_failures" default:"1" doc:"How many children must fail for the node to fail; -1 for all"`

	maxFailures Counter // as this tick began
	tally
}

func (p *parallelAll) Validate(children int) error { return checkCount(p.MaxFailures, children) }

func (p *parallelAll) Tick(t Tick) Step {
	p.maxFailures.Set(t, readCount(t, p.MaxFailures))
	return p.from(t, 0)
}

func (p *parallelAll) Next(t Tick, r Result) Step {
	p.add(t, r)
	return p.from(t, r.Child+1)
}

func (p *parallelAll) from(t Tick, child int) Step {
	if next, ok := p.finished.NextUnmarked(t, child); ok {
		return TickChild(next)
	}
	skipped, failed := p.skipped.take(t), p.failed.Get(t)
	fatal, _ := countOf(t, p.maxFailures.take(t))
	switch {
	case skipped == t.Children():
		return Return(Skipped)
	case skipped+failed+p.succeeded.Get(t) < t.Children():
		return Return(Running)
	}
	return Return(successIf(failed < fatal))
}

// countOf returns a number of children, which if negative is counted down from all of them.
func countOf(t Tick, setting int) (count int, fromAll bool) {
	if setting < 0 {
		return max(t.Children()+setting+1, 0), true
	}
	return setting, false
}

func readCount(t Tick, port In[int]) int {
	count := port.Get(t)
	if count > t.Children() {
		t.Abort(tooFewChildren(port, count, t.Children()))
	}
	return count
}

func checkCount(port In[int], children int) error {
	if count, ok := port.Constant(); ok && count > children && children > 0 {
		return tooFewChildren(port, count, children)
	}
	return nil
}

func tooFewChildren(port In[int], count, children int) error {
	return fmt.Errorf("%s is %d, more than the number of children, %d", port.in.port, count, children)
}
