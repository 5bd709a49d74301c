// Package btverify proves what a tree does, whatever its leaves return: that a
// property holds after every tick, or that two trees behave alike. It explores
// every state that the engine can reach. The leaves' own code never runs.
//
// docs/verify.md says what is assumed of leaves, entries and time.
package btverify

import (
	"context"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore"
)

// Property is a claim about the end of every tick.
type Property struct {
	// Expr is a script expression over the root blackboard, with the functions running,
	// succeeded, failed, halted, ticked and holds, each of a node's name, ID or path.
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
	world, budget, err := options.resolve()
	if err != nil {
		return nil, err
	}
	claims := make([]explore.Property, len(properties))
	for i, p := range properties {
		claims[i] = explore.Property{Source: p.Expr, Want: !p.Never}
	}
	outcome, err := explore.Verify(ctx, root, claims, world, budget)
	if err != nil {
		return nil, err
	}
	result, err := newResult(ctx, outcome, world, root)
	if err == nil && result.Verdict == Refuted {
		result.Violated = properties[outcome.Property]
	}
	return result, err
}

// Diff decides whether two trees behave alike: on every tick they return the same
// status, and start, resume and halt the same actions in the same order.
//
// The error is as for [Verify].
func Diff(ctx context.Context, a, b *bough.Node, options Options) (*Result, error) {
	world, budget, err := options.resolve()
	if err != nil {
		return nil, err
	}
	outcome, err := explore.Diff(ctx, a, b, world, budget)
	if err != nil {
		return nil, err
	}
	return newResult(ctx, outcome, world, a, b)
}
