package bough_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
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

// again is a user's control node that would never leave the tick.
type again struct{}

func (again) Tick(bough.Tick) bough.Step               { return bough.TickChild(0) }
func (again) Next(bough.Tick, bough.Result) bough.Step { return bough.TickChild(0) }

func TestEveryTickIsBounded(t *testing.T) {
	var calls int
	fails := bough.If("Fails", func(*world) bool { calls++; return false })
	endless := func(child *bough.Node) *bough.Node { return bough.Decorator("Again", again{}).Over(child) }
	for _, root := range []*bough.Node{
		endless(fails),
		endless(endless(endless(fails))),
		nav2.RecoveryNode(999_999_999, fails, bough.AlwaysSuccess()),
		nav2.RecoveryNode(9999, nav2.RecoveryNode(9999, nav2.RecoveryNode(9999, fails, bough.AlwaysSuccess()), bough.AlwaysSuccess()), bough.AlwaysSuccess()),
	} {
		_, m := start(t, root, bough.Explain())
		for range 3 {
			calls = 0
			equal(t, must(m.Tick()), bough.Running)
			equal(t, calls > 0 && calls <= bough.MaxRounds+1, true)
			equal(t, wantsTickAtOnce(m), true)
		}
	}
}

func TestALoopThatWasPutOffGoesOnWhereItWas(t *testing.T) {
	var tries, recoveries int
	try := bough.If("Try", func(*world) bool { tries++; return false })
	mend := bough.If("Mend", func(*world) bool { recoveries++; return true })
	tree := compile(t, nav2.RecoveryNode(25_000, try, mend))
	m := tree.New(nil)
	for ticks := 1; must(m.Tick()) == bough.Running; ticks++ {
		saved := must(m.Snapshot())
		m = tree.New(nil)
		check(t, m.Restore(saved))
		equal(t, ticks < 3, true)
	}
	equal(t, [2]int{tries, recoveries}, [2]int{25_001, 25_000})
}
