package temporal_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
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
	if last := scheduledInputs(h); !strings.Contains(last[len(last)-1], `"progress":`) {
		t.Errorf("the next action was not told how much progress the run holds: %v", last)
	}
	replay(t, fleet, h)
}

func scheduledInputs(h *history.History) (inputs []string) {
	for _, event := range h.Events {
		for _, payload := range event.GetActivityTaskScheduledEventAttributes().GetInput().GetPayloads() {
			inputs = append(inputs, string(payload.Data))
		}
	}
	return inputs
}

func TestServerPermanentFailureEndsTheRetries(t *testing.T) {
	t.Parallel()
	pay := bough.Go("Pay", func(r *robot, _ context.Context) error {
		r.note("Pay")
		if r.count("Pay") == 1 {
			return errors.New("busy")
		}
		return fmt.Errorf("paying: %w", bough.Permanent(errors.New("no such card")))
	})
	s, r := newSite(t), new(robot)
	fleet := must(temporal.New(configOf(r, bough.Fallback(bough.RetryWithBackoff(5, time.Millisecond, pay), step("Apologize")))))
	s.serve(fleet, worker.Options{})
	run := s.start("m", nil)
	s.result(run)
	r.expect(t, "Pay", "Pay", "Apologize")
	replay(t, fleet, s.histories(run.GetID(), run.GetRunID())...)
}
