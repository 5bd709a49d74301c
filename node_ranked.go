package bough

import (
	"math"
	"math/rand/v2"

	"github.com/bough/bough/internal/analysis/facts"
)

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
	random           bool
	ranks            ranks
	tried            Marks
	current, failure Counter
	lineup           lineup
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
