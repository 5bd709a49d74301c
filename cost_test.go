package bough_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
)

func TestLoopConvertsItsListOnce(t *testing.T) {
	items := slices.Repeat([]any{7.0}, 100)
	for _, list := range []any{items, [100]int8{}, "json:[" + strings.Repeat("7,", 99) + "7]"} {
		for _, queue := range []any{list, "{list}"} {
			_, m := start(t, bough.Loop[int](queue, "{item}", bough.Script("n += 1")))
			check(t, m.Blackboard().Set("list", list))
			check(t, m.Blackboard().Set("n", 0))
			equal(t, testing.AllocsPerRun(99, func() { must(m.Tick()) }), 0)
			equal(t, entry(m, "n"), "100")
			equal(t, must(m.Tick()), bough.Success)
		}
	}
}

// wide returns failing children that note when they are tried, and counts the readings of their ranks.
func wide(count int, rank func(child int) float64, tried *[]int, readings *int) (children []*bough.Node) {
	for i := range count {
		ranked := bough.ScoreOf(func(*world) float64 { *readings++; return rank(i) })
		child := bough.If(fmt.Sprint("Try", i), func(*world) bool { *tried = append(*tried, i); return false })
		children = append(children, child.Score(ranked).Weight(ranked))
	}
	return children
}

func TestAWideUtilityFallbackReadsScoresABoundedNumberOfTimes(t *testing.T) {
	const count = 1000
	var tried, want []int
	var readings int
	expect(t, bough.UtilityFallback(wide(count, func(i int) float64 { return float64(-(i % 7)) }, &tried, &readings)...), "-> FAILURE")
	for rest := range 7 {
		for i := rest; i < count; i += 7 {
			want = append(want, i)
		}
	}
	equal(t, slices.Equal(tried, want), true)
	equal(t, readings <= 65*count, true)
}

func TestAWideRandomFallbackStillDrawsByWeight(t *testing.T) {
	// The first 100 take up the scans. Of the last three, one has no weight, and one has three times the other's.
	weight := func(i int) float64 { return append([]float64{0, 1, 3}, 1e12)[min(102-i, 3)] }
	var tried []int
	var readings, heavierFirst int
	_, m := start(t, bough.RandomFallback(wide(103, weight, &tried, &readings)...), bough.WithRandom(rand.NewPCG(1, 2)))
	for range 400 {
		tried = tried[:0]
		equal(t, must(m.Tick()), bough.Failure)
		if tried[100] == 100 {
			heavierFirst++
		}
		slices.Sort(tried)
		equal(t, len(slices.Compact(tried)), 102)
		equal(t, tried[101], 101)
	}
	if heavierFirst < 270 || heavierFirst > 330 {
		t.Errorf("the heavier child came first in %d of 400 runs, want about 300", heavierFirst)
	}
}
