package bough_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
)

func TestFallbackGoesOnUntilAChildSucceeds(t *testing.T) {
	expect(t, bough.Fallback(act("A", "FFS"), act("B", "FS"), act("C", "F")),
		"A:F B:F C:F -> FAILURE", "A:F B:S -> SUCCESS", "A:S -> SUCCESS")
}

func TestFallbackResumesAtTheRunningChild(t *testing.T) {
	expect(t, bough.Fallback(act("A", "FS"), act("B", "RRF"), act("C", "F")),
		"A:F B:R -> RUNNING", "B:R -> RUNNING", "B:F C:F -> FAILURE", "A:S -> SUCCESS")
}

func TestFallbackIsSkippedOnlyIfAllItsChildrenAre(t *testing.T) {
	expect(t, bough.Fallback(act("A", "FK"), act("B", "KKS")), "A:F B:K -> FAILURE", "A:K B:K -> SKIPPED", "A:K B:S -> SUCCESS")
}

func TestSelectorIsFallback(t *testing.T) {
	builtins := bough.Builtins()
	selector := builtins[slices.IndexFunc(builtins, func(def *bough.Def) bool { return def.ID == "Selector" })]
	expect(t, selector.New(act("A", "FS"), act("B", "RF")), "A:F B:R -> RUNNING", "B:F -> FAILURE", "A:S -> SUCCESS")
}

func TestAsyncFallbackYieldsAfterEachChildThatFailsAtOnce(t *testing.T) {
	expect(t, bough.AsyncFallback(act("A", "FFFS"), act("B", "RRF"), act("C", "F")),
		"A:F -> RUNNING", "B:R -> RUNNING", "B:F C:F -> FAILURE", "A:S -> SUCCESS")
}

func TestUtilityFallbackTriesTheBestScoreNext(t *testing.T) {
	byTick := bough.ScoreOf(func(w *world) float64 { return float64(w.tick) })
	expect(t, bough.UtilityFallback(act("A", "F").Score(0.5), act("B", "RRF").Score("1 + 0.5"), act("C", "F").Score(byTick)),
		"B:R -> RUNNING", "B:R -> RUNNING", "B:F C:F A:F -> FAILURE", "C:F B:F A:F -> FAILURE")
}

func TestUtilityFallbackGivesATieToTheFirst(t *testing.T) {
	expect(t, bough.UtilityFallback(act("A", "F").Score(-1), act("B", "F"), act("C", "F").Score(0), act("D", "FS").Score(0.5)),
		"D:F B:F C:F A:F -> FAILURE", "D:S -> SUCCESS")
}

func TestUtilityFallbackIsSkippedOnlyIfAllItsChildrenAre(t *testing.T) {
	expect(t, bough.UtilityFallback(act("A", "FK"), act("B", "K")), "A:F B:K -> FAILURE", "A:K B:K -> SKIPPED")
}

func TestUtilityFallbackRefusesWhatIsNoScore(t *testing.T) {
	w, m := start(t, bough.UtilityFallback(act("A", "S").Score(bough.ScoreOf(func(*world) float64 { return math.NaN() }))))
	w.expectError(t, m, "_score of A is NaN")
}

func TestRandomFallbackFollowsItsWeightsAndItsSeed(t *testing.T) {
	root := bough.RandomFallback(act("A", "F").Weight(3), act("B", "F"), act("Never", "S").Weight(0))
	play := func(seed uint64) (log string) {
		w, m := start(t, root, bough.WithRandom(rand.NewPCG(seed, 0)))
		for range 2000 {
			log += w.step(m) + "\n"
		}
		return log
	}
	log := play(1)
	aFirst, bFirst := strings.Count(log, "A:F B:F -> FAILURE"), strings.Count(log, "B:F A:F -> FAILURE")
	if aFirst+bFirst != 2000 || aFirst < 1420 || aFirst > 1580 {
		t.Fatalf("A came first %d times and B %d", aFirst, bFirst)
	}
	equal(t, play(1) == log && play(2) != log, true)
}

func TestRandomFallbackResumesTheChildThatItDrew(t *testing.T) {
	w, m := startWith(t, bough.RandomFallback(act("A", "RS").Weight("a"), act("B", "S").Weight("1 - a")), "a", 1)
	w.expect(t, m, "A:R -> RUNNING")
	put(t, m, "a", 0)
	w.expect(t, m, "A:S -> SUCCESS", "B:S -> SUCCESS")
}

func TestRandomFallbackFailsWithNoChildToDraw(t *testing.T) {
	expect(t, bough.RandomFallback(act("A", "S").Weight(0)), "-> FAILURE")
}

func TestRandomFallbackRefusesANegativeWeight(t *testing.T) {
	w, m := startWith(t, bough.RandomFallback(act("A", "S").Weight("w")), "w", -1)
	w.expectError(t, m, "_weight of A is -1")
}

func TestAChooserDecidesWhereChanceOrTheAgentWould(t *testing.T) {
	zero := bough.ScoreOf(func(*world) float64 { return 0 })
	a, b, c := act("A", "F"), act("B", "F"), act("C", "F")
	for _, test := range []struct {
		root          *bough.Node
		decides       bool
		offers, trace string
	}{
		{bough.RandomFallback(a, b.Weight(0), c), true, "[0 2]", "C:F A:F -> FAILURE"},
		{bough.RandomFallback(a.Weight(zero), b.Weight(zero)), true, "[0 1 -1]", "-> FAILURE"},
		{bough.RandomFallback(a, b.Weight(zero)), false, "[0 1][1 -1]", "A:F -> FAILURE"},
		{bough.UtilityFallback(a.Score(-1), b.Score(zero), c.Score(zero)), true, "[0 1 2][0 1]", "C:F B:F A:F -> FAILURE"},
		{bough.UtilityFallback(a.Score(zero), b.Score(zero)), false, "[0 1]", "A:F B:F -> FAILURE"},
		{bough.UtilityFallback(a, b), true, "", "A:F B:F -> FAILURE"},
	} {
		offers := ""
		w, m := start(t, test.root)
		m.Internals().ChooseWith(func(_ bough.Tick, children []int) (int, bool) {
			offers += fmt.Sprint(children)
			return children[len(children)-1], test.decides
		})
		w.expect(t, m, test.trace)
		equal(t, offers, test.offers)
	}
}
