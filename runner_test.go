package bough_test

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
)

func noteTicks(j *journal) bough.Option {
	return bough.WithListener(func(trace *bough.Trace) {
		if !trace.Between {
			j.note("tick")
		}
	})
}

func TestRunnerTicksOnlyWhenSomethingHappens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ticks := newJournal()
		status, err := runWithAlarm(t, bough.Sequence(
			newJournal().action("Work", 300*time.Millisecond, 0),
			bough.Sleep(200*time.Millisecond),
			bough.RetryUntilSuccessful(bough.Forever, bough.ScriptCondition("isSet(alarm)")),
			bough.Repeat(2, bough.AlwaysSuccess()),
		), noteTicks(ticks))
		equal(t, must(status, err), bough.Success)
		equal(t, drain(ticks.notes), "tick@0 tick@300 tick@500 tick@1000 tick@1000")
	})
}

func TestRunnerKeepsItsPeriodAndHaltsOnCancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		runner := bough.NewRunner(compile(t, j.action("Drive", time.Hour, braking)).New(nil, noteTicks(j)))
		runner.Period = 400 * time.Millisecond
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := runner.Run(ctx)
		equal(t, err, context.DeadlineExceeded)
		equal(t, drain(j.notes), "tick@0 +Drive@0 tick@400 tick@800 -Drive@1200")
	})
}

func TestPauseFreezesTimersAndTellsActions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, w := newJournal(), new(world)
		caring := bough.Go("Care", func(_ *world, ctx context.Context) error {
			for {
				paused, changed := bough.Paused(ctx)
				j.note(map[bool]string{true: "paused", false: "going"}[paused])
				select {
				case <-changed:
				case <-ctx.Done():
					return nil
				}
			}
		})
		runner := bough.NewRunner(compile(t, bough.ParallelCount(1, 1, bough.Sleep(time.Second), caring, bough.Action("Walk", walk{}))).New(w))
		time.AfterFunc(400*time.Millisecond, runner.Pause)
		time.AfterFunc(5*time.Second, runner.Resume)
		equal(t, must(runner.Run(t.Context())), bough.Success)
		j.note("done")
		equal(t, drain(j.notes), "going@0 paused@400 going@5000 done@5600")
		equal(t, strings.Join(w.log, ","), "start,step 1,pause,resume,step 2,halt")
	})
}

func TestSwap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		m := compile(t, bough.Sequence(bough.Script("n := 1.5"), j.action("Old", time.Hour, braking))).New(nil)
		runner := bough.NewRunner(m)
		var refusals [2]error
		go func() {
			time.Sleep(time.Second)
			refusals[0] = <-runner.Swap(must(bough.Compile[int](bough.AlwaysSuccess())).Program)
			refusals[1] = <-runner.Swap(compile(t, copying[int]("1", "{n}")).Program)
			time.Sleep(time.Second)
			runner.Swap(compile(t, bough.Sequence(bough.Script("n += 1"), j.action("New", time.Second, 0))).Program)
		}()
		equal(t, must(runner.Run(t.Context())), bough.Success)
		mentions(t, errors.Join(refusals[:]...), "compiled for int", `entry "n" does not suit`)
		equal(t, drain(j.notes)+" "+entry(m, "n"), "+Old@0 -Old@2200 +New@2200 -New@3200 2.5")
	})
}

func TestCrowdStopsOnlyTheAgentThatPanics(t *testing.T) {
	sound, unsound := compile(t, act("A", "R")), compile(t, bough.ParallelAll(1, act("A", "R"), act("B", "RP")))
	var crowd bough.Crowd
	worlds := make([]world, 1000)
	for i := range worlds {
		switch i {
		case 300:
			crowd.Add(unsound.New(&worlds[i]))
		case 700:
			crowd.Add(sound.New(&worlds[i], bough.WithListener(func(*bough.Trace) { panic("deaf") })))
		default:
			crowd.Add(sound.New(&worlds[i]))
		}
	}
	var stopped []bough.CrowdError
	for range 3 {
		stopped = append(stopped, crowd.Tick()...)
		for i := range worlds {
			worlds[i].tick++
		}
	}
	equal(t, len(stopped), 2)
	equal(t, stopped[0].Member+stopped[1].Member, 1000)
	mentions(t, stopped[1].Err, "ParallelAll/B: panic: boom")
	for i, w := range worlds {
		want := map[int]string{300: "A:R B:R A:R B:P A:halt B:halt", 700: "A:R A:halt"}[i]
		equal(t, crowd.Status(i) == 0, want != "")
		equal(t, strings.Join(w.log, " "), cmp.Or(want, "A:R A:R A:R"))
	}
	crowd.Remove(0)
	equal(t, crowd.Member(0).Agent(), any(&worlds[999]))
}
