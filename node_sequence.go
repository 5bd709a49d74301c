package bough

import (
	"slices"

	"github.com/bough/bough/internal/analysis/facts"
)

// Sequence ticks its children in order until one fails, and resumes at the running one.
func Sequence(children ...*Node) *Node { return sequenceDef.New(children...) }

// Fallback ticks its children in order until one succeeds, and resumes at the running one.
func Fallback(children ...*Node) *Node { return fallbackDef.New(children...) }

var (
	sequenceDef = builtinLowered("Sequence", KindControl, someChildren, inOrder{goOn: Success}, facts.Node{
		Flow: facts.InOrder, While: facts.Success,
	})
	fallbackDef = builtinLowered("Fallback", KindControl, someChildren, inOrder{goOn: Failure}, facts.Node{
		Flow: facts.InOrder, While: facts.Failure,
	})
	_ = extension(builtinLowered("Selector", KindControl, someChildren, inOrder{goOn: Failure}, fallbackDef.Facts))
)

// inOrder is Sequence and Fallback, which differ only in the status that they go on after.
type inOrder struct{ goOn Status }

func (o inOrder) lower(l *lowering, n *node, k exits) label {
	stop := opposite(o.goOn)
	skips := l.trackSkips(n)
	next, stopped := skips.exhausted(k[o.goOn], k[Skipped]), skips.reset(k[stop])
	for _, child := range slices.Backward(n.Children) {
		var after exits
		after[o.goOn] = skips.acted(next)
		after[Skipped] = next
		after[stop] = stopped
		after[Running] = k[Running]
		next = l.start(child, after)
	}
	return next
}

func (inOrder) adjust(b *binder, n *node) { b.skipOnlyIfAllDo(n) }

func opposite(status Status) Status { return Success + Failure - status }
