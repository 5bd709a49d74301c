package temporal_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	sdk "go.temporal.io/sdk/temporal"
)

func TestTicksOnlyWhenSomethingHappens(t *testing.T) {
	root := bough.ReactiveSequence(bough.Script("ticks += 1"), bough.Sequence(bough.Sleep(72*time.Hour), step("A")))
	s := simulate(t, configOf(new(robot), root))
	timers, start := 0, s.Now()
	s.SetOnTimerScheduledListener(func(_ string, d time.Duration) {
		if d > 24*time.Hour {
			timers++
		}
	})
	s.signalAt(time.Hour, entries{"note": "b"})
	s.RegisterDelayedCallback(func() {
		if state := s.state(); state.Status != bough.Running || !slices.Equal(state.Running, []string{"ReactiveSequence/Sequence/Sleep"}) {
			t.Errorf("midway: %+v", state)
		}
	}, 2*time.Hour)
	state := s.run(entries{"ticks": 0, "note": "a"})
	expectEntry(t, state, "ticks", "4") // the start, the signal, the timer and the action
	if took := s.Now().Sub(start); took != 72*time.Hour || timers != 1 {
		t.Errorf("it took %v and %d timers, want 72h and 1", took, timers)
	}
}

func TestEndlessTicksLetTimePass(t *testing.T) {
	s := simulate(t, configOf(nil, bough.Timeout(20*time.Millisecond, bough.Repeat(math.MaxInt32, bough.Script("n += 1")))))
	state := s.run(entries{"n": 0})
	expectStatus(t, state, bough.Failure)
	expectEntry(t, state, "n", "20040") // a burst each millisecond
}

func TestShortLoopNeedsNoTimer(t *testing.T) {
	s := simulate(t, configOf(nil, bough.Repeat(500, bough.Script("n += 1"))))
	s.SetOnTimerScheduledListener(func(string, time.Duration) { t.Error("a timer was set") })
	expectEntry(t, s.run(entries{"n": 0}), "n", "500")
}

func TestActionHaltedBeforeItIsScheduledNeverRuns(t *testing.T) {
	r := new(robot)
	s := simulate(t, configOf(r, onEmergency(step("Stop"), bough.Sequence(until("go", bough.Sleep(time.Hour)), drive(0)))))
	s.RegisterDelayedCallback(func() {
		s.SignalWorkflowSkippingWorkflowTask(temporal.SetName, entries{"go": true})
		s.SignalWorkflow(temporal.SetName, entries{"emergency": true})
	}, time.Minute)
	expectStatus(t, s.run(entries{"go": false, "emergency": false}), bough.Success)
	r.expect(t, "Stop")
}

func TestCancelRunsCleanup(t *testing.T) {
	r := new(robot)
	root := bough.TryCatch(bough.Sleep(time.Hour).With("_onHalted", "halted := 1"), step("Park")).With("catch_on_halt", true)
	s := simulate(t, configOf(r, root))
	s.RegisterDelayedCallback(s.CancelWorkflow, time.Minute)
	_, err := s.try()
	cancelled, ok := errors.AsType[*sdk.CanceledError](err)
	if !ok {
		t.Fatalf("got %v, want a cancellation", err)
	}
	var state temporal.State
	check(t, cancelled.Details(&state))
	expectStatus(t, state, 0)
	expectEntry(t, state, "halted", "1")
	r.expect(t, "Park")
}

func TestErrorInTheTreeFailsTheWorkflow(t *testing.T) {
	_, err := simulate(t, configOf(nil, bough.Sequence(bough.ScriptCondition("emergency")))).try()
	expectError(t, err, "Sequence/ScriptCondition: ", "emergency")
}
