package bough

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
)

const weightAttr, scoreAttr = "_weight", "_score"

// RandomFallback is a [Fallback] that tries its children in a random order, drawn
// by their weights. See [Node.Weight] and [WithRandom].
func RandomFallback(children ...*Node) *Node { return randomFallbackDef.New(children...) }

// UtilityFallback is a [Fallback] that tries the untried child with the highest
// score next. Ties go to the first. See [Node.Score].
func UtilityFallback(children ...*Node) *Node { return utilityFallbackDef.New(children...) }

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

// WithRandom makes the instance draw from source, so that a run can be repeated.
// By default each instance has a randomly seeded source of its own.
func WithRandom(source rand.Source) Option {
	return func(m *Instance) { m.random = source }
}

// WithChooser lets choose decide where chance or a [ScoreOf] would, to replay a run.
// It is asked when a node has several children to choose from, and returns one of
// them (-1 among them means none), or false to leave the choice to the node.
func WithChooser(choose func(t Tick, children []int) (child int, ok bool)) Option {
	return func(m *Instance) { m.chooser = choose }
}

var (
	randomFallbackDef  = extension(builtinControl("RandomFallback", someChildren, &ranked{random: true, ranks: ranks{attribute: weightAttr, absent: 1}}))
	utilityFallbackDef = extension(builtinControl("UtilityFallback", someChildren, &ranked{ranks: ranks{attribute: scoreAttr}}))
)

// ranked is a Fallback that chooses which untried child comes next.
type ranked struct {
	random           bool
	ranks            ranks
	tried            Marks
	current, failure Counter
}

func (r *ranked) Tick(t Tick) Step {
	if t.Starting() {
		return r.tryNext(t, Failure)
	}
	return TickChild(r.current.Get(t))
}

func (r *ranked) Next(t Tick, child Result) Step {
	if child.Status == Success || child.Status == Running {
		return Return(child.Status)
	}
	r.tried.Add(t, child.Child)
	if child.Status == Failure {
		r.failure.Set(t, 1)
	}
	if r.failure.Get(t) == 0 {
		return r.tryNext(t, Skipped)
	}
	return r.tryNext(t, Failure)
}

func (r *ranked) tryNext(t Tick, ifNoneLeft Status) Step {
	next := r.choose(t)
	if next < 0 {
		return Return(ifNoneLeft)
	}
	r.current.Set(t, next)
	return TickChild(next)
}

// choose returns the untried child to tick, or -1. It reads each rank once.
func (r *ranked) choose(t Tick) int {
	if t.m.stepper != nil && (r.random || r.ranks.fromAgent) {
		return t.m.stepper.choose(t.n, r.possible(t))
	}
	if t.m.chooser != nil && (r.random || r.ranks.fromAgent) {
		if possible := r.possible(t); len(possible) > 1 {
			if child, ok := t.m.chooser(t, possible); ok {
				return child
			}
		}
	}
	best, bestRank, total := -1, 0.0, 0.0
	for i, ok := r.tried.NextUnmarked(t, 0); ok; i, ok = r.tried.NextUnmarked(t, i+1) {
		rank := r.ranks.of(t, i)
		if !r.random {
			if best < 0 || rank > bestRank {
				best, bestRank = i, rank
			}
		} else if rank > 0 {
			// Each takes the lead with its share of the weight so far.
			if total += rank; t.m.draw()*total < rank {
				best = i
			}
		}
	}
	return best
}

// possible lists every choice that chance or the agent could make; -1 is none.
func (r *ranked) possible(t Tick) []int {
	var possible []int
	certain := false // whether some child must be tried
	for i, ok := r.tried.NextUnmarked(t, 0); ok; i, ok = r.tried.NextUnmarked(t, i+1) {
		known := r.ranks.readers[i].agent == nil
		if !r.random || !known || r.ranks.of(t, i) > 0 {
			possible, certain = append(possible, i), certain || known || !r.random
		}
	}
	if !certain {
		possible = append(possible, -1)
	}
	return possible
}

// draw returns a random number in [0, 1).
func (m *Instance) draw() float64 {
	if m.random == nil {
		m.random = rand.NewPCG(rand.Uint64(), rand.Uint64())
	}
	return float64(m.random.Uint64()>>11) / (1 << 53)
}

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
			r.fromAgent = true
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
