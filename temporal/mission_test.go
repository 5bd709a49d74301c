package temporal_test

import (
	"errors"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	sdk "go.temporal.io/sdk/temporal"
)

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
