package temporal

import (
	"context"
	"errors"
	"time"

	"github.com/bough/bough"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/activity"
)

var (
	errSilence  = errors.New("no heartbeat reached the server in time")
	errRecalled = errors.New("the server has taken the activity back")
)

// lease returns a context that lasts while the server is known to hold an activity
// for this worker. It ends if the action is halted, or Silence after the last heartbeat
// that was answered had been sent. It returns once the first is answered, since the
// activity may have been halted or given to another worker on its way here.
//
// Heartbeats go on until release, so that the server waits for the action to return.
func lease(ctx context.Context, limits Limits) (leased context.Context, release func()) {
	leased, end := context.WithCancelCause(ctx)
	beating, stop := context.WithCancel(context.WithoutCancel(ctx))
	expiry := time.AfterFunc(limits.Silence, func() { end(errSilence) })
	renew := func() (answered bool) {
		deadline := time.Now().Add(limits.Silence)
		verdict, answered := heartbeat(beating, limits.Silence/2)
		if verdict != nil {
			end(verdict)
		} else if answered {
			expiry.Reset(time.Until(deadline))
		}
		return answered
	}
	pace := time.NewTicker(limits.Heartbeat)
	for !renew() && nextBeat(leased, pace) {
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for nextBeat(beating, pace) {
			renew()
		}
	}()
	return leased, func() {
		stop()
		<-stopped
		pace.Stop()
		expiry.Stop()
		end(nil)
	}
}

func nextBeat(ctx context.Context, pace *time.Ticker) bool {
	select {
	case <-pace.C:
		return true
	case <-ctx.Done():
		return false
	}
}

// heartbeat returns the server's reason for the action to stop, if it has one.
//
// It calls the service itself. activity.RecordHeartbeat holds heartbeats back for
// 80% of the timeout, which would delay each preemption as long, and it does not
// say whether one arrived.
func heartbeat(ctx context.Context, timeout time.Duration) (verdict error, answered bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	info := activity.GetInfo(ctx)
	answer, err := activity.GetClient(ctx).WorkflowService().RecordActivityTaskHeartbeat(ctx,
		&workflowservice.RecordActivityTaskHeartbeatRequest{TaskToken: info.TaskToken, Namespace: info.Namespace})
	_, gone := errors.AsType[*serviceerror.NotFound](err)
	switch {
	case answer.GetCancelRequested():
		return bough.ErrHalted, true
	case gone || answer.GetActivityPaused() || answer.GetActivityReset():
		return errRecalled, true
	}
	return nil, err == nil
}
