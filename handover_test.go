package bough_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

func when(condition *bough.Node, then ...*bough.Node) *bough.Node {
	return bough.ReactiveSequence(condition, bough.Sequence(then...))
}

func TestAChosenActionActsOnceItsRivalIsHalted(t *testing.T) {
	patrol := act("Patrol", "R")
	for name, test := range map[string]struct {
		flee *bough.Node
		want string
	}{
		"polled":             {act("Flee", "R"), "C:S Patrol:halt Flee:R -> RUNNING"},
		"instant":            {instant("Flee", "S"), "C:S Patrol:halt Flee:S -> SUCCESS"},
		"with a start hook":  {bough.Action("Flee", walk{}), "C:S Patrol:halt start step 1 -> RUNNING"},
		"under a decorator":  {bough.Timeout(time.Hour, bough.Repeat(2, act("Flee", "R"))), "C:S Patrol:halt Flee:R -> RUNNING"},
		"in a parallel node": {bough.ParallelAll(1, act("Flee", "R"), act("Cry", "R")), "C:S Patrol:halt Flee:R Cry:R -> RUNNING"},
		"urgent":             {act("Flee", "R").Urgent(), "C:S Patrol:halt Flee:R -> RUNNING"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, bough.ReactiveFallback(when(is("C", "FS"), test.flee), patrol), "C:F Patrol:R -> RUNNING", test.want)
		})
	}
}

func TestEveryKindOfQuestionChooses(t *testing.T) {
	flee := act("Flee", "R")
	for _, branch := range []*bough.Node{
		flee.SkipIf("!isSet(danger)"),
		flee.FailureIf("!isSet(danger)"),
		flee.While("isSet(danger)"),
		bough.Precondition("isSet(danger)", bough.Failure, flee),
		bough.Sequence(bough.WasEntryUpdated("danger"), flee),
		bough.IfThenElse(bough.ScriptCondition("isSet(danger)"), flee),
		bough.Switch("{danger}", []any{1, 2}, flee, flee, bough.AlwaysFailure()),
		bough.SubTree("Sub", bough.Sequence(bough.ScriptCondition("isSet(@danger)"), flee)),
	} {
		w, m := start(t, bough.ReactiveFallback(branch, act("Patrol", "R")))
		w.expect(t, m, "Patrol:R -> RUNNING")
		check(t, m.Blackboard().Set("danger", 1))
		w.expect(t, m, "Patrol:halt Flee:R -> RUNNING")
	}
}

func TestWithNothingToStopTheOrderIsStartThenHalt(t *testing.T) {
	idle := bough.Poll("Idle", func(*world) bough.Status { return bough.Running }, nil).OnHalted("halted := 1")
	look := bough.Poll("Look", func(w *world) bough.Status { return w.play("Look", "R") }, func(*world) {})
	var events []string
	w, m := start(t, bough.ReactiveFallback(when(is("C", "FS"), instant("Wave", "S"), look), idle), bough.WithListener(func(trace *bough.Trace) {
		events = nil
		for _, e := range trace.Events {
			if len(trace.Node(e).Children) == 0 {
				events = append(events, fmt.Sprint(e.Kind, " ", trace.Node(e).Label()))
			}
		}
	}))
	w.expect(t, m, "C:F -> RUNNING", "C:S Wave:S Look:R -> RUNNING")
	equal(t, strings.Join(events[2:], ", "), "start Wave, finish Wave, start Look, halt Idle")
}

func TestAnActionWithNoConditionBeforeItIsItsOwnGuard(t *testing.T) {
	expect(t, bough.ReactiveFallback(when(is("C", "F"), act("Flee", "R")), act("Attack", "FFR"), act("Patrol", "R")),
		"C:F Attack:F Patrol:R -> RUNNING",
		"C:F Attack:F Patrol:R -> RUNNING",
		"C:F Attack:R Patrol:halt -> RUNNING")
}

// attack keeps its question apart from its work.
type attack struct{ move }

func (attack) CanStart(_ bough.Tick, w *world) bool { return w.play("Target", "FFS") == bough.Success }

