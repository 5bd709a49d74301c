package temporal

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
)

// The names by which any Temporal client reaches a mission.
const (
	// SetName is the signal, and the update, that writes the blackboard and
	// wakes the tree. It takes one JSON object of entries.
	SetName = "set"
	// StateName is the query that returns a [State].
	StateName = "state"
)

// Set writes entries of a mission's blackboard, all or none, and waits until a tick
// has seen them. A [SetName] signal does the same without waiting for a worker,
// and so cannot say that a value was refused.
func Set(ctx context.Context, c client.Client, mission string, entries map[string]any) error {
	options := client.UpdateWorkflowOptions{
		WorkflowID: mission, UpdateID: rand.Text(), UpdateName: SetName, Args: []any{entries},
		WaitForStage: client.WorkflowUpdateStageCompleted,
	}
	return whenReady(ctx, func() error {
		update, err := c.UpdateWorkflow(ctx, options)
		if err != nil {
			return err
		}
		return update.Get(ctx, nil)
	})
}

// StateOf returns the state of a mission, under way or ended.
func StateOf(ctx context.Context, c client.Client, mission string) (State, error) {
	var state State
	err := whenReady(ctx, func() error {
		answer, err := c.QueryWorkflow(ctx, mission, "", StateName)
		if err != nil {
			return err
		}
		return answer.Get(&state)
	})
	return state, err
}

// whenReady asks again, for about five seconds, while the server says that the workflow
// is not ready. It says so when a signal arrives just as a mission continues as new:
// it then discards that workflow task, with the updates in it, and the SDK does not retry them.
func whenReady(ctx context.Context, ask func() error) error {
	for pause := time.Millisecond; ; pause += pause / 4 {
		err := ask()
		if _, notReady := errors.AsType[*serviceerror.WorkflowNotReady](err); !notReady || pause > time.Second {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
