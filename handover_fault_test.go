package bough_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
)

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

func guarded(action, cleanup *bough.Node) *bough.Node {
	return bough.TryCatch(action, cleanup).With("catch_on_halt", true)
}

func TestHandoverRunsTheOldTreesCleanupHooksAfterASwap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, m := start(t, guarded(newJournal().action("Drive", time.Hour, braking), bough.Action("Stow", walk{})))
		w.expect(t, m, "-> RUNNING")
		check(t, m.Swap(compile(t, act("New", "S")).Program))
		check(t, m.Wait(t.Context()))
		w.expect(t, m, "start halt New:S -> SUCCESS")
	})
}

func TestCrowdLetsAStoppedMemberCleanUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		w, m := start(t, bough.ReactiveSequence(is("C", "SP"), guarded(j.action("Drive", time.Hour, 150*time.Millisecond), j.action("Stow", 0, 0))))
		var crowd bough.Crowd
		crowd.Add(m)
		for ; w.tick < 5; w.tick++ {
			equal(t, len(crowd.Tick()) == 1, w.tick == 1)
			time.Sleep(period)
		}
		equal(t, drain(j.notes), "+Drive@0 -Drive@250 +Stow@300 -Stow@300")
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
