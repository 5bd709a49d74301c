package temporal_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"google.golang.org/grpc"
)

// These need the real server: the test environment does not wait for a cancelled activity.

const braking = 300 * time.Millisecond

var calm, emergency = entries{"emergency": false}, entries{"emergency": true}

func TestServerEmergencyPreemptsWithNoOverlap(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	fleet := must(temporal.New(configOf(r, onEmergency(step("Stop"), drive(braking)))))
	s.serve(fleet, worker.Options{})
	run := s.start("m", calm)
	r.await(t, "driving")
	if state := must(temporal.StateOf(s.ctx, s, run.GetID())); len(state.Running) != 1 || state.Running[0] != "ReactiveFallback/Drive" {
		t.Errorf("running: %q", state.Running)
	}
	expectError(t, temporal.Set(s.ctx, s, run.GetID(), entries{"emergancy": true}), `did you mean "emergency"?`)
	s.signal(run, emergency)
	expectStatus(t, s.result(run), bough.Success)
	r.expect(t, "driving", "stopped", "Stop")
	h := s.histories(run.GetID(), run.GetRunID())[0]
	if countEvents(h, enums.EVENT_TYPE_ACTIVITY_TASK_CANCELED) != 1 {
		t.Error("the history does not show the halt as a cancellation")
	}
	replay(t, fleet, h)
}

func TestServerUrgentActionDoesNotWait(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	coast := bough.Go("Coast", func(r *robot, ctx context.Context) error {
		r.note("coasting")
		for r.count("Brake") == 0 && s.ctx.Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
		time.Sleep(braking)
		r.note("stopped")
		return nil
	})
	s.serve(must(temporal.New(configOf(r, onEmergency(step("Brake").Urgent(), coast)))), worker.Options{})
	run := s.start("m", calm)
	r.await(t, "coasting")
	s.signal(run, emergency)
	expectStatus(t, s.result(run), bough.Success)
	r.expect(t, "coasting", "Brake", "stopped")
}

func TestServerActionHaltedBeforePickupNeverRuns(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	fleet := must(temporal.New(configOf(r, onEmergency(step("Stop"), drive(0)))))
	s.serve(fleet, worker.Options{LocalActivityWorkerOnly: true})
	run := s.start("m", calm)
	must(temporal.StateOf(s.ctx, s, run.GetID())) // answered once Drive is scheduled
	check(t, temporal.Set(s.ctx, s, run.GetID(), emergency))
	s.serve(fleet, worker.Options{})
	expectStatus(t, s.result(run), bough.Success)
	r.expect(t, "Stop")
	h := s.histories(run.GetID(), run.GetRunID())[0]
	if countEvents(h, enums.EVENT_TYPE_ACTIVITY_TASK_CANCELED) != 1 {
		t.Error("Drive was never scheduled")
	}
}

func TestServerCancelWaitsForActionAndCleanup(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	fleet := must(temporal.New(configOf(r, bough.TryCatch(drive(braking), step("Park")).With("catch_on_halt", true))))
	s.serve(fleet, worker.Options{})
	run := s.start("m", nil)
	r.await(t, "driving")
	check(t, s.CancelWorkflow(s.ctx, run.GetID(), ""))
	if err := run.Get(s.ctx, nil); !sdk.IsCanceledError(err) {
		t.Errorf("got %v, want a cancellation", err)
	}
	r.expect(t, "driving", "stopped", "Park")
	replay(t, fleet, s.histories(run.GetID(), run.GetRunID())...)
}

// deaf is an action that runs until the test ends.
func (s site) deaf() *bough.Node {
	return bough.Go("Deaf", func(r *robot, _ context.Context) error {
		r.note("deaf")
		<-s.ctx.Done()
		return nil
	})
}

