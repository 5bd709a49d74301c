package temporal

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/activity"
)

// pacer slows all of a worker's heartbeats while the server is at its rate limit. A
// server serves heartbeats before polls, so at full pace they would keep every worker
// from being given a tick, or the action that an emergency calls for.
type pacer struct {
	probes bool // false where the server may be the test environment's mock

	mu        sync.Mutex
	slowUntil time.Time
	nextProbe time.Time
}

// interval returns the time to an action's next heartbeat. At the slow pace it varies,
// which spreads the load, and one heartbeat may be lost without ending the lease.
func (p *pacer) interval(limits Limits) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Now().After(p.slowUntil) {
		return limits.Heartbeat
	}
	shortest, longest := limits.Silence/5, limits.Silence/3
	return max(limits.Heartbeat, shortest+rand.N(longest-shortest+1))
}

// hear takes the outcome of a request to the server.
func (p *pacer) hear(err error, limits Limits) {
	if _, refused := errors.AsType[*serviceerror.ResourceExhausted](err); refused {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.slowUntil = time.Now().Add(6 * limits.Silence)
	}
}

// probe now and then makes a request that ranks as low as a poll. A server refuses
// those long before it refuses a heartbeat. It takes an activity's context.
func (p *pacer) probe(ctx context.Context, limits Limits) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.probes || time.Now().Before(p.nextProbe) {
		return
	}
	p.nextProbe = time.Now().Add(limits.Silence / 5)
	go func() {
		ctx, cancel := context.WithTimeout(ctx, limits.Silence)
		defer cancel()
		info := activity.GetInfo(ctx)
		_, err := activity.GetClient(ctx).WorkflowService().GetWorkflowExecutionHistoryReverse(ctx,
			&workflowservice.GetWorkflowExecutionHistoryReverseRequest{
				Namespace: info.Namespace, MaximumPageSize: 1,
				Execution: &common.WorkflowExecution{WorkflowId: info.WorkflowExecution.ID, RunId: info.WorkflowExecution.RunID},
			})
		p.hear(err, limits)
	}()
}
