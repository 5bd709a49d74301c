package bough

import (
	"slices"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/why"
)

// ReactiveSequence is a [Sequence] that begins at its first child on every tick,
// and halts a later running child when an earlier one fails or runs.
func ReactiveSequence(children ...*Node) *Node { return reactiveSequenceDef.New(children...) }

// ReactiveFallback is a [Fallback] that begins at its first child on every tick,
// and halts a later running child when an earlier one succeeds or runs.
func ReactiveFallback(children ...*Node) *Node { return reactiveFallbackDef.New(children...) }

// A reactive node halts a later running child in three ways:
//
//   - An earlier child ends the node. The rules below halt the later one on the way out.
//   - An earlier child returns Running. A running leaf takes the place that the children
//     share, and Instance.takePlace halts whatever held it.
//   - Conditions in an earlier child choose one of the user's actions. Then action.admit
//     halts the later child first, so that the two never act together.

type reactiveFallback struct{ reactive }

func (reactiveFallback) lower(l *lowering, n *node, out exits) label {
	row := l.rowOf(n, out)
	next, succeed := row.afterLastChild(Failure), row.finish(Success)
	haltAndSucceed := row.haltRunningChild(succeed)
	for _, child := range slices.Backward(n.Children) {
		next = l.startOrResume(child, exits{
			Failure: row.goOn(next),
			Success: row.ifLaterChildRuns(child, haltAndSucceed, succeed),
			Running: out[Running],
			Skipped: next,
		})
	}
	return row.afresh(next)
}

type reactiveSequence struct{ reactive }

func (reactiveSequence) lower(l *lowering, n *node, out exits) label {
	row := l.rowOf(n, out)
	next, fail := row.afterLastChild(Success), row.finish(Failure)
	haltAndFail := row.haltRunningChild(fail)
	for _, child := range slices.Backward(n.Children) {
		next = l.startOrResume(child, exits{
			Success: row.goOn(next),
			Failure: row.ifLaterChildRuns(child, haltAndFail, fail),
			Running: out[Running],
			Skipped: next,
		})
	}
	return row.afresh(next)
}

// reactive is what the two have in common.
type reactive struct{}

func (reactive) adjust(b *binder, n *node) {
	b.recipeOf(n).inline = false // every tick begins at the first child, and not at the running one
	b.bindRow(n)
	b.bindFlag(n, recheckGuards)
}

var reactiveSequenceDef, reactiveFallbackDef = reactiveDefs()

func reactiveDefs() (sequence, fallback *Def) {
	define := func(id string, impl lowerer, goOn facts.Statuses) *Def {
		def := builtinLowered(id, KindControl, someChildren, impl, facts.Node{Flow: facts.InOrder, While: goOn, Reactive: true})
		def.addPort(Port{
			Name: recheckGuards, Direction: Input, Type: portType[bool](),
			Doc: "Ask the leading conditions of each Sequence child on every tick",
		})
		def.rewrite = func(n *Node) []*Node { return recheckedChildren(n, sequence) }
		return def
	}
	sequence = define("ReactiveSequence", reactiveSequence{}, facts.Success)
	return sequence, explainedAs(why.Fallback, define("ReactiveFallback", reactiveFallback{}, facts.Failure))
}

const recheckGuards = "recheck_guards"

// RecheckGuards makes a reactive node ask the leading conditions of each
// [Sequence] child on every tick, while the rest of that child keeps its place.
func (n *Node) RecheckGuards() *Node { return n.With(recheckGuards, true) }

// recheckedChildren returns a reactive node's children, rewritten if it has recheck_guards:
// Sequence[conditions…, rest…] becomes ReactiveSequence[conditions…, Sequence[rest…]].
func recheckedChildren(n *Node, reactiveSequence *Def) []*Node {
	if !flag(n, recheckGuards) {
		return n.Children
	}
	children := slices.Clone(n.Children)
	for i, child := range children {
		if child == nil || child.Def != sequenceDef {
			continue
		}
		leading := slices.IndexFunc(child.Children, func(c *Node) bool { return !c.IsCondition() })
		if leading <= 0 {
			continue
		}
		rest := Sequence(child.Children[leading:]...)
		rest.Pos = child.Pos
		children[i] = child.Over(append(child.Children[:leading:leading], rest)...)
		children[i].ID, children[i].Def = reactiveSequence.ID, reactiveSequence
	}
	return children
}