func TestServerActionThatIgnoresItsHaltEndsTheMission(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	config := configOf(r, onEmergency(step("Stop"), s.deaf()))
	config.Silence, config.Grace = 2*time.Second, 2*time.Second
	s.serve(must(temporal.New(config)), worker.Options{})
	run := s.start("m", calm)
	r.await(t, "deaf")
	s.signal(run, emergency)
	expectError(t, run.Get(s.ctx, nil), "Deaf: the action was halted and has not returned within 12s")
	r.expect(t, "deaf")
}

func TestServerPanicOfAHaltedActionIsAnError(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	skid := bough.Go("Skid", func(r *robot, ctx context.Context) error {
		r.note("driving")
		<-ctx.Done()
		panic("no brakes")
	})
	s.serve(must(temporal.New(configOf(r, onEmergency(step("Stop"), skid)))), worker.Options{})
	run := s.start("m", calm)
	r.await(t, "driving")
	s.signal(run, emergency)
	expectError(t, run.Get(s.ctx, nil), "Skid: panic: no brakes")
	r.expect(t, "driving")
}

// cutOff starts a mission on a worker that then loses its link: nothing that it says
// about Drive reaches the server. A second worker stands by.
func cutOff(t *testing.T) (site, *robot, client.WorkflowRun) {
	s, r := newSite(t), new(robot)
	var cut atomic.Bool
	options := clientOptions(s.address)
	options.ConnectionOptions.DialOptions = []grpc.DialOption{grpc.WithChainUnaryInterceptor(
		func(ctx context.Context, method string, in, out any, conn *grpc.ClientConn, send grpc.UnaryInvoker, with ...grpc.CallOption) error {
			if cut.Load() && strings.Contains(method, "Activity") {
				<-ctx.Done()
				return ctx.Err()
			}
			return send(ctx, method, in, out, conn, with...)
		})}
	remote := s
	remote.Client = must(client.Dial(options))
	t.Cleanup(remote.Close)

	config := configOf(r, onEmergency(step("Stop"), drive(braking)))
	config.Silence, config.Grace = 3*time.Second, 3*time.Second
	fleet := must(temporal.New(config))
	// With one slot, the worker does not ask for more work while Drive runs.
	remote.serve(fleet, worker.Options{MaxConcurrentActivityExecutionSize: 1})
	run := s.start("m", calm)
	r.await(t, "driving")
	cut.Store(true)
	s.serve(fleet, worker.Options{})
	return s, r, run
}

func TestServerCutOffActionStopsBeforeItRunsElsewhere(t *testing.T) {
	t.Parallel()
	s, r, run := cutOff(t)
	eventually(t, "Drive to run again", func() bool { return r.count("driving") == 2 })
	s.signal(run, emergency)
	expectStatus(t, s.result(run), bough.Success)
	r.expect(t, "driving", "stopped", "driving", "stopped", "Stop")
}

func TestServerCutOffActionStopsBeforeTheNextStarts(t *testing.T) {
	t.Parallel()
	s, r, run := cutOff(t)
	s.signal(run, emergency)
	expectStatus(t, s.result(run), bough.Success)
	r.expect(t, "driving", "stopped", "Stop")
	if h := s.histories(run.GetID(), run.GetRunID())[0]; countEvents(h, enums.EVENT_TYPE_ACTIVITY_TASK_TIMED_OUT) != 1 {
		t.Error("Drive did not time out")
	}
}

func TestServerStoppedWorkerHandsItsMissionToANewTree(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	first, last := step("First"), step("Last")
	stop := s.serve(must(temporal.New(configOf(r, bough.Sequence(first, drive(0), last)))), worker.Options{})
	run := s.start("old", nil)
	r.await(t, "driving")
	stop()
	r.await(t, "stopped")

	changed := configOf(r, step("Drive"))
	changed.Retired = []*bough.Node{first, last}
	s.serve(must(temporal.New(changed)), worker.Options{})
	expectStatus(t, s.result(run), bough.Success)
	expectStatus(t, s.result(s.start("new", nil)), bough.Success)
	r.expect(t, "First", "driving", "stopped", "Drive", "Last", "Drive")
}
