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

func TestRunnerSleepsWhileTheTreeDependsOnlyOnWhatWakesIt(t *testing.T) {
	for period, want := range map[time.Duration]string{
		0:              "tick@0 tick@10 tick@300 tick@310 tick@500 tick@510 tick@1000 tick@1000",
		bough.NoPeriod: "tick@0 tick@300 tick@500 tick@1000 tick@1000",
	} {
		synctest.Test(t, func(t *testing.T) {
			ticks := newJournal()
			runner := bough.NewRunner(compile(t, bough.Sequence(
				newJournal().action("Work", 300*time.Millisecond, 0),
				bough.Sleep(200*time.Millisecond),
				bough.RetryUntilSuccessful(bough.Forever, bough.ScriptCondition("isSet(alarm)")),
				bough.Repeat(2, bough.AlwaysSuccess()),
			)).New(nil, noteTicks(ticks)))
			runner.Period = period
			time.AfterFunc(time.Second, func() { runner.Set("alarm", true) })
			equal(t, must(runner.Run(t.Context())), bough.Success)
			equal(t, drain(ticks.notes), want)
		})
	}
}

func TestRunnerByDefaultSeesEveryChangeThatWouldNotWakeIt(t *testing.T) {
	var began time.Time
	late := func() bool { return time.Since(began) > time.Second }
	unless := func(stop *bough.Node) *bough.Node {
		return bough.ReactiveFallback(stop, newJournal().action("Drive", time.Hour, 0))
	}
	for name, root := range map[string]*bough.Node{
		"a condition": unless(bough.If("Late", func(*world) bool { return late() })),
		"a polled action": bough.Poll("Wait", func(*world) bough.Status {
			return map[bool]bough.Status{true: bough.Success, false: bough.Running}[late()]
		}, nil),
		"a function in a script": unless(bough.ScriptCondition("late()")),
		"a shared entry":         unless(bough.ScriptCondition("isSet(@alarm)")),
		"an entry that a later node writes": bough.ReactiveFallback(bough.ScriptCondition("isSet(done)"),
			bough.Sequence(bough.Sleep(time.Second), bough.Script("done := 1"), bough.Sleep(time.Hour))),
	} {
		synctest.Test(t, func(t *testing.T) {
			var options []bough.Option
			var functions []bough.CompileOption
			switch name {
			case "a shared entry":
				globals := bough.NewBlackboard()
				options = append(options, bough.WithGlobals(globals))
				time.AfterFunc(time.Second, func() { _ = globals.Set("alarm", true) })
			case "a function in a script":
				functions = append(functions, bough.Func("late", late))
			}
			began = time.Now()
			status, err := bough.NewRunner(compile(t, root, functions...).New(nil, options...)).Run(within(t, time.Minute))
			if status != bough.Success || time.Since(began) > time.Second+2*bough.DefaultPeriod {
				t.Errorf("%s: %v, %v after %v", name, status, err, time.Since(began))
			}
		})
	}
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
		runner.Period = bough.NoPeriod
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

func TestCrowdGivesItsErrorsInAnOrderThatLetsEachBeRemoved(t *testing.T) {
	var crowd bough.Crowd
	for _, script := range []string{"P", "R", "P", "P"} {
		crowd.Add(compile(t, act("A", script)).New(new(world)))
	}
	sound := crowd.Member(1)
	for _, stopped := range crowd.Tick() {
		crowd.Remove(stopped.Member)
	}
	equal(t, crowd.Len(), 1)
	equal(t, crowd.Member(0), sound)
}
