package bough_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
)

const braking = 200 * time.Millisecond

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func drain(items chan string) string {
	var all []string
	for len(items) > 0 {
		all = append(all, <-items)
	}
	return strings.Join(all, " ")
}

// motor notices two holders at once.
type motor struct {
	holders, overlaps, taken, released atomic.Int64
}

func (m *motor) take() {
	m.taken.Add(1)
	if m.holders.Add(1) > 1 {
		m.overlaps.Add(1)
	}
}

func (m *motor) release() {
	m.released.Add(1)
	m.holders.Add(-1)
}

// holding is a polled action that has the motor from its Start hook to its end.
type holding struct {
	motor *motor
	timer bough.Timer
}

func (h holding) Start(t bough.Tick, _ *world) {
	h.motor.take()
	h.timer.Start(t, 300*time.Millisecond)
}
func (h holding) Halt(bough.Tick, *world) { h.motor.release() }

func (h holding) Tick(t bough.Tick, _ *world) bough.Status {
	if !h.timer.Expired(t) {
		return bough.Running
	}
	h.motor.release()
	return bough.Success
}

// driver makes an action that takes the motor, and may fail, panic or brake slowly.
func (g *grower) driver(motor *motor) *bough.Node {
	if g.IntN(4) == 0 {
		return bough.Action(g.name(), holding{motor: motor})
	}
	length, brake, fate := g.duration()*3, g.duration(), g.IntN(12)
	return bough.Go(g.name(), func(_ *world, ctx context.Context) error {
		motor.take()
		defer motor.release()
		err := sleep(ctx, length)
		if err != nil {
			time.Sleep(brake)
		}
		switch fate {
		case 0:
			panic("boom")
		case 1, 2:
			return errors.New("stuck")
		}
		return err
	})
}

// mission makes a tree in which, by design, only one action runs at a time.
func (g *grower) mission(motor *motor, depth int) *bough.Node {
	if depth == 0 {
		return g.driver(motor)
	}
	one := func() *bough.Node { return g.mission(motor, g.IntN(depth)) }
	coin := bough.If(g.name(), func(*world) bool { return g.IntN(3) == 0 })
	switch g.IntN(8) {
	case 0:
		return pick(g, bough.Sequence, bough.Fallback)(one(), one())
	case 1:
		return bough.WhileDoElse(coin, one(), one())
	case 2:
		return bough.Fallback(bough.Timeout(g.duration(), one()), one())
	case 3:
		return bough.TryCatch(one(), one()).With("catch_on_halt", true)
	case 4:
		return bough.Repeat(2, bough.Parallel(bough.SuccessOne, bough.FailureOne, bough.Sleep(g.duration()), one()))
	}
	return bough.ReactiveFallback(bough.ReactiveSequence(coin, one()), one())
}

// synctest.Test fails if any goroutine is left.
func TestHandoverNeverLetsTwoActionsHoldTheMotor(t *testing.T) {
	halts, errs := 0, 0
	forSeeds(t, 500, func(g *grower) {
		synctest.Test(t, func(t *testing.T) {
			var motor motor
			tree := compile(t, bough.ReactiveFallback(
				bough.ReactiveSequence(bough.If("Coin", func(*world) bool { return g.IntN(4) == 0 }), g.mission(&motor, 3)),
				g.mission(&motor, 3)))
			m := tree.New(nil, bough.WithListener(func(trace *bough.Trace) {
				for _, e := range trace.Events {
					if e.Kind == bough.Halt && len(trace.Node(e).Children) == 0 {
						halts++
					}
				}
			}))
			for range 100 {
				if _, err := m.Tick(); err != nil {
					errs++
					mentions(t, err, "panic: boom")
				}
				if g.IntN(20) == 0 {
					_ = m.Halt() // cleanup may have panicked
				}
				time.Sleep(g.duration())
			}
			for _ = m.Halt(); m.Wait(t.Context()) != nil; {
			}
			equal(t, motor.overlaps.Load(), 0)
			equal(t, motor.released.Load(), motor.taken.Load())
		})
	})
	if halts < 10_000 || errs < 50 {
		t.Fatalf("only %d halts and %d panics were tried", halts, errs)
	}
}

