package bough

import (
	"slices"

	"github.com/bough/bough/internal/analysis/facts"
)

// Fallback ticks its children in order until one succeeds, and resumes at the running one.
func Fallback(children ...*Node) *Node { return fallbackDef.New(children...) }

var (
	fallbackDef = builtinLowered("Fallback", KindControl, someChildren, fallback{}, facts.Node{
		Flow: facts.InOrder, While: facts.Failure,
	})
	_ = extension(builtinLowered("Selector", KindControl, someChildren, fallback{}, fallbackDef.Facts))
)

type fallback struct{}

func (fallback) adjust(b *binder, n *node) { b.bindRow(n) }

// lower is the rule: go on after a failure, stop at anything else, and fail once all have failed.
func (fallback) lower(l *lowering, n *node, out exits) label {
	row := l.rowOf(n, out)
	next, succeed := row.afterLastChild(Failure), row.finish(Success)
	for _, child := range slices.Backward(n.Children) {
		next = l.start(child, exits{
			Failure: row.goOn(next),
			Success: succeed,
			Running: out[Running], // and the next tick jumps straight to this child
			Skipped: next,
		})
	}
	return next
}
