package bough

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough/internal/snapshot"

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

// RandomFallback is a [Fallback] that tries its children in a random order, drawn
// by their weights. See [Node.Weight] and [WithRandom].
func RandomFallback(children ...*Node) *Node { return randomFallbackDef.New(children...) }

// UtilityFallback is a [Fallback] that tries the untried child with the highest
// score next. Ties go to the first. See [Node.Score].
//
// Scores are read afresh for each choice, but at most 65 times in a tick: the last
// reading orders the rest of that tick's tries. So it is with a RandomFallback's weights.
func UtilityFallback(children ...*Node) *Node { return utilityFallbackDef.New(children...) }

// WithRandom makes the instance draw from source, so that a run can be repeated.
// By default each instance has a randomly seeded source of its own.
func WithRandom(source rand.Source) Option {
	return func(m *Instance) { m.random = source }
}

var (
	randomFallbackDef  = extension(builtinControl("RandomFallback", someChildren, &ranked{random: true, ranks: ranks{attribute: weightAttr, absent: 1}}, rankedFacts))
	utilityFallbackDef = extension(builtinControl("UtilityFallback", someChildren, &ranked{ranks: ranks{attribute: scoreAttr}}, rankedFacts))

	rankedFacts = facts.Node{Flow: facts.OwnChoice, While: facts.Failure}
)

// ranked is a Fallback that chooses which untried child comes next.
type ranked struct {
	random  bool
	ranks   ranks
	tried   Marks
	current Counter `counts:"child"`
	failure Counter
	lineup  lineup
}

func (r *ranked) Tick(t Tick) Step {
	r.lineup.forget(t)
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

// choose returns the untried child to tick, or -1.
func (r *ranked) choose(t Tick) int {
	if r.lineup.isFormed(t) {
		return r.lineup.next(t)
	}
	if t.m.chooser != nil && (r.random || r.ranks.fromAgent) {
		possible := r.possible(t)
		if len(possible) == 1 && t.m.isExplored() {
			return possible[0]
		}
		if len(possible) > 1 {
			if child, ok := t.m.chooser(t, possible); ok {
				return child
			}
		}
	}
	r.lineup.countScan(t)
	if r.lineup.isFormed(t) {
		r.formLineup(t)
		return r.lineup.next(t)
	}
	return r.scan(t)
}

// scan reads the rank of each untried child, and picks one. Stored scenarios and
// histories depend on which draws it makes.
func (r *ranked) scan(t Tick) int {
	best, bestRank, total := -1, 0.0, 0.0
	for i, ok := r.tried.NextUnmarked(t, 0); ok; i, ok = r.tried.NextUnmarked(t, i+1) {
		rank := r.ranks.of(t, i)
		if !r.random {
			if best < 0 || rank > bestRank {
				best, bestRank = i, rank
			}
		} else if rank > 0 {
			// Each takes the lead with its share of the weight so far.
			total += rank
			if t.m.draw()*total < rank {
				best = i
			}
		}
	}
	return best
}

// formLineup reads the ranks a last time, and puts all the untried children in order.
func (r *ranked) formLineup(t Tick) {
	for i, ok := r.tried.NextUnmarked(t, 0); ok; i, ok = r.tried.NextUnmarked(t, i+1) {
		rank := r.ranks.of(t, i)
		if !r.random {
			r.lineup.add(t, i, rank)
		} else if rank > 0 {
			// Each waits an exponential time at the rate of its weight, and the soonest goes first.
			r.lineup.add(t, i, math.Log(1-t.m.draw())/rank)
		}
	}
	r.lineup.sort(t)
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
		return b.newVariable(n, variable{name: spec.Name + "." + name, count: count, counts: snapshot.Items}, oneRun)
	}
	l.scans, l.length = Counter{handleOf(words("scans", 1))}, Counter{handleOf(words("length", 1))}
	l.order, l.keys = words("order", l.children), words("keys", l.children)
}

func (l *lineup) forget(t Tick) {
	if l.children > 0 && !t.m.code.firstRules {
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