func TestAnActionThatAsksFirstGetsTheHandover(t *testing.T) {
	expect(t, bough.ReactiveFallback(bough.Action("Attack", attack{move{"enemy"}}), bough.Action("Patrol", move{"gate"})),
		"Target:F go:gate -> RUNNING",
		"Target:F -> RUNNING",
		"Target:S stop go:enemy -> RUNNING",
		"-> RUNNING")
}

func TestAStepThatLetsTheRunningActionGoOnDisturbsNothing(t *testing.T) {
	refresh, drive := instant("Refresh", "S"), act("Drive", "R")
	for _, root := range []*bough.Node{
		bough.ReactiveSequence(bough.Fallback(is("C", "SF"), refresh), drive),
		bough.ReactiveSequence(bough.Fallback(is("C", "SF"), bough.Timeout(time.Hour, refresh)), drive),
		bough.ReactiveFallback(bough.ForceFailure(bough.Fallback(is("C", "SF"), refresh)), drive),
		bough.ReactiveFallback(bough.Sequence(bough.Inverter(is("C", "SF")), refresh, bough.AlwaysFailure()), drive),
	} {
		expect(t, root, "C:S Drive:R -> RUNNING", "C:F Refresh:S Drive:R -> RUNNING")
	}
}

func TestAFailedConditionChoosesALongAction(t *testing.T) {
	expect(t, bough.ReactiveSequence(bough.Fallback(is("Charged", "SF"), bough.Sequence(instant("Beep", "S"), act("Charge", "R"))), act("Drive", "R")),
		"Charged:S Drive:R -> RUNNING",
		"Charged:F Drive:halt Beep:S Charge:R -> RUNNING")
}

func TestAChosenActionThatFailsAtOnceRestartsItsRivalOnce(t *testing.T) {
	expect(t, bough.ReactiveFallback(when(is("C", "FSSSFS"), instant("Aim", "S"), act("Shoot", "FFFFFR")), bough.Action("Patrol", move{"gate"})),
		"C:F go:gate -> RUNNING",
		"C:S stop Aim:S Shoot:F go:gate -> RUNNING",
		"C:S Aim:S Shoot:F -> RUNNING",
		"C:S Aim:S Shoot:F -> RUNNING",
		"C:F -> RUNNING",
		"C:S stop Aim:S Shoot:R -> RUNNING") // the condition has changed, so it chooses anew
}

// shoot fails until it has ammunition, and then commands the motor.
type shoot struct{ move }

func (s shoot) Tick(t bough.Tick, w *world) bough.Status {
	if w.tick < 2 {
		return bough.Failure
	}
	return s.move.Tick(t, w)
}

func TestAnActionThatStopsFailingBeginsAgainAfterItsRivalsHalt(t *testing.T) {
	expect(t, bough.ReactiveFallback(when(is("C", "S"), bough.Action("Shoot", shoot{move{"enemy"}})), bough.Action("Patrol", move{"gate"})),
		"C:S go:gate -> RUNNING",
		"C:S -> RUNNING",
		"C:S go:enemy stop -> RUNNING",
		"C:S stop go:enemy -> RUNNING",
		"C:S -> RUNNING")
}

func TestAStartHookCostsNoTick(t *testing.T) {
	expect(t, bough.Sequence(act("A", "S"), bough.Action("Walk", walk{})), "A:S start step 1 -> RUNNING")
}

type stumble struct{ walk }

func (stumble) Tick(bough.Tick, *world) bough.Status { panic("boom") }

func TestAnActionWhoseStartHookRanIsHaltedAfterAnError(t *testing.T) {
	expect(t, bough.Action("Walk", stumble{}), "start halt -> Walk: panic: boom")
}

