package temporal

import (
	"time"

	"go.temporal.io/sdk/workflow"
)

// alarm is a mission's one durable timer.
type alarm struct {
	at     time.Time
	timer  workflow.Future // nil unless set
	cancel workflow.CancelFunc
}

// set leaves a timer for the same moment alone, since each new one adds to the history.
func (a *alarm) set(ctx workflow.Context, wait time.Duration, wanted bool) {
	wait = max(wait, time.Millisecond) // a timer of 0 would ring before any time had passed
	at := workflow.Now(ctx).Add(wait)
	if a.timer != nil && (!wanted || !at.Equal(a.at)) {
		a.cancel()
		a.timer = nil
	}
	if a.timer == nil && wanted {
		ctx, a.cancel = workflow.WithCancel(ctx)
		a.at, a.timer = at, workflow.NewTimer(ctx, wait)
	}
}

func (a *alarm) ringing() bool { return a.timer != nil && a.timer.IsReady() }

// rang reports whether the alarm is ringing, and silences it.
func (a *alarm) rang() bool {
	if !a.ringing() {
		return false
	}
	a.cancel()
	a.timer = nil
	return true
}

// await takes a context that is never cancelled, and so cannot fail.
func await(ctx workflow.Context, condition func() bool) { _ = workflow.Await(ctx, condition) }

// yield restarts the SDK's deadlock detector, and adds nothing to the history.
func yield(ctx workflow.Context) {
	resumed := false
	workflow.Go(ctx, func(workflow.Context) { resumed = true })
	await(ctx, func() bool { return resumed })
}
