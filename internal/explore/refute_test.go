package explore_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/explore"
)

var (
	realTrees = flag.Int("trees", 24, "how many random trees to try to refute proofs about")
	firstTree = flag.Int("first", 0, "the seed of the first of those trees")
)

const (
	realRuns  = 60 // of each tree, each with its own kinds of leaf
	realTicks = 8
)

// bareTree is a random tree as a file would give it, with more of what real leaves bear on.
func bareTree(r *rand.Rand) *bough.Node {
	tree := randomTree(r, 2+r.IntN(3))
	if r.IntN(2) == 0 {
		guarded := pick(r, controls[:4])(condition("C"), randomTree(r, 1+r.IntN(2)))
		tree = pick(r, controls[2:4])(guarded, randomTree(r, 1+r.IntN(2)))
	}
	return tree.Rewrite(func(n *bough.Node) *bough.Node {
		if len(n.Children) == 0 && !n.Def.Builtin {
			n.Def = nil
		}
		isAction := n.Def == nil && n.Kind == bough.KindAction
		switch way := r.IntN(40); {
		case isAction && way < 6:
			return n.With("out", "{o}")
		case isAction && way < 9:
			return n.Urgent()
		case isAction && way < 13:
			n.ID = quick
		case way == 13:
			return n.FailureIf("o == 1")
		case way == 14:
			return bough.Sequence(bough.ScriptCondition("o < 2"), n)
		case way == 16:
			return bough.RetryWithBackoff(2, 100*time.Millisecond, n)
		case way == 15:
			return &bough.Node{ID: "Gate", Children: []*bough.Node{n}}
		}
		return n
	})
}

func hasLabel(label string, roots ...*bough.Node) bool {
	return contains(bough.Sequence(roots...), func(n *bough.Node) bool { return n.Label() == label })
}

// defaultsFor leaves time and domains to the search.
func defaultsFor(roots ...*bough.Node) btverify.Options {
	o := btverify.Options{MaxStates: 3000, MaxTime: time.Hour, MaxMemory: 16 << 20, Blackboard: map[string]any{}}
	for _, key := range []string{"n", "o"} {
		if mentions(key, roots...) {
			o.Blackboard[key] = 0
		}
	}
	if hasLabel(quick, roots...) {
		o.Results = map[string][]bough.Status{quick: {bough.Success, bough.Failure}}
	}
	return o
}

// literal is a fact of a tick or of the one before, with the value that a conjunction wants of it.
type literal struct {
	fact         string
	before, want bool
}

func (l literal) String() string {
	if l.before {
		return fmt.Sprintf("prev(%s) == %v", l.fact, l.want)
	}
	return fmt.Sprintf("(%s) == %v", l.fact, l.want)
}

// in returns the fact's value at a tick of a run. A condition that was not asked has none.
func (l literal) in(run []moment, tick int) (value, known bool) {
	if l.before {
		tick--
	}
	if tick < 0 {
		return false, true
	}
	value, known = run[tick].facts[l.fact]
	return value, known || !strings.HasPrefix(l.fact, "holds")
}

type conjunction []literal

func (c conjunction) isMet(run []moment, tick int) bool {
	return !slices.ContainsFunc(c, func(l literal) bool {
		value, known := l.in(run, tick)
		return known && value != l.want
	})
}

func (c conjunction) count(runs [][]moment) (ticks int) {
	for _, run := range runs {
		for tick := range run {
			if c.isMet(run, tick) {
				ticks++
			}
		}
	}
	return ticks
}

func randomConjunction(r *rand.Rand, root *bough.Node) (c conjunction) {
	facts := []string{"finished()"}
	if mentions("o", root) {
		facts = append(facts, "o >= 2")
	}
	for _, name := range []string{"A", "B", quick, "G", "Sleep", "C", "D"} {
		functions := []string{"running", "halted", "ticked", "succeeded", "failed"}
		if name == "C" || name == "D" {
			functions = []string{"holds", "ticked"}
		}
		for _, function := range functions {
			if hasLabel(name, root) {
				facts = append(facts, fmt.Sprintf("%s('%s')", function, name))
			}
		}
	}
	for _, i := range r.Perm(len(facts))[:min(len(facts), 2+r.IntN(4))] {
		c = append(c, literal{facts[i], r.IntN(5) == 0, r.IntN(3) > 0})
	}
	return c
}

// rarest returns, of many conjunctions, the one that real runs met least often but did meet.
// If a search misses any real behaviour, that is likely to show it.
func rarest(r *rand.Rand, root *bough.Node, runs [][]moment) (best conjunction) {
	fewest := 0
	for range 25 {
		c := randomConjunction(r, root)
		if count := c.count(runs); best == nil || count > 0 && (fewest == 0 || count < fewest) {
			best, fewest = c, count
		}
	}
	return best
}

func (c conjunction) property() btverify.Property {
	var parts []string
	for _, l := range c {
		parts = append(parts, l.String())
	}
	return btverify.Never(strings.Join(parts, " && "))
}