func TestInstantActionsWaitForOutsideWork(t *testing.T) {
	drive := func(j *journal) *bough.Node { return j.action("Drive", time.Hour, braking) }
	for name, test := range map[string]struct {
		tree func(j *journal) *bough.Node
		want string
	}{
		"that a condition displaced": {
			func(j *journal) *bough.Node { return alarmed(j.instant("Reverse"), drive(j)) },
			"+Drive@0 -Drive@1200 Reverse@1200",
		},
		"that timed out": {
			func(j *journal) *bough.Node {
				return bough.Fallback(bough.Timeout(time.Second, drive(j)), j.instant("Reverse"))
			},
			"+Drive@0 -Drive@1200 Reverse@1200",
		},
		"unless they are urgent": {
			func(j *journal) *bough.Node { return alarmed(j.instant("Cut").Urgent(), drive(j)) },
			"+Drive@0 Cut@1000 -Drive@1200",
		},
		"or would halt an urgent action by waiting": {
			func(j *journal) *bough.Node {
				refresh := bough.Do("Refresh", func(*world) error { return nil })
				return bough.ReactiveSequence(refresh, alarmed(j.action("Stop", time.Second, 0).Urgent(), drive(j)))
			},
			"+Drive@0 +Stop@1000 -Drive@1200 -Stop@2000",
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				j := newJournal()
				equal(t, must(runWithAlarm(t, test.tree(j))), bough.Success)
				equal(t, drain(j.notes), test.want)
			})
		})
	}
}

func TestATreeWithNoOutsideWorkWaitsForTheTreeThatItReplaces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		runner := bough.NewRunner(compile(t, j.action("Drive", time.Hour, braking)).New(nil))
		time.AfterFunc(time.Second, func() { runner.Swap(compile(t, j.instant("Reverse")).Program) })
		equal(t, must(runner.Run(t.Context())), bough.Success)
		equal(t, drain(j.notes), "+Drive@0 -Drive@1200 Reverse@1200")
	})
}

func TestWorkThatCouldNeverFinishIsRefused(t *testing.T) {
	j, c := newJournal(), is("C", "S")
	first, second := j.action("GetPose", 0, 0), j.action("Drive", 0, 0)
	for _, root := range []*bough.Node{
		bough.ReactiveSequence(first, second),
		bough.ReactiveFallback(first, second),
		bough.ReactiveSequence(c, bough.SubTree("Sub", bough.Sequence(c, bough.Timeout(time.Hour, first))), c, bough.Sequence(c, second)),
		bough.ReactiveSequence(bough.RetryUntilSuccessful(3, first), second),
		bough.ReactiveFallback(bough.Inverter(first), second),
	} {
		mentions(t, bough.Validate(root), "GetPose: Reactive", "halts Drive, which can never finish", "instant action")
	}
	for _, root := range []*bough.Node{
		bough.ReactiveSequence(bough.Fallback(c, first), second),
		bough.ReactiveFallback(bough.Sequence(c, first), second),
		bough.ReactiveSequence(bough.RunOnce(first), second),
		bough.ReactiveSequence(first.SkipIf("isSet(pose)"), second),
		bough.ReactiveSequence(bough.ForceSuccess(bough.Cooldown(time.Hour, first)), second),
		bough.ReactiveSequence(instant("GetPose", "S"), second),
	} {
		check(t, bough.Validate(root))
	}
}

func TestHandoverOrder(t *testing.T) {
	drive := func(j *journal) *bough.Node { return j.action("Drive", time.Hour, braking) }
	stop := func(j *journal) *bough.Node { return j.action("Stop", time.Second, 0) }
	for name, test := range map[string]struct {
		tree func(j *journal) *bough.Node
		want string
	}{
		"the new action waits for the old": {
			func(j *journal) *bough.Node { return alarmed(stop(j), drive(j)) },
			"+Drive@0 -Drive@1200 +Stop@1200 -Stop@2200",
		},
		"an urgent action does not": {
			func(j *journal) *bough.Node { return alarmed(stop(j).Urgent(), drive(j)) },
			"+Drive@0 +Stop@1000 -Drive@1200 -Stop@2000",
		},
		"nor does another branch of a running parallel": {
			func(j *journal) *bough.Node {
				return bough.ParallelAll(1, alarmed(bough.AlwaysSuccess(), drive(j)), bough.Delay(1100*time.Millisecond, stop(j)))
			},
			"+Drive@0 +Stop@1100 -Drive@1200 -Stop@2100",
		},
		"but it does once that parallel has ended": {
			func(j *journal) *bough.Node {
				second := bough.IfThenElse(bough.RunOnce(bough.Sleep(time.Second)).With("then_skip", false).SuccessIf("isSet(again)"), stop(j).SuccessIf("!isSet(again)"))
				return bough.Repeat(2, bough.ParallelCount(1, 1, drive(j).SkipIf("isSet(again)"), second).Post("again := 1"))
			},
			"+Drive@0 -Drive@1200 +Stop@1200 -Stop@2200",
		},
		"cleanup comes between them, and is not cancelled": {
			func(j *journal) *bough.Node {
				return alarmed(stop(j), bough.TryCatch(drive(j), j.action("Stow", time.Second, 0)).With("catch_on_halt", true))
			},
			"+Drive@0 -Drive@1200 +Stow@1200 -Stow@2200 +Stop@2200 -Stop@3200",
		},
		"an action that is halted while it waits never begins": {
			func(j *journal) *bough.Node {
				return alarmed(bough.ForceSuccess(bough.Timeout(braking/2, stop(j))), drive(j))
			},
			"+Drive@0 -Drive@1200",
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				j := newJournal()
				equal(t, must(runWithAlarm(t, test.tree(j))), bough.Success)
				equal(t, drain(j.notes), test.want)
			})
		})
	}
}

