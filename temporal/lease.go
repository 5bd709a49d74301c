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
	errStopping = errors.New("the worker is stopping")
)

// lease returns a context that lasts while the server is known to hold an activity
// for this worker. It ends if the action is halted or the worker stops, or Silence after the
// last heartbeat that was answered had been sent. It returns once the first is answered,
// since the activity may have been halted or given to another worker on its way here.
//
// Heartbeats go on until release, so that the server waits for the action to return.
func lease(ctx context.Context, limits Limits, pace *pacer) (leased context.Context, release func()) {
	leased, end := context.WithCancelCause(ctx)
	beating, stop := context.WithCancel(context.WithoutCancel(ctx))
	expiry := time.AfterFunc(limits.Silence, func() { end(errSilence) })
	go func() {
		// The SDK itself ends ctx only once it has given up waiting for the activity.
		select {
		case <-activity.GetWorkerStopChannel(ctx):
			end(errStopping)
		case <-leased.Done():
		}
	}()
	renew := func() (answered bool) {
		deadline := time.Now().Add(limits.Silence)
		verdict, err := heartbeat(beating, limits.Silence/2)
		pace.hear(err, limits)
		if verdict != nil {
			end(verdict)
		} else if err == nil {
			expiry.Reset(time.Until(deadline))
		}
		return err == nil
	}
	for answered := renew(); !answered && lasts(leased, limits.Heartbeat); {
		answered = renew()
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for sent := time.Now(); lasts(beating, pace.interval(limits)-time.Since(sent)); {
			sent = time.Now()
			pace.probe(beating, limits)
			renew()
		}
	}()
	return leased, func() {
		stop()
		<-stopped
		expiry.Stop()
		end(nil)
	}
}

// lasts waits for a time, and reports false if ctx ends first.
func lasts(ctx context.Context, wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// heartbeat returns the server's reason for the action to stop, if it has one, or why it gave no answer.
//
// It calls the service itself. activity.RecordHeartbeat holds heartbeats back for
// 80% of the timeout, which would delay each preemption as long, and it does not
// say whether one arrived.
func heartbeat(ctx context.Context, timeout time.Duration) (verdict, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	info := activity.GetInfo(ctx)
	answer, err := activity.GetClient(ctx).WorkflowService().RecordActivityTaskHeartbeat(ctx,
		&workflowservice.RecordActivityTaskHeartbeatRequest{TaskToken: info.TaskToken, Namespace: info.Namespace})
	_, gone := errors.AsType[*serviceerror.NotFound](err)
	switch {
	case answer.GetCancelRequested():
		return bough.ErrHalted, nil
	case gone || answer.GetActivityPaused() || answer.GetActivityReset():
		return errRecalled, nil
	}
	return nil, err
}
