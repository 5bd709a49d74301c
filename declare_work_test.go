package bough_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
)

type trip struct {
	Left  int    `bt:"left,out"`
	Trail []int  `bt:"trail,out"`
	Code  int    `bt:"code,out"`
	Place string `bt:"place,out"`
}

func tripOf(run func(context.Context, *trip) error) *bough.Node {
	return bough.Task("Trip", func(_ *world, ctx context.Context, p *trip) error { return run(ctx, p) }).
		With("left", "{left}").With("trail", "{trail}").With("code", "{code}").With("place", "{place}")
}

func TestATaskPublishesProgressWhileItRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		drive := tripOf(func(ctx context.Context, p *trip) error {
			p.Trail = []int{0}
			for p.Left = 3; ctx.Err() == nil; p.Left-- {
				p.Trail[0] = p.Left
				bough.Publish(ctx, p)
				p.Trail[0] = -1
				time.Sleep(time.Hour)
			}
			bough.Publish(ctx, p)
			return nil
		})
		_, m := startWith(t, bough.ReactiveFallback(bough.ScriptCondition("left == 0"), drive), "left", 9, "place", "dock")
		equal(t, must(m.Tick()), bough.Running)
		for _, want := range []string{"3 [3] dock", "2 [2] dock", "1 [1] dock", "0 [0] dock"} {
			synctest.Wait()
			equal(t, must(m.Tick()), bough.Running)
			equal(t, entry(m, "left")+" "+entry(m, "trail")+" "+entry(m, "place"), want)
			if want[0] != '0' {
				time.Sleep(time.Hour)
			}
		}
		equal(t, must(m.Tick()), bough.Success)
		time.Sleep(time.Hour)
		check(t, m.Wait(t.Context()))
		equal(t, entry(m, "left"), "0")
	})
}

func TestAFirstProgressOfZeroReplacesTheLastRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, m := startWith(t, tripOf(func(ctx context.Context, _ *trip) error {
			bough.Publish(ctx, trip{})
			<-ctx.Done()
			return nil
		}), "left", 100)
		must(m.Tick())
		synctest.Wait()
		must(m.Tick())
		equal(t, entry(m, "left"), "0")
		check(t, m.Halt())
	})
}

func TestPublishingWakesARunnerAndChecksItsType(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, m := start(t, tripOf(func(ctx context.Context, p *trip) error {
			bough.Publish(ctx, 7)
			<-ctx.Done()
			return nil
		}))
		_, err := m.Run(t.Context())
		mentions(t, err, "Trip: its outputs are a int, not a *bough_test.trip")
	})
}

func TestAFailureLeavesNoOlderErrorCode(t *testing.T) {
	ends := func(result trip, err error) *bough.Node {
		return bough.ForceSuccess(tripOf(func(_ context.Context, p *trip) error { *p = result; return err }))
	}
	blocked := errors.New("blocked")
	_, m := start(t, bough.Sequence(ends(trip{Place: "dock"}, nil), ends(trip{Code: 7}, blocked), bough.Script("first := code")))
	equal(t, must(m.Run(t.Context())), bough.Success)
	check(t, m.Reset())
	check(t, m.Swap(compile(t, ends(trip{}, blocked)).Program))
	equal(t, must(m.Run(t.Context())), bough.Success)
	equal(t, entry(m, "first")+" "+entry(m, "code")+" "+entry(m, "place"), "7 0 dock")
}

// answers is an Executor that ends each job at once.
type answers []func(*bough.Job)

func (a *answers) Start(job *bough.Job) {
	(*a)[0](job)
	*a = (*a)[1:]
}

func (*answers) Cancel(*bough.Job) {}

func TestARemoteActionPublishesAndClearsItsOwnOlderCode(t *testing.T) {
	blocked := errors.New("blocked")
	executor := &answers{
		func(job *bough.Job) {
			job.Publish(map[string]any{"left": 2, "speed": 1})
			job.Publish(map[string]any{"left": 1})
			job.Finish(map[string]any{"code": 7}, blocked)
		},
		func(job *bough.Job) { job.Finish(nil, blocked) },
		func(job *bough.Job) { job.Finish(nil, blocked) },
	}
	drive := bough.Remote("Drive").With("left", "{left}").With("speed", "{speed}").With("code", "{code}")
	tree := compile(t, bough.Fallback(drive, bough.Remote("Report").With("code", "{code}")))
	m := tree.New(nil, bough.WithExecutor(executor))
	equal(t, must(m.Run(t.Context())), bough.Failure)
	equal(t, entry(m, "left")+entry(m, "speed")+entry(m, "code"), "117")

	restored := tree.New(nil, bough.WithExecutor(executor))
	check(t, restored.Restore(must(m.Snapshot())))
	must(restored.Tick())
	*executor = append(*executor, func(*bough.Job) {})
	must(restored.Tick())
	equal(t, entry(restored, "left")+entry(restored, "code"), "1<nil>")
}
