package bough

import (
	"slices"

	"github.com/bough/bough/internal/analysis/facts"
)

// ReactiveSequence is a [Sequence] that begins at its first child on every tick,
// and halts a later running child when an earlier one fails or runs.
func ReactiveSequence(children ...*Node) *Node { return reactiveSequenceDef.New(children...) }

// ReactiveFallback is a [Fallback] that begins at its first child on every tick,
// and halts a later running child when an earlier one succeeds or runs.
func ReactiveFallback(children ...*Node) *Node { return reactiveFallbackDef.New(children...) }

var (
	reactiveSequenceDef = reactiveDef("ReactiveSequence", Success)
	reactiveFallbackDef = reactiveDef("ReactiveFallback", Failure)
)

func reactiveDef(id string, goOn Status) *Def {
	def := builtinLowered(id, KindControl, someChildren, reactive{goOn}, facts.Node{
		Flow: facts.InOrder, While: facts.Of(goOn), Reactive: true,
	})
	def.addPort(Port{
		Name: recheckGuards, Direction: Input, Type: portType[bool](),
		Doc: "Ask the leading conditions of each Sequence child on every tick",
	})
	return def
}

type reactive struct{ goOn Status }

func (r reactive) lower(l *lowering, n *node, k exits) label {
	stop := opposite(r.goOn)
	skips := l.trackSkips(n)
	next, stopped := skips.exhausted(k[r.goOn], k[Skipped]), skips.reset(k[stop])
	haltThenStop := stopped
	for _, child := range slices.Backward(n.Children) {
		var after exits
		after[r.goOn] = skips.acted(next)
		after[Skipped] = next
		after[stop] = l.ifRunning(n, n.marksAfter(child), haltThenStop, stopped)
		after[Running] = k[Running] // a child that starts to run halts the one that it displaces
		next = l.enter(child, after)
		if child.mayRun && haltThenStop == stopped && child != n.Children[0] {
			haltThenStop = l.do(n, stopped, func(m *Instance) { m.haltBeneath(n.place, n) })
		}
	}
	return skips.reset(next)
}

func (reactive) adjust(b *binder, n *node) {
	n.inline = false
	b.skipOnlyIfAllDo(n)
	b.bindFlag(n, recheckGuards)
}
