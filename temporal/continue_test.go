package temporal_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"
)

const fillingHistory, fullHistory = 5_000, 40_000

// runToContinue returns the arguments of the mission's next run.
func (s simulation) runToContinue(args ...any) []any {
	s.t.Helper()
	_, err := s.try(args...)
	next, ok := errors.AsType[*workflow.ContinueAsNewError](err)
	if !ok {
		s.t.Fatalf("got %v, want the mission to continue as new", err)
	}
	var from json.RawMessage
	check(s.t, converter.GetDefaultDataConverter().FromPayload(next.Input.Payloads[1], &from))
	return []any{nil, from}
}

// growHistory makes the history that long once the robot has made a note.
func (s simulation) growHistory(length int, r *robot, note string) {
	s.RegisterDelayedCallback(func() {
		if r.count(note) == 0 {
			s.growHistory(length, r, note)
			return
		}
		s.SetCurrentHistoryLength(length)
		s.SignalWorkflow("something else", nil)
	}, 10*time.Millisecond)
}

func TestContinuesBetweenActionsWithItsOwnTree(t *testing.T) {
	r, a, b := new(robot), step("A"), step("B")
	first := simulate(t, configOf(r, bough.Sequence(a, b)))
	first.SetOnActivityStartedListener(func(*activity.Info, context.Context, converter.EncodedValues) {
		first.SetCurrentHistoryLength(fillingHistory)
	})
	next := first.runToContinue()
	r.expect(t, "A")

	changed := configOf(r, bough.Sequence(step("C"), a))
	_, err := simulate(t, changed).try(next...)
	expectError(t, err, "does Config.Retired lack a node?", `"B"`)

	changed.Retired = []*bough.Node{b}
	expectStatus(t, simulate(t, changed).run(next...), bough.Success)
	r.expect(t, "A", "B")
}

func TestTimersCountTheGapBetweenRuns(t *testing.T) {
	config := configOf(nil, bough.Sleep(10*time.Hour))
	first := simulate(t, config)
	start := first.Now()
	first.RegisterDelayedCallback(func() { first.SetContinueAsNewSuggested(true) }, time.Hour)
	first.signalAt(2*time.Hour, entries{})
	next := first.runToContinue()

	second := simulate(t, config)
	second.SetStartTime(start.Add(5 * time.Hour))
	second.run(next...)
	if took := second.Now().Sub(start); took != 10*time.Hour {
		t.Errorf("it slept for %v", took)
	}
}

func TestUpdateThatIsSentAgainToTheNextRunCountsOnce(t *testing.T) {
	config := configOf(nil, bough.ReactiveSequence(tally(), until("n == 1", bough.Sleep(time.Hour))))
	update := func(s simulation, id string, n int) {
		s.UpdateWorkflow(temporal.SetName, id, &testsuite.TestUpdateCallback{OnComplete: func(_ any, err error) { check(t, err) }}, entries{"n": n})
	}
	first := simulate(t, config)
	first.RegisterDelayedCallback(func() { update(first, "a", 10) }, time.Minute)
	first.RegisterDelayedCallback(func() { first.SetContinueAsNewSuggested(true) }, 2*time.Minute)
	next := first.runToContinue(entries{"n": 0, "sum": 0})

	second := simulate(t, config)
	second.RegisterDelayedCallback(func() { update(second, "a", 10) }, time.Minute)
	second.RegisterDelayedCallback(func() { update(second, "b", 1) }, 2*time.Minute)
	expectEntry(t, second.run(next...), "sum", "11")
}

func TestActionIsStoppedOnlyWhenTheRunIsFull(t *testing.T) {
	for name, action := range map[string]*bough.Node{"usual": drive(0), "urgent": drive(0).Urgent()} {
		t.Run(name, func(t *testing.T) {
			r := new(robot)
			config := configOf(r, until("done", action))
			first := simulate(t, config)
			first.growHistory(fullHistory, r, "driving")
			next := first.runToContinue(entries{"done": false})
			r.await(t, "stopped")

			again := new(robot)
			second := simulate(t, configOf(again, config.Tree.Root()))
			second.growHistory(fillingHistory, again, "driving")
			second.SetOnActivityHeartbeatListener(func(*activity.Info, converter.EncodedValues) {
				again.note("beat")
				if again.count("beat") > 3 && again.count("driving") > 0 {
					second.SignalWorkflow(temporal.SetName, entries{"done": true})
				}
			})
			expectStatus(t, second.run(next...), bough.Success)
		})
	}
}

func TestCleanupFinishesBeforeTheMissionContinues(t *testing.T) {
	r := new(robot)
	alarming := bough.Repeat(2, bough.Script("emergency := true"))
	s := simulate(t, configOf(r, onEmergency(step("Call"), bough.TryCatch(alarming, step("Park")).With("catch_on_halt", true))))
	s.SetCurrentHistoryLength(fullHistory)
	s.runToContinue(entries{"emergency": false})
	r.expect(t, "Park")
}

func TestCleanupThatSleepsGoesOnInTheNextRun(t *testing.T) {
	r := new(robot)
	alarming := bough.Repeat(2, bough.Script("emergency := true"))
	config := configOf(r, onEmergency(step("Call"), cleanedUp(alarming, step("Park"), bough.Sleep(10*time.Second), step("Lock"))))
	first := simulate(t, config)
	first.SetCurrentHistoryLength(fullHistory)
	next := first.runToContinue(entries{"emergency": false})
	r.expect(t, "Park")
	expectStatus(t, simulate(t, config).run(next...), bough.Success)
	r.expect(t, "Park", "Lock", "Call")
}

func TestOversizedMissionGoesOnUntilItsRunIsFull(t *testing.T) {
	config, big := configOf(new(robot), step("A")), entries{"map": strings.Repeat("x", 3<<20)}
	s := simulate(t, config)
	s.SetCurrentHistoryLength(fillingHistory)
	expectStatus(t, s.run(big), bough.Success)

	s = simulate(t, config)
	s.SetCurrentHistoryLength(fullHistory)
	_, err := s.try(big)
	expectError(t, err, "cannot continue as new", "the limit is")
}
