package temporal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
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
	done, err := setters.await(ctx, mission)
	if err != nil {
		return err
	}
	defer done()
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

// Replace starts a mission in place of any that has the same ID. It cancels that one, and
// waits until its actions have returned and its cleanup is done. If that goes wrong, it starts nothing.
//
// A policy that terminates the old mission would leave its actions running beside the new
// one's, so the policies for the ID in options are not used.
func Replace(ctx context.Context, c client.Client, options client.StartWorkflowOptions, name string, entries map[string]any) (client.WorkflowRun, error) {
	options.WorkflowIDConflictPolicy = enums.WORKFLOW_ID_CONFLICT_POLICY_FAIL
	options.WorkflowIDReusePolicy = enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE
	options.WorkflowExecutionErrorWhenAlreadyStarted = true
	for {
		run, err := c.ExecuteWorkflow(ctx, options, name, entries)
		old, inTheWay := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err)
		if !inTheWay {
			return run, err
		}
		if err := cancelAndWait(ctx, c, options.ID, old.RunId); err != nil {
			return nil, fmt.Errorf("the mission to be replaced did not end cleanly, so no new one was started: %w", err)
		}
	}
}

// cancelAndWait returns nil also if the run has finished by itself, or has continued as new.
func cancelAndWait(ctx context.Context, c client.Client, mission, run string) error {
	err := c.CancelWorkflow(ctx, mission, run)
	if _, ended := errors.AsType[*serviceerror.NotFound](err); err != nil && !ended {
		return err
	}
	err = c.GetWorkflow(ctx, mission, run).GetWithOptions(ctx, nil, client.WorkflowRunGetOptions{DisableFollowingRuns: true})
	if sdk.IsCanceledError(err) || workflow.IsContinueAsNewError(err) {
		return nil
	}
	return err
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
