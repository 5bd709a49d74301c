// Package btverify proves what a tree does, whatever its leaves return: that a
// property holds after every tick, or that two trees behave alike. It explores
// every state that the engine can reach. The leaves' own code never runs.
//
// docs/verify.md says what is assumed of leaves, entries and time.
package btverify

import (
	"context"
	"errors"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore"
)

// Property is a claim about the end of every tick.
type Property struct {
	// Expr is a script expression over the root blackboard. It may call running, succeeded,
	// failed, halted, ticked and holds, each of a node's name, ID or path; finished; and
	// prev, count, next, eventually, always and until, of other expressions.
	Expr string
	// Never says that Expr must be false, rather than true.
	Never bool
}

// Always claims that expr is true after every tick.
func Always(expr string) Property { return Property{Expr: expr} }

// Never claims that expr is false after every tick.
func Never(expr string) Property { return Property{Expr: expr, Never: true} }

// String returns "always" or "never", and the expression.
func (p Property) String() string {
	if p.Never {
		return "never " + p.Expr
	}
	return "always " + p.Expr
}

// Verify decides whether all the properties hold. With none, it still finds the
// ticks that end in an error and the nodes that can never run.
//
// The error is for a tree, property or option that is wrong, or a context that has ended.
func Verify(ctx context.Context, root *bough.Node, options Options, properties ...Property) (*Result, error) {
	return answer(ctx, options, properties, root)
}

// Diff decides whether two trees behave alike: on every tick they return the same
// status, and start, resume and halt the same actions in the same order.
//
// The error is as for [Verify].
func Diff(ctx context.Context, a, b *bough.Node, options Options) (*Result, error) {
	if len(options.Assume)+len(options.Endless) > 0 {
		return nil, errors.New("a diff takes no assumptions: it compares every run, tick by tick")
	}
	return answer(ctx, options, nil, a, b)
}

func answer(ctx context.Context, options Options, properties []Property, roots ...*bough.Node) (*Result, error) {
	world, budget, err := options.resolve()
	if err != nil {
		return nil, err
	}
	question := explore.Question{Roots: roots, World: world, Budget: budget}
	for _, p := range properties {
		question.Properties = append(question.Properties, explore.Property{Source: p.Expr, Want: !p.Never})
	}
	confirmed := map[*explore.Outcome]*Counterexample{}
	question.Confirm = func(o *explore.Outcome) (err error) {
		confirmed[o], err = newCounterexample(ctx, o, world, roots)
		return err
	}
	outcome, err := question.Answer(ctx)
	if err != nil {
		return nil, err
	}
	result := newResult(outcome, world, len(roots) > 1)
	result.Counterexample = confirmed[outcome]
	if result.Verdict == Refuted && len(properties) > 0 {
		result.Violated = properties[outcome.Property]
	}
	return result, nil
}