func TestHandoverUnderARunner(t *testing.T) {
	forSeeds(t, 200, func(g *grower) {
		synctest.Test(t, func(t *testing.T) {
			var motor motor
			trees := []*bough.Tree[*world]{compile(t, g.mission(&motor, 3)), compile(t, g.mission(&motor, 3))}
			runner := bough.NewRunner(trees[0].New(nil))
			runner.Period, runner.Restart = period, true
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			defer cancel()
			meddler := &grower{Rand: rand.New(rand.NewPCG(g.Uint64(), 0))}
			var meddling sync.WaitGroup
			meddling.Go(func() {
				for sleep(ctx, meddler.duration()+time.Millisecond) == nil {
					pick(meddler, runner.Wake, runner.Reset, runner.Pause, runner.Resume, runner.Resume,
						func() { runner.Swap(pick(meddler, trees...).Program) })()
				}
			})
			for ctx.Err() == nil {
				if _, err := runner.Run(ctx); !errors.Is(err, context.DeadlineExceeded) {
					mentions(t, err, "panic: boom")
				}
				equal(t, motor.holders.Load(), 0)
			}
			meddling.Wait()
			equal(t, motor.overlaps.Load(), 0)
		})
	})
}

// journal makes goroutine actions that note when they begin and end.
type journal struct {
	began time.Time
	notes chan string
}

func newJournal() *journal { return &journal{time.Now(), make(chan string, 100)} }

func (j *journal) note(what string) {
	j.notes <- fmt.Sprint(what, "@", time.Since(j.began).Milliseconds())
}

func (j *journal) action(name string, length, brake time.Duration) *bough.Node {
	return bough.Go(name, func(_ *world, ctx context.Context) error {
		j.note("+" + name)
		defer j.note("-" + name)
		if sleep(ctx, length) != nil {
			time.Sleep(brake)
		}
		return nil
	})
}

func alarmed(then, otherwise *bough.Node) *bough.Node {
	return bough.ReactiveFallback(bough.ReactiveSequence(bough.ScriptCondition("isSet(alarm)"), then), otherwise)
}

// runWithAlarm runs a tree, and sets the entry "alarm" after a second.
func runWithAlarm(t *testing.T, root *bough.Node, options ...bough.Option) (bough.Status, error) {
	runner := bough.NewRunner(compile(t, root).New(nil, options...))
	time.AfterFunc(time.Second, func() { runner.Set("alarm", true) })
	return runner.Run(t.Context())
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

// walk is a polled action with every hook.
type walk struct{ steps bough.State[int] }

func (walk) Start(_ bough.Tick, w *world)  { w.log = append(w.log, "start") }
func (walk) Halt(_ bough.Tick, w *world)   { w.log = append(w.log, "halt") }
func (walk) Pause(_ bough.Tick, w *world)  { w.log = append(w.log, "pause") }
func (walk) Resume(_ bough.Tick, w *world) { w.log = append(w.log, "resume") }

func (a walk) Tick(t bough.Tick, w *world) bough.Status {
	*a.steps.Of(t)++
	w.log = append(w.log, fmt.Sprint("step ", *a.steps.Of(t)))
	return bough.Running
}

func TestHandoverRunsAStartHookAfterTheHalt(t *testing.T) {
	expect(t, bough.ReactiveFallback(bough.ReactiveSequence(is("C", "FSSF"), bough.Action("Walk", walk{})), act("Idle", "R")),
		"C:F Idle:R -> RUNNING",
		"C:S Idle:halt start -> RUNNING",
		"C:S step 1 -> RUNNING",
		"C:F halt Idle:R -> RUNNING")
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
