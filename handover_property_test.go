package bough_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
)

// motor is one device, which every action of a random mission takes.
type motor struct {
	mu     sync.Mutex
	holder string // who has commanded it and not let go
	faults []string
}

func (m *motor) fault(format string, args ...any) {
	m.faults = append(m.faults, fmt.Sprintf(format, args...))
}

func (m *motor) take(who string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.holder != "" {
		m.fault("%s took the motor from %s", who, m.holder)
	}
	m.holder = who
}

func (m *motor) release(who string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.holder != who {
		m.fault("%s stopped the motor, which %q had", who, m.holder)
	}
	m.holder = ""
}

// holding is a polled action that has the motor from its first call to its end.
type holding struct {
	name   string
	motor  *motor
	length time.Duration
	timer  bough.Timer
}

func (h holding) begin(t bough.Tick) {
	h.motor.take(h.name)
	h.timer.Start(t, h.length)
}

func (h holding) Halt(bough.Tick, *world) { h.motor.release(h.name) }

func (h holding) Tick(t bough.Tick, _ *world) bough.Status {
	if t.Starting() {
		h.begin(t)
	}
	if !h.timer.Expired(t) {
		return bough.Running
	}
	h.motor.release(h.name)
	return bough.Success
}

type holdingFromStart struct{ holding }

func (h holdingFromStart) Start(t bough.Tick, _ *world) { h.begin(t) }

type holdingIfAsked struct {
	holding
	coin func(*world) bool
}

func (h holdingIfAsked) CanStart(_ bough.Tick, w *world) bool { return h.coin(w) }

// missions makes trees in which conditions choose every action, and so only one has the motor at a time.
type missions struct {
	*grower
	motor *motor
}

func (g missions) coin(*world) bool { return g.IntN(3) == 0 }

func (g missions) holding() holding {
	return holding{name: g.name(), motor: g.motor, length: g.duration()}
}

func (g missions) action() *bough.Node {
	name, motor := g.name(), g.motor
	switch g.IntN(7) {
	case 0:
		return bough.Do(name, func(*world) error {
			motor.take(name)
			motor.release(name)
			return nil
		})
	case 1:
		return bough.Action(name, g.holding())
	case 2:
		return bough.Action(name, holdingFromStart{g.holding()})
	}
	// Work never ends at the very time of a tick, so that a seed always gives the same run.
	length, brake, fate := g.duration()+time.Microsecond, g.duration()+time.Microsecond, g.IntN(12)
	return bough.Go(name, func(_ *world, ctx context.Context) error {
		motor.take(name)
		defer motor.release(name)
		err := sleep(ctx, length)
		if err != nil {
			time.Sleep(brake)
		}
		if fate == 0 {
			panic("boom")
		}
		if fate <= 2 {
			return errors.New("stuck")
		}
		return err
	})
}

func (g missions) mission(depth int) *bough.Node {
	if depth == 0 {
		return g.action()
	}
	one := func() *bough.Node { return g.mission(g.IntN(depth)) }
	coin := bough.If(g.name(), g.coin)
	switch g.IntN(11) {
	case 0:
		return pick(g.grower, bough.Sequence, bough.Fallback)(one(), one())
	case 1:
		return bough.WhileDoElse(coin, one(), one())
	case 2:
		return bough.Fallback(bough.Timeout(g.duration(), one()), one())
	case 3, 4:
		alarm := bough.Do("Alarm", func(*world) error { return nil })
		return guarded(one(), bough.Sequence(pick(g.grower, alarm, alarm.Urgent()), one(), g.action()))
	case 5:
		return bough.Repeat(2, bough.Parallel(bough.SuccessOne, bough.FailureOne, bough.Sleep(g.duration()+period), one()))
	case 6:
		return bough.ReactiveFallback(bough.Action(g.name(), holdingIfAsked{g.holding(), g.coin}), one())
	case 7:
		charge := g.holding()
		charge.length += period
		return bough.ReactiveSequence(bough.Fallback(bough.Inverter(coin), bough.Sequence(bough.Action(g.name(), charge), bough.AlwaysFailure())), one())
	}
	return g.preemption(one(), one())
}

// preemption's first branch never gives way at once, which would make its actions their own guards.
func (g missions) preemption(first, second *bough.Node) *bough.Node {
	return bough.ReactiveFallback(bough.ReactiveSequence(bough.If(g.name(), g.coin), bough.ForceSuccess(first)), second)
}

func (g missions) tree(t *testing.T) *bough.Tree[*world] {
	return compile(t, g.preemption(g.mission(3), g.mission(3)))
}

func (m *motor) check(t *testing.T) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.faults) > 0 || m.holder != "" {
		t.Fatalf("%q; the motor is left to %q", m.faults, m.holder)
	}
}

// tolerate allows the errors that missions ask for: panics, and cleanup that its coins keep from ending.
func tolerate(t *testing.T, err error) {
	t.Helper()
	if err != nil && !strings.Contains(err.Error(), "the cleanup has not finished") {
		mentions(t, err, "panic: boom")
	}
}

// synctest.Test fails if any goroutine is left.
func TestHandoverNeverLetsTwoActionsHoldTheMotor(t *testing.T) {
	halts, cleanups := 0, 0
	count := bough.WithListener(func(trace *bough.Trace) {
		for _, e := range trace.Events {
			if n := trace.Node(e); e.Kind == bough.Halt && len(n.Children) == 0 {
				halts++
			} else if e.Kind == bough.Finish && n.Parent != nil && mayBeCleanup(n) {
				cleanups++
			}
		}
	})
	forSeeds(t, 1000, func(grower *grower) {
		synctest.Test(t, func(t *testing.T) {
			g := missions{grower, new(motor)}
			trees := []*bough.Tree[*world]{g.tree(t), g.tree(t)}
			m := trees[0].New(nil, pick(grower, count, nil))
			swap := func() error { return m.Swap(pick(grower, trees...).Program) }
			for range 100 {
				_, err := m.Tick()
				tolerate(t, err)
				if g.IntN(10) == 0 {
					tolerate(t, pick(grower, m.Halt, m.Reset, swap, m.Pause, m.Resume, m.Resume)())
				}
				time.Sleep(g.duration())
			}
			tolerate(t, errors.Join(m.Halt(), m.Wait(t.Context())))
			g.motor.check(t)
		})
	})
	if halts < 10_000 || cleanups < 1000 {
		t.Fatalf("only %d halts and %d cleanups were tried", halts, cleanups)
	}
}

func TestHandoverUnderARunnerWhoseHostMeddles(t *testing.T) {
	forSeeds(t, 200, func(grower *grower) {
		synctest.Test(t, func(t *testing.T) {
			g := missions{grower, new(motor)}
			trees := []*bough.Tree[*world]{g.tree(t), g.tree(t)}
			runner := bough.NewRunner(trees[0].New(nil))
			runner.Period, runner.Restart = period, true
			ctx := within(t, 5*time.Second)
			meddler := newGrower(g.Uint64())
			var meddling sync.WaitGroup
			meddling.Go(func() {
				for sleep(ctx, meddler.duration()+time.Millisecond) == nil {
					pick(meddler, runner.Wake, runner.Reset, runner.Pause, runner.Resume, runner.Resume,
						func() { runner.Swap(pick(meddler, trees...).Program) })()
				}
			})
			for ctx.Err() == nil {
				if _, err := runner.Run(ctx); !errors.Is(err, context.DeadlineExceeded) {
					tolerate(t, err)
				}
				g.motor.check(t)
			}
			meddling.Wait()
		})
	})
}