func TestHandoverNamesAnActionThatOverrunsItsGrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		_, err := runWithAlarm(t, alarmed(j.action("Stop", 0, 0), j.action("Drive", time.Hour, time.Minute)))
		mentions(t, err, "ReactiveFallback/Drive: ", "within 5s")
		equal(t, time.Since(j.began), time.Second+bough.DefaultGrace)
		time.Sleep(time.Minute)
		equal(t, drain(j.notes), "+Drive@0 -Drive@61000")
	})
}

func TestHandoverIgnoresAHaltedRunsResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type result struct {
			Run int `bt:"run,out"`
		}
		var runs atomic.Int64
		work := bough.Task("Work", func(_ *world, ctx context.Context, out *result) error {
			out.Run = int(runs.Add(1))
			_ = sleep(ctx, time.Minute)
			return nil
		})
		w, m := start(t, bough.ReactiveSequence(is("C", "SFS"), work.With("run", "{run}")))
		w.expect(t, m, "C:S -> RUNNING", "C:F -> FAILURE")
		synctest.Wait()
		w.expect(t, m, "C:S -> RUNNING")
		equal(t, entry(m, "run"), "<nil>")
		time.Sleep(2 * time.Minute)
		w.expect(t, m, "C:S -> SUCCESS")
		equal(t, entry(m, "run"), "2")
	})
}

func TestHandoverReportsAHaltedActionsPanicOnce(t *testing.T) {
	for name, life := range map[string]time.Duration{"as it brakes": time.Hour, "just before the halt": 0} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				drive := bough.Go("Drive", func(_ *world, ctx context.Context) error {
					_ = sleep(ctx, life)
					panic("no brakes")
				})
				w, m := start(t, drive)
				w.expect(t, m, "-> RUNNING")
				time.Sleep(time.Second)
				equal(t, strings.Count(fmt.Sprint(m.Halt(), m.Wait(t.Context())), "Drive: panic: no brakes"), 1)
			})
		})
	}
}

// prompt is an executor whose jobs have returned by the time that Cancel does.
type prompt struct{}

func (prompt) Start(*bough.Job)      {}
func (prompt) Cancel(job *bough.Job) { job.Abort(&bough.PanicError{Value: "no brakes"}) }

func TestAPanicThatAHaltBringsAboutIsNotItsCause(t *testing.T) {
	drive := bough.Go("Drive", func(*world, context.Context) error { return nil })
	m := compile(t, drive).New(nil, bough.WithExecutor(prompt{}), bough.Explain())
	m.Tick()
	equal(t, m.Halt(), nil)
	cause, _ := m.WhyHalted("Drive")
	equal(t, cause.Text, "Drive was halted because the tree was halted")
	equal(t, fmt.Sprint(m.Wait(t.Context())), "Drive: panic: no brakes")
}

func TestHandoverStartsAJobOnceThoughAnotherCannotStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		m := compile(t, bough.ParallelAll(1, j.action("A", time.Hour, 0), j.action("B", time.Hour, 0))).New(nil,
			bough.WithActionContext(func(ctx context.Context, n *bough.NodeInfo) context.Context {
				if n.Label() == "B" {
					panic("oops")
				}
				return ctx
			}))
		_, err := m.Run(t.Context())
		equal(t, fmt.Sprint(err), "ParallelAll/B: panic: oops")
		equal(t, drain(j.notes), "+A@0 -A@0")
	})
}

