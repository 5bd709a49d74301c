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

// AsyncSequence is a [Sequence] that returns Running after each child that
// succeeds at once, so that it can be interrupted between children.
func AsyncSequence(children ...*Node) *Node { return asyncSequenceDef.New(children...) }

// AsyncFallback is a [Fallback] that returns Running after each child that fails at once.
func AsyncFallback(children ...*Node) *Node { return asyncFallbackDef.New(children...) }

// SequenceWithMemory is an [AsyncSequence] that keeps its place through a failure or a halt.
func SequenceWithMemory(children ...*Node) *Node { return sequenceWithMemoryDef.New(children...) }

var (
	asyncSequenceDef = builtinControl("AsyncSequence", someChildren, &async{stepwise: stepwise{goOn: Success}}, facts.Node{
		Flow: facts.InOrder, While: facts.Success, Stepwise: true,
	})
	asyncFallbackDef = builtinControl("AsyncFallback", someChildren, &async{stepwise: stepwise{goOn: Failure}}, facts.Node{
		Flow: facts.InOrder, While: facts.Failure, Stepwise: true,
	})
	sequenceWithMemoryDef = builtinControl("SequenceWithMemory", someChildren, &withMemory{stepwise: stepwise{goOn: Success}}, facts.Node{
		Flow: facts.InOrder, While: facts.Success, Stepwise: true, KeepsPlace: true,
	})
)

type async struct {
	current Counter `counts:"child"`
	stepwise
}

func (a *async) Tick(t Tick) Step           { return TickChild(a.current.Get(t)) }
func (a *async) Next(t Tick, r Result) Step { return a.advance(t, r, a.current) }

type withMemory struct {
	current Counter `keep:"always" counts:"child"`
	stepwise
}

func (w *withMemory) Tick(t Tick) Step           { return TickChild(w.current.Get(t)) }
func (w *withMemory) Next(t Tick, r Result) Step { return w.advance(t, r, w.current) }

type stepwise struct {
	goOn    Status
	skipped Counter
}

func (s *stepwise) advance(t Tick, r Result, current Counter) Step {
	if r.Status == Skipped {
		s.skipped.Add(t, 1)
	} else if r.Status != s.goOn {
		return Return(r.Status)
	}
	next := current.Add(t, 1)
	if next == t.Children() {
		current.Set(t, 0)
		if s.skipped.Get(t) == t.Children() {
			return Return(Skipped)
		}
		return Return(s.goOn)
	}
	if r.Status == s.goOn && !r.Resumed {
		t.TickAfter(0)
		return Return(Running)
	}
	return TickChild(next)
}
