package bough

import (
	"slices"

	"github.com/bough/bough/internal/analysis/facts"
)

// Sequence ticks its children in order until one fails, and resumes at the running one.
func Sequence(children ...*Node) *Node { return sequenceDef.New(children...) }

var sequenceDef = builtinLowered("Sequence", KindControl, someChildren, sequence{}, facts.Node{
	Flow: facts.InOrder, While: facts.Success,
})

type sequence struct{}

func (sequence) adjust(b *binder, n *node) { b.bindRow(n) }

// lower says where each result of each child leads. It goes from the last child
// to the first, so that it has the next one's label at hand.
func (sequence) lower(l *lowering, n *node, out exits) label {
	row := l.rowOf(n, out)
	next, fail := row.afterLastChild(Success), row.finish(Failure)
	for _, child := range slices.Backward(n.Children) {
		next = l.start(child, exits{
			Success: row.goOn(next),
			Failure: fail,
			Running: out[Running], // and the next tick jumps straight to this child
			Skipped: next,
		})
	}
	return next
}
