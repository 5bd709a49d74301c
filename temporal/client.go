package temporal

import (
	"context"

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
	update, err := c.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
		WorkflowID: mission, UpdateName: SetName, Args: []any{entries}, WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	if err != nil {
		return err
	}
	return update.Get(ctx, nil)
}

// StateOf returns the state of a mission, under way or ended.
func StateOf(ctx context.Context, c client.Client, mission string) (State, error) {
	var state State
	answer, err := c.QueryWorkflow(ctx, mission, "", StateName)
	if err == nil {
		err = answer.Get(&state)
	}
	return state, err
}
