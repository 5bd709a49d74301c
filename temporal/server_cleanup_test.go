package temporal_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
)

// stowing is a drive whose cleanup has every kind of step: one with an output, a timer,
// many instant rounds, a wait for what a later node writes, and one with an input.
func stowing() *bough.Node {
	type spot struct {
		Bay int `bt:"bay,inout"`
	}
	park := bough.Task("Park", func(r *robot, _ context.Context, s *spot) error {
		r.note(fmt.Sprint("Park ", s.Bay))
		s.Bay++
		return nil
	}).With("bay", "{bay}")
	return cleanedUp(drive(braking), bough.Script("bay := 1; ready := false"), park, bough.Sleep(50*time.Millisecond),
		bough.Repeat(100, bough.Script("bay += 1")),
		until("ready", bough.Sequence(bough.Script("ready := true"), bough.Sleep(time.Hour))), park)
}

func TestServerCleanupRunsWhole(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		rescue *bough.Node // is nil where the mission is cancelled
		ending string
		after  []string
	}{
		"cancelled": {ending: "canceled"},
		"error":     {rescue: bough.Script("a := missing"), ending: "missing"},
		"finished":  {rescue: bough.AlwaysSuccess()},
		"preempted": {rescue: step("Stop"), after: []string{"Stop"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, r, root := newSite(t), new(robot), stowing()
			if c.rescue != nil {
				root = onEmergency(c.rescue, root)
			}
			fleet := must(temporal.New(configOf(r, root)))
			s.serve(fleet, worker.Options{})
			run := s.start("m", calm)
			r.await(t, "driving")
			if c.rescue == nil {
				check(t, s.CancelWorkflow(s.ctx, run.GetID(), ""))
			} else {
				s.signal(run, emergency)
			}
			if err := run.Get(s.ctx, nil); c.ending == "" {
				check(t, err)
			} else {
				expectError(t, err, c.ending)
			}
			r.expect(t, append([]string{"driving", "stopped", "Park 1", "Park 102"}, c.after...)...)
			replay(t, fleet, s.histories(run.GetID(), run.GetRunID())...)
		})
	}
}

func TestServerCleanupRunsWholeAsTheMissionContinues(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	config := configOf(r, onEmergency(step("Stop"), stowing()))
	config.History = 200
	fleet := must(temporal.New(config))
	s.serve(fleet, worker.Options{})
	run := s.start("m", calm)
	firstRun := run.GetRunID()
	r.await(t, "driving")
	s.signal(run, emergency)
	s.result(run)
	r.expect(t, "driving", "stopped", "Park 1", "Park 102", "Stop")
	histories := s.histories(run.GetID(), firstRun)
	if len(histories) < 2 {
		t.Error("the mission never continued as new")
	}
	replay(t, fleet, histories...)
}

func TestServerReplaceWaitsForTheOldMission(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	s.serve(must(temporal.New(configOf(r, onEmergency(step("Stop"), cleanedUp(drive(braking), step("Park")))))), worker.Options{})
	replace := func(blackboard entries) client.WorkflowRun {
		return must(temporal.Replace(s.ctx, s, s.options("robot"), missionType, blackboard))
	}
	old := replace(calm)
	r.await(t, "driving")
	expectStatus(t, s.result(replace(emergency)), bough.Success)
	r.expect(t, "driving", "stopped", "Park", "Stop")
	if err := old.Get(s.ctx, nil); !sdk.IsCanceledError(err) {
		t.Errorf("the old mission ended with %v, want a cancellation", err)
	}
}

func TestServerReplaceStartsNothingIfCleanupGoesWrong(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	s.serve(must(temporal.New(configOf(r, cleanedUp(drive(0), bough.Script("a := missing"))))), worker.Options{})
	old := s.start("robot", nil)
	r.await(t, "driving")
	_, err := temporal.Replace(s.ctx, s, s.options("robot"), missionType, nil)
	expectError(t, err, "no new one was started", "missing")
	if latest := s.GetWorkflow(s.ctx, old.GetID(), ""); latest.GetRunID() != old.GetRunID() {
		t.Error("a new mission was started")
	}
}
