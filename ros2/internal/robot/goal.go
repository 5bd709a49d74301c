package robot

import (
	"context"
	"maps"
	"reflect"

	"github.com/bough/bough"
	"github.com/bough/bough/ros2/internal/action"
)

// sendGoal is the work of a leaf that is bound to an action.
func (l *leaf) sendGoal(halt context.Context, call *bough.Call) error {
	goal, err := l.makeRequest(call.Inputs)
	if err != nil {
		return err
	}
	client, err := l.actionClient(l.nameFor(call))
	if err != nil {
		return err
	}
	order := action.Order{Goal: goal, Timeout: l.Timeout}
	if len(l.feedback) > 0 {
		order.OnFeedback = func(message map[string]any) { bough.Publish(halt, l.feedback.of(message)) }
	}
	var outcome action.Outcome
	if l.Resend {
		outcome, err = l.resend(halt, call, client, order)
	} else {
		outcome, err = client.Run(halt, order)
	}
	if err != nil {
		return err
	}
	call.Outputs = l.outputs.of(outcome.Result)
	switch outcome.Status {
	case action.Aborted:
		return failure("the goal was aborted", outcome.Result)
	case action.Canceled:
		return failure("the goal was cancelled", outcome.Result)
	}
	return l.judge(outcome.Result)
}

// resend replaces the goal whenever the inputs change, and returns how the last one ended, once all have.
// The old goal is cancelled only when the server has the new one, so that the robot need not stop in between.
func (l *leaf) resend(halt context.Context, call *bough.Call, client *action.Client, order action.Order) (action.Outcome, error) {
	sent, inputs := call.Inputs, maps.Clone(call.Inputs)
	current := launch(halt, client, order)
	for {
		select {
		case <-current.ended:
			return current.outcome, current.err
		case changes := <-call.Changes:
			maps.Copy(inputs, changes)
		}
		goal, err := l.makeRequest(inputs)
		if err != nil {
			current.stop()
			return action.Outcome{}, err
		}
		if current.hasEnded() || reflect.DeepEqual(inputs, sent) || l.isEmpty(goal) {
			continue
		}
		order.Goal, sent = goal, maps.Clone(inputs)
		next := launch(halt, client, order)
		current.stop()
		current = next
	}
}

func (l *leaf) isEmpty(goal map[string]any) bool {
	return l.unlessEmpty != nil && len(l.unlessEmpty.Get(goal).([]any)) == 0
}

// flight is a goal under way.
type flight struct {
	cancel func()
	ended  chan struct{} // closed once the two below are set

	outcome action.Outcome
	err     error
}

// launch returns when the goal has been accepted, or has ended.
func launch(halt context.Context, client *action.Client, order action.Order) *flight {
	halt, cancel := context.WithCancel(halt)
	f, accepted := &flight{cancel: cancel, ended: make(chan struct{})}, make(chan struct{})
	order.OnAccepted = func() { close(accepted) }
	go func() {
		defer close(f.ended)
		defer cancel()
		f.outcome, f.err = client.Run(halt, order)
	}()
	select {
	case <-accepted:
	case <-f.ended:
	}
	return f
}

func (f *flight) stop() {
	f.cancel()
	<-f.ended
}

func (f *flight) hasEnded() bool {
	select {
	case <-f.ended:
		return true
	default:
		return false
	}
}