func shown(roots ...*bough.Node) (text string) {
	for _, root := range roots {
		var xml strings.Builder
		_, err := btxml.Write(&xml, "Tree", root)
		text += fmt.Sprintln(xml.String(), err)
	}
	return text
}

// verdicts counts how searches ended, and fails on one that could not say.
type verdicts map[string]int

func (v verdicts) isProof(t *testing.T, seed int, result *btverify.Result, err error, roots ...*bough.Node) bool {
	t.Helper()
	switch {
	case err != nil && (strings.Contains(err.Error(), "needs a domain") || strings.Contains(err.Error(), "in a cleanup")):
		v["refused"]++
	case err != nil:
		t.Errorf("seed %d: %v\n%s", seed, err, shown(roots...))
	case result.Limit == "unconfirmed":
		t.Errorf("seed %d: %v\n%s", seed, result, shown(roots...))
	case result.Counterexample != nil && len(result.Counterexample.Scenarios[0].Kinds) > 0:
		v["refuted by real kinds alone"]++
	case result.Coarse:
		v["proved coarsely"]++
	default:
		v[result.Verdict.String()]++
	}
	return err == nil && result.Verdict == btverify.Proved
}

func TestNoRealRunRefutesAProof(t *testing.T) {
	seen := verdicts{}
	for seed := *firstTree; seed < *firstTree+*realTrees; seed++ {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		root := bareTree(r)
		var runs [][]moment
		var failure error
		for range realRuns {
			run, err := drive(root, r.Uint64(), false, realTicks)
			runs, failure = append(runs, run), cmp.Or(err, failure)
		}
		for try := range 8 {
			c := randomConjunction(r, root)
			if try%2 == 0 {
				c = rarest(r, root, runs)
			}
			var result *btverify.Result
			var err error
			verify := func() { result, err = btverify.Verify(t.Context(), root, defaultsFor(root), c.property()) }
			if try%4 < 2 {
				explore.Impatiently(verify)
			} else {
				verify()
			}
			if seen.isProof(t, seed, result, err, root) && (failure != nil || c.count(runs) > 0) {
				t.Errorf("seed %d: real runs refute %v, or meet the error %v\n%s", seed, c.property(), failure, shown(root))
			}
		}
	}
	t.Log(seen)
	if seen["proved"] < *realTrees/2 || seen["proved coarsely"] < *realTrees/4 {
		t.Errorf("too few proofs were tried: %v", seen)
	}
}

// reworded changes a tree in a way that makes no difference to a scenario's leaves, though it may to real ones.
func reworded(r *rand.Rand, n *bough.Node) *bough.Node {
	if children := slices.Clone(n.Children); len(children) > 0 && r.IntN(4) > 0 {
		i := r.IntN(len(children))
		children[i] = reworded(r, children[i])
		return n.Over(children...)
	}
	d := &bough.Node{ID: "D", Kind: bough.KindCondition}
	return pick(r, []*bough.Node{
		bough.Inverter(bough.Inverter(n)), bough.Sequence(n), bough.ReactiveFallback(n, bough.AlwaysFailure()),
		bough.Sequence(bough.ForceSuccess(d), n), bough.IfThenElse(d, n, n), bough.ParallelCount(1, 1, n),
		bough.Timeout(time.Minute, bough.Timeout(time.Minute, n)), bough.RetryUntilSuccessful(1, n),
		bough.Parallel(bough.SuccessAll, bough.FailureOne, n), bough.ReactiveSequence(bough.ForceSuccess(d), n),
	})
}

func TestNoRealRunTellsApartTreesThatAreTheSame(t *testing.T) {
	seen := verdicts{}
	for seed := *firstTree; seed < *firstTree+*realTrees; seed++ {
		r := rand.New(rand.NewPCG(uint64(seed), 2))
		a := bareTree(r)
		b := pick(r, []func(*rand.Rand, *bough.Node) *bough.Node{mutate, reworded, reworded})(r, a)
		result, err := btverify.Diff(t.Context(), a, b, defaultsFor(a, b))
		if !seen.isProof(t, seed, result, err, a, b) {
			continue
		}
		for range realRuns {
			dice := r.Uint64()
			first, _ := drive(a, dice, true, realTicks)
			second, _ := drive(b, dice, true, realTicks)
			if first != nil && second != nil && !slices.EqualFunc(first, second, func(a, b moment) bool { return a.deeds == b.deeds }) {
				t.Errorf("seed %d: real runs differ:\n%v\n%v\n%s", seed, deedsOf(first), deedsOf(second), shown(a, b))
				break
			}
		}
	}
	t.Log(seen)
	if seen["proved"] < *realTrees/5 {
		t.Errorf("too few proofs were tried: %v", seen)
	}
}

func deedsOf(run []moment) (deeds []string) {
	for _, m := range run {
		deeds = append(deeds, m.deeds)
	}
	return deeds
}
