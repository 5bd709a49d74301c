package main

import (
	"context"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
)

func TestDeliveryHoldsUntilTheEmergencyIsOver(t *testing.T) {
	fleet, err := newFleet(time.Microsecond)
	if err != nil {
		t.Fatal(err)
	}
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestWorkflowEnvironment().SetTestTimeout(time.Minute).SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute})
	fleet.Register(env)
	var started []string
	env.SetOnActivityStartedListener(func(info *activity.Info, _ context.Context, _ converter.EncodedValues) {
		started = append(started, info.ActivityType.Name)
		if len(started) == 1 {
			env.SignalWorkflow(temporal.SetName, map[string]any{"emergency": false})
		}
	})
	env.ExecuteWorkflow("Delivery", map[string]any{"address": "1 Elm Street", "emergency": true})

	var state temporal.State
	if err := env.GetWorkflowResult(&state); err != nil {
		t.Fatal(err)
	}
	if want := []string{"Delivery/Hold", "Delivery/Plan", "Delivery/Drive", "Delivery/HandOver"}; !slices.Equal(slices.Compact(slices.Clone(started)), want) {
		t.Errorf("the robot did %q, want %q", started, want)
	}
	// Whether anybody comes to the door is left to chance.
	if triedThrice := len(started) == 6; state.Status != bough.Success && !triedThrice {
		t.Errorf("it ended with %v after %q", state.Status, started)
	}
}
