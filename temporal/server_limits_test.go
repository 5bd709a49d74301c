package temporal_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func parallel(copies int, n *bough.Node) *bough.Node {
	return bough.Parallel(bough.SuccessAll, bough.FailureOne, slices.Repeat([]*bough.Node{n}, copies)...)
}

// study reads the entry "map", and returns once that many of it are running.
func study(together int) *bough.Node {
	type params struct {
		Map string `bt:"map"`
	}
	return bough.Task("Study", func(r *robot, ctx context.Context, p *params) error {
		note := fmt.Sprint(len(p.Map), " bytes")
		r.note(note)
		for r.count(note) < together && ctx.Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
		return nil
	}).With("map", "{map}")
}

var largeMap = entries{"map": strings.Repeat("x", 1_450_000)}

func TestServerParallelTasksReadALargeEntry(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	fleet := must(temporal.New(configOf(r, parallel(3, study(3)))))
	s.serve(fleet, worker.Options{})
	run := s.startHeavy("m", largeMap)
	firstRun := run.GetRunID()
	expectStatus(t, s.result(run), bough.Success)
	r.expect(t, "1450000 bytes", "1450000 bytes", "1450000 bytes")
	replay(t, fleet, s.histories(run.GetID(), firstRun)...)
}

func TestInputsThatNoRunCouldHoldAreAnError(t *testing.T) {
	r := new(robot)
	_, err := simulate(t, configOf(r, cleanedUp(parallel(12, study(12)), step("Park")))).try(largeMap)
	expectError(t, err, "the inputs of the actions that run at once", "the limit is")
	if r.count("Park") != 1 {
		t.Errorf("the robot did %q", r.diary())
	}
}

func TestServerTooManyActionsAtOnceAreAnError(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	s.serve(must(temporal.New(configOf(r, cleanedUp(parallel(2001, step("Step")), step("Park"))))), worker.Options{})
	expectError(t, s.startHeavy("m", nil).Get(s.ctx, nil), "2001 actions would run at once, and a server allows a mission 2000")
	r.expect(t, "Park")
}

func TestServerCronScheduleGoesOn(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		rounds int
		fault  string
	}{
		"after a long mission":   {rounds: 6},
		"after one that is full": {bough.Forever, "would end its CronSchedule"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			config := configOf(new(robot), bough.Repeat(c.rounds, step("Step")))
			config.History = 200
			s.serve(must(temporal.New(config)), worker.Options{})
			options := s.options("m")
			options.CronSchedule = "@every 1s"
			run := must(s.ExecuteWorkflow(s.ctx, options, missionType))
			var last *history.HistoryEvent
			for events := s.GetWorkflowHistory(s.ctx, run.GetID(), run.GetRunID(), true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
				last = must(events.Next())
			}
			completed, failed := last.GetWorkflowExecutionCompletedEventAttributes(), last.GetWorkflowExecutionFailedEventAttributes()
			if completed.GetNewExecutionRunId() == "" && failed.GetNewExecutionRunId() == "" {
				t.Errorf("the schedule has no next run after %v", last.EventType)
			}
			if got := failed.GetFailure().GetMessage(); (got == "") != (c.fault == "") || !strings.Contains(got, c.fault) {
				t.Errorf("the run failed with %q, want %q", got, c.fault)
			}
			check(t, s.TerminateWorkflow(s.ctx, run.GetID(), "", "the test is over"))
		})
	}
}

func TestServerTakesManySetsAtOnce(t *testing.T) {
	t.Parallel()
	const writes = 60
	s := newSite(t)
	var refusals atomic.Int32 // the SDK follows each with a pause of seconds
	options := clientOptions(s.address)
	options.ConnectionOptions.DialOptions = []grpc.DialOption{grpc.WithChainUnaryInterceptor(
		func(ctx context.Context, method string, in, out any, conn *grpc.ClientConn, send grpc.UnaryInvoker, with ...grpc.CallOption) error {
			err := send(ctx, method, in, out, conn, with...)
			if status.Code(err) == codes.ResourceExhausted {
				refusals.Add(1)
			}
			return err
		})}
	c := must(client.Dial(options))
	defer c.Close()
	s.serve(must(temporal.New(configOf(nil, bough.ReactiveSequence(tally(), until("done", bough.Sleep(time.Hour)))))), worker.Options{})
	run := s.start("m", entries{"n": 0, "sum": 0, "done": false})
	var group sync.WaitGroup
	for n := 1; n <= writes; n++ {
		group.Go(func() {
			if err := temporal.Set(s.ctx, c, run.GetID(), entries{"n": n}); err != nil {
				t.Errorf("write %d: %v", n, err)
			}
		})
	}
	group.Wait()
	s.signal(run, entries{"done": true})
	expectEntry(t, s.result(run), "sum", fmt.Sprint(writes*(writes+1)/2))
	if refusals.Load() > 0 {
		t.Errorf("the server refused %d requests", refusals.Load())
	}
}
