package nav2_test

import (
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

func TestRatesThatAreNotPositive(t *testing.T) {
	for hz, want := range map[float64]int{-1: 3, 0: 1} {
		plan := bough.If("Plan", func(plans *int) bool { *plans++; return true })
		follow := bough.KeepRunningUntilFailure(bough.AlwaysSuccess())
		tree, err := bough.Compile[*int](nav2.PipelineSequence(nav2.RateController(hz, plan), follow))
		if err != nil {
			t.Fatal(err)
		}
		plans, now := 0, time.Time{}
		m := tree.New(&plans, bough.WithClock(func() time.Time { return now }))
		for range 3 {
			if _, err := m.Tick(); err != nil {
				t.Fatal(err)
			}
			now = now.Add(time.Hour)
		}
		if plans != want {
			t.Errorf("hz %v: %d plans, want %d", hz, plans, want)
		}
	}
}
