package temporal_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/worker"
)

func TestServerConditionFollowsARunningTask(t *testing.T) {
	t.Parallel()
	type leg struct {
		Meters int    `bt:"meters,out"`
		Road   string `bt:"road,out"`
	}
	roll := bough.Task("Roll", func(r *robot, ctx context.Context, l *leg) error {
		defer r.note("stopped")
		for l.Road = "north"; ctx.Err() == nil; time.Sleep(time.Millisecond) {
			l.Meters++
			bough.Publish(ctx, l)
		}
		return nil
	}).With("meters", "{meters}").With("road", "{road}")
	s, r := newSite(t), new(robot)
	fleet := must(temporal.New(configOf(r, bough.Sequence(until("meters > 200", roll), step("Next")))))
	s.serve(fleet, worker.Options{})
	run := s.start("m", entries{"meters": 0})
	expectEntry(t, s.result(run), "road", `"north"`)
	r.expect(t, "stopped", "Next")
	h := s.histories(run.GetID(), run.GetRunID())[0]
	lasted := h.Events[len(h.Events)-1].EventTime.AsTime().Sub(h.Events[0].EventTime.AsTime())
	if signals := countEvents(h, enums.EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED); signals > 1+int(lasted/(50*time.Millisecond)) {
		t.Errorf("%d signals in %v, which is more than one a heartbeat", signals, lasted)
	}
	replay(t, fleet, h)
}

func TestPermanentFailureEndsTheRetries(t *testing.T) {
	r := new(robot)
	pay := bough.Go("Pay", func(r *robot, _ context.Context) error {
		r.note("Pay")
		if r.count("Pay") == 1 {
			return errors.New("busy")
		}
		return bough.Permanent(errors.New("no such card"))
	})
	expectStatus(t, simulate(t, configOf(r, bough.RetryWithBackoff(5, time.Second, pay))).run(), bough.Failure)
	r.expect(t, "Pay", "Pay")
}