func TestHandoverGraceEndsAWaitThoughTheClockStandsStill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tree := compile(t, newJournal().action("Drive", time.Hour, time.Hour))
		for m, paused := range map[*bough.Instance]bool{tree.New(nil): true, new(world).start(tree): false} {
			must(m.Tick())
			if paused {
				check(t, m.Pause())
			}
			check(t, m.Halt())
			mentions(t, m.Wait(within(t, time.Minute)), "Drive: ", "within 5s")
		}
		time.Sleep(time.Hour)
	})
}

func TestTaskInputsShareNothingWithTheBlackboard(t *testing.T) {
	type route struct {
		legs  [][]int
		notes map[string]any
	}
	type plan struct {
		Route route `bt:"route"`
	}
	_, m := start(t, bough.Task("Plan", func(_ *world, _ context.Context, p *plan) error {
		p.Route.legs[0][0]++
		p.Route.notes["stops"].([]int)[0]++
		return nil
	}).With("route", "{route}"))
	given := route{[][]int{{1}}, map[string]any{"stops": []int{1}}}
	given.notes["self"] = given.notes
	check(t, m.Blackboard().Set("route", given))
	equal(t, must(m.Run(t.Context())), bough.Success)
	equal(t, fmt.Sprint(given.legs, given.notes["stops"]), "[[1]] [1]")
}

// charges has a Start hook and no Halt hook.
type charges struct{}

func (charges) Start(_ bough.Tick, w *world)         { w.log = append(w.log, "Charge:start") }
func (charges) Tick(bough.Tick, *world) bough.Status { return bough.Running }

func TestAFailedConditionChoosesAnActionThatHasOnlyAStartHook(t *testing.T) {
	expect(t, bough.ReactiveSequence(bough.Fallback(is("Charged", "SF"), bough.Action("Charge", charges{})), act("Drive", "R")),
		"Charged:S Drive:R -> RUNNING", "Charged:F Drive:halt Charge:start -> RUNNING")
}

func TestWorkThatCouldNeverFinishIsRefusedUnderAnyParent(t *testing.T) {
	work := bough.Go("Work", func(*world, context.Context) error { return nil })
	for _, first := range []*bough.Node{
		bough.Parallel(bough.SuccessAll, bough.FailureOne, work, work), bough.ParallelCount(-1, 1, work, work),
		bough.TryCatch(work, act("Mend", "S")), nav2.RecoveryNode(1, work, work), bough.SequenceWithMemory(work, work),
		bough.IfThenElse(is("Near", "S"), work, work), bough.Switch("{mode}", []any{1, 2}, work, work, work),
		bough.Parallel(bough.SuccessAll, bough.FailureOne, is("Safe", "S"), work), bough.ParallelCount(2, 1, instant("Log", "S"), work),
		bough.ParallelAll(1, work, instant("Log", "S")), nav2.PipelineSequence(work, instant("Log", "S")),
		bough.RandomFallback(work, work), nav2.RoundRobin(true, work, work), work.FailureIf("isSet(lost)"),
	} {
		expectRefused(t, bough.ReactiveSequence(first, work), "can never finish")
	}
	for _, first := range []*bough.Node{
		bough.RetryWithBackoff(3, time.Second, work), bough.UtilityFallback(work, work),
		bough.Parallel(bough.SuccessOne, bough.FailureAll, is("Near", "S"), work),
	} {
		expectRefused(t, bough.ReactiveFallback(first, work), "can never finish")
	}
	compile(t, bough.ReactiveFallback(bough.SequenceWithMemory(work, is("Near", "S")), work))
	compile(t, bough.ReactiveFallback(bough.RandomFallback(work.Weight("hunger")), work))
	compile(t, bough.ReactiveSequence(bough.IfThenElse(is("Near", "S"), bough.AlwaysSuccess(), work), work))
	compile(t, bough.ReactiveSequence(bough.Parallel(bough.SuccessOne, bough.FailureAll, is("Near", "S"), work), work))
}
