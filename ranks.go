package bough

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
)

const weightAttr, scoreAttr = "_weight", "_score"

// Weight sets the node's share of the draws of a [RandomFallback]: a number, a
// script, or [ScoreOf] a function. The default is 1, and a child with 0 is never tried.
func (n *Node) Weight(weight any) *Node { return n.With(weightAttr, weight) }

// Score sets the node's worth to a [UtilityFallback]: a number, a script, or
// [ScoreOf] a function. The default is 0.
func (n *Node) Score(score any) *Node { return n.With(scoreAttr, score) }

// ScoreOf makes a function of the agent into a value for [Node.Score] or [Node.Weight].
func ScoreOf[A any](score func(A) float64) any {
	return agentNumber{reflect.TypeFor[A](), func(t Tick) float64 { return score(agentOf[A](t.m)) }}
}

type agentNumber struct {
	agent reflect.Type
	read  func(Tick) float64
}

// MarshalText refuses, since a tree file cannot hold a Go function.
func (agentNumber) MarshalText() ([]byte, error) { return nil, errors.New("a Go function has no text") }

// ranks reads a number from an attribute of each child.
type ranks struct {
	attribute string
	absent    float64
	readers   []agentNumber
	fromAgent bool
}

func (r *ranks) of(t Tick, child int) float64 {
	rank := r.readers[child].read(t)
	if math.IsNaN(rank) || r.attribute == weightAttr && (rank < 0 || math.IsInf(rank, 0)) {
		t.Abort(fmt.Errorf("%s of %s is %v", r.attribute, t.n.Children[child].Label(), rank))
	}
	return rank
}

func (*ranks) describe(*fieldSpec) {}

func (r *ranks) bind(b *binder, n *node, _ fieldSpec) {
	b.needsExtras = true
	for _, child := range n.Children {
		attr, _ := child.Node.attr(r.attribute)
		reader, fromAgent := attr.goValue.(agentNumber)
		switch {
		case fromAgent:
			r.fromAgent, b.asksAgent = true, true
			b.checkAgent(child, reader.agent)
		case strings.TrimSpace(attr.Value) != "":
			reader.read = b.compileScript(child, r.attribute, attr.Value).number
		case attr.goValue != nil:
			b.fail(child, "%s must be a number, a script or a ScoreOf, not a %T", r.attribute, attr.goValue)
		default:
			reader.read = func(Tick) float64 { return r.absent }
		}
		r.readers = append(r.readers, reader)
	}
}
