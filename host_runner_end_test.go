package bough_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
)

func within(t *testing.T, limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	return ctx
}

func TestInstanceRunPollsActionsAndConditions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		late := bough.If("Late", func(*world) bool { return time.Since(j.began) >= time.Second })
		polls := 0
		count := bough.Poll("Count", func(*world) bough.Status {
			if polls++; polls < 3 {
				return bough.Running
			}
			return bough.Success
		}, nil)
		m := compile(t, bough.Sequence(count, bough.ReactiveFallback(late, j.action("Drive", time.Hour, 0)))).New(nil)
		equal(t, must(m.Run(within(t, time.Minute))), bough.Success)
		equal(t, drain(j.notes), "+Drive@20 -Drive@1000")
	})
}

func TestRestartWithNoPeriodNeitherStallsNorSpins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		runner := bough.NewRunner(compile(t, bough.Sequence(bough.Repeat(2, bough.AlwaysSuccess()),
			bough.ScriptCondition("laps := isSet(laps) ? laps + 1 : 1; laps <= 2"), j.action("Lap", time.Second, 0))).New(nil))
		runner.Restart = true
		_, err := runner.Run(within(t, time.Minute))
		equal(t, err, context.DeadlineExceeded)
		equal(t, drain(j.notes), "+Lap@0 -Lap@1000 +Lap@1000 -Lap@2000")
	})
}

func TestRunStopsItsActionsBeforeAPanicLeavesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		runner := bough.NewRunner(compile(t, j.action("Drive", time.Hour, braking)).New(nil))
		time.AfterFunc(time.Second, func() { runner.Post(func(*bough.Instance) error { panic("oops") }) })
		func() {
			defer func() { equal(t, recover(), "oops") }()
			_, _ = runner.Run(t.Context())
		}()
		notes := drain(j.notes)
		time.Sleep(2 * time.Hour)
		equal(t, notes, "+Drive@0 -Drive@1200")
	})
}
