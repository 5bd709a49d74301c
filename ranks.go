package bough

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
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

// scansInATick is how many times in a tick a node reads all ranks to choose one child.
const scansInATick = 64

// lineup is the order in which a very wide node tries its children for the rest of a
// tick, once it has used up its scans. A narrower node has no words for one.
type lineup struct {
	children      int
	scans, length Counter
	order, keys   int32 // a word for each child: those left, last first; and the bits of each one's key
}

func (*lineup) describe(*fieldSpec) {}

func (l *lineup) bind(b *binder, n *node, spec fieldSpec) {
	if len(n.Children) <= scansInATick {
		return
	}
	l.children = len(n.Children)
	words := func(name string, count int) int32 {
		return b.newVariable(n, variable{name: spec.Name + "." + name, count: count}, oneRun)
	}
	l.scans, l.length = Counter{handleOf(words("scans", 1))}, Counter{handleOf(words("length", 1))}
	l.order, l.keys = words("order", l.children), words("keys", l.children)
}

func (l *lineup) forget(t Tick) {
	if l.children > 0 {
		l.scans.Set(t, 0)
		l.length.Set(t, 0)
	}
}

func (l *lineup) countScan(t Tick) {
	if l.children > 0 {
		l.scans.Add(t, 1)
	}
}

// isFormed is true from when the scans are used up.
func (l *lineup) isFormed(t Tick) bool { return l.children > 0 && l.scans.Get(t) > scansInATick }

func (l *lineup) left(t Tick) []int64 { return t.m.words[l.order:][:l.length.Get(t)] }

func (l *lineup) add(t Tick, child int, key float64) {
	last := l.length.Add(t, 1) - 1
	l.left(t)[last] = int64(child)
	t.m.words[int(l.keys)+child] = int64(math.Float64bits(key))
}

// sort makes next give the highest key first, and of equal keys the first child.
func (l *lineup) sort(t Tick) {
	key := func(child int64) float64 { return math.Float64frombits(uint64(t.m.words[int64(l.keys)+child])) }
	slices.SortFunc(l.left(t), func(a, b int64) int { return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(b, a)) })
}

// next takes a child, or returns -1.
func (l *lineup) next(t Tick) int {
	left := l.left(t)
	if len(left) == 0 {
		return -1
	}
	l.length.Add(t, -1)
	return int(left[len(left)-1])
}
