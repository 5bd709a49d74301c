package explore_test

import (
	"cmp"
	"errors"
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
	realTrees  = flag.Int("trees", 24, "how many random trees to try to refute proofs about")
	firstTree  = flag.Int("first", 0, "the seed of the first of those trees")
	eachSearch = flag.Duration("each", time.Hour, "how long one search of them may take, to keep a long run moving")
)

const (
	realRuns  = 60 // of each tree, each with its own kinds of leaf
	realTicks = 8
)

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
	for _, name := range []string{"A", "B", quick, "T", "G", "Sleep", "S", "U", "C", "D"} {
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

// refusals are the errors that a random tree may well earn.
var refusals = []string{"needs a domain", "in a cleanup", "uses it as", "its type is", "does not fit", "cannot use"}

func (v verdicts) isProof(t *testing.T, seed int, c trial, result *btverify.Result, err error) bool {
	t.Helper()
	switch {
	case saysOneOf(err, refusals...) && !saysOneOf(err, "replay"):
		v["refused"]++
	case err != nil:
		t.Errorf("seed %d: %v\n%v", seed, err, c)
	case result.Limit == "unconfirmed":
		t.Errorf("seed %d: %v\n%v", seed, result, c)
	case result.Coarse:
		v["proved coarsely"]++
	default:
		v[result.Verdict.String()]++
	}
	return err == nil && result.Verdict == btverify.Proved
}

func (c trial) String() string { return fmt.Sprintf("%+v\n%s", c.setting, shown(c.roots...)) }

func (g grower) trial(roots ...*bough.Node) trial {
	return trial{setting: g.setting, Options: g.options(roots...), roots: roots}
}

// isIllTyped reports whether an error may come of a value that a script cannot use, which no proof covers.
func (c trial) isIllTyped(err error) bool {
	return c.spelt || saysOneOf(err, "it holds a ", "cannot compare", "cannot use")
}

func saysOneOf(err error, phrases ...string) bool {
	return err != nil && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(err.Error(), phrase) })
}

// driveOften returns real runs, and an error that one of them met though no value was ill-typed.
func (c trial) driveOften(r *rand.Rand) (runs [][]moment, failure error) {
	for range realRuns {
		run, err := c.drive(0, r.Uint64())
		runs = append(runs, run)
		if !c.isIllTyped(err) {
			failure = cmp.Or(err, failure)
		}
	}
	return runs, failure
}

func TestNoRealRunRefutesAProof(t *testing.T) {
	seen := verdicts{}
	for seed := *firstTree; seed < *firstTree+*realTrees; seed++ {
		g := newGrower(seed, 1)
		root := g.tree()
		c := g.trial(root)
		sound, err := btverify.Verify(t.Context(), root, c.Options)
		if !seen.isProof(t, seed, c, sound, err) {
			continue
		}
		c.hostWrites = sound.HostWrites
		runs, failure := c.driveOften(g.Rand)
		if failure != nil {
			t.Errorf("seed %d: a real run meets the error %v\n%s\n%v", seed, failure, sound.Scope(), c)
		}
		for _, n := range sound.Unreached {
			if slices.ContainsFunc(slices.Concat(runs...), func(m moment) bool { return slices.Contains(m.started, n.Path()) }) {
				t.Errorf("seed %d: a real run starts %s\n%s\n%v", seed, n.Path(), sound.Scope(), c)
			}
		}
		for try := range 8 {
			claim := randomConjunction(g.Rand, root)
			if try%2 == 0 {
				claim = rarest(g.Rand, root, runs)
			}
			var result *btverify.Result
			verify := func() { result, err = btverify.Verify(t.Context(), root, c.Options, claim.property()) }
			if try%4 < 2 {
				explore.Impatiently(verify)
			} else {
				verify()
			}
			if seen.isProof(t, seed, c, result, err) && claim.count(runs) > 0 {
				t.Errorf("seed %d: real runs refute %v\n%s\n%v", seed, claim.property(), result.Scope(), c)
			}
		}
	}
	t.Log(seen)
	if seen["proved"] < *realTrees/2 || seen["proved coarsely"] < *realTrees/4 {
		t.Errorf("too few proofs were tried: %v", seen)
	}
}

func TestNoRealRunTellsApartTreesThatAreTheSame(t *testing.T) {
	seen, apart := verdicts{}, 0
	for seed := *firstTree; seed < *firstTree+3**realTrees; seed++ {
		g := newGrower(seed, 2)
		a := g.tree()
		c := g.trial(a, g.edit(a))
		glance := c.Options
		glance.MaxStates = 1
		result, err := btverify.Diff(t.Context(), a, c.roots[1], glance)
		if seen.isProof(t, seed, c, result, err); err != nil {
			continue
		}
		// A proof takes far longer than real runs do, so only those that could be false are tried.
		c.hostWrites = result.HostWrites
		first, second := c.tellApart(g.Rand)
		if first == nil {
			continue
		}
		apart++
		result, err = btverify.Diff(t.Context(), a, c.roots[1], c.Options)
		if seen.isProof(t, seed, c, result, err) {
			t.Errorf("seed %d: real runs differ:\n%q\n%q\n%s\n%v", seed, first, second, result.Scope(), c)
		}
	}
	t.Log(apart, "pairs differ in real runs;", seen)
	if apart < *realTrees/2 {
		t.Errorf("only %d pairs differ in real runs", apart)
	}
}

// tellApart returns the deeds of two real runs that differ, or nil.
func (c trial) tellApart(r *rand.Rand) (first, second []string) {
	for range realRuns {
		dice := r.Uint64()
		a, aErr := c.drive(0, dice)
		b, bErr := c.drive(1, dice)
		if a == nil && aErr == nil || b == nil && bErr == nil {
			continue
		}
		first, second = deedsOf(a), deedsOf(b)
		if !c.isIllTyped(errors.Join(aErr, bErr)) {
			first, second = append(first, fmt.Sprint(aErr != nil)), append(second, fmt.Sprint(bErr != nil))
		}
		if both := min(len(first), len(second)); !slices.Equal(first[:both], second[:both]) {
			return append(first, fmt.Sprint(aErr)), append(second, fmt.Sprint(bErr))
		}
	}
	return nil, nil
}

func deedsOf(run []moment) (deeds []string) {
	for _, m := range run {
		deeds = append(deeds, m.deeds)
	}
	return deeds
}
