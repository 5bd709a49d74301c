package temporal

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/bough/bough"
	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/temporal"
)

// The types of application error that end an activity for good. Temporal retries any other.
const (
	failureType   = "bough.Failure"          // the action's own failure, with its outputs as details
	permanentType = "bough.PermanentFailure" // one that is marked with bough.Permanent
	panicType     = "bough.Panic"            // which the tree reports even of a halted action
	errorType     = "bough.Error"            // any other error that ends the mission
)

// request is the input of an action's activity.
type request struct {
	Inputs ports  `json:"inputs,omitempty"`
	Limits Limits `json:"limits"`
	Job    int    `json:"job,omitempty"`  // zero if the mission takes no progress
	Jobs   int    `json:"jobs,omitempty"` // how many the mission had when it sent this one
	// Progress is the weight of the progress that the run held by then.
	Progress int `json:"progress,omitempty"`
}

// action is the worker's side of a Go or Task action.
type action struct {
	fleet  *Fleet
	def    *bough.Def
	pacer  *pacer
	mocked bool // the server is the test environment's, which takes only heartbeats and results
}

func (a action) activity(ctx context.Context, req request) (ports, error) {
	params, err := a.fleet.nodes.decodePorts(a.def, req.Inputs)
	if err != nil {
		return nil, fatal(err)
	}
	leased, release := lease(ctx, req.Limits, a.pacer)
	defer release()
	result := a.run(a.withPublisher(leased, req), params)
	// As in process, a result counts only while the context lasts: an action that was
	// told to stop may return nil with its work half done.
	cause := context.Cause(leased)
	switch {
	case result.crash != nil:
		return nil, result.crash
	case errors.Is(cause, bough.ErrHalted):
		return nil, reportHalt(ctx)
	case cause != nil:
		return nil, fmt.Errorf("the action was interrupted: %v", cause)
	case !result.began:
		return nil, agentError(result.err)
	}
	outputs, err := a.fleet.nodes.encodePorts(a.def, params, bough.Output)
	if err != nil {
		return nil, fatal(err)
	}
	if result.err != nil {
		typ := failureType
		if bough.IsPermanent(result.err) {
			typ = permanentType
		}
		return nil, sdk.NewApplicationErrorWithOptions(brief(result.err), typ, sdk.ApplicationErrorOptions{
			NonRetryable: true, Details: []any{outputs}, Category: sdk.ApplicationErrorCategoryBenign,
		})
	}
	return outputs, nil
}

// reportHalt tells the server that the activity was cancelled. The SDK would do so only
// if its own heartbeat had heard of it, and would log each halt as an error.
func reportHalt(ctx context.Context) error {
	if err := activity.GetClient(ctx).CompleteActivity(ctx, activity.GetInfo(ctx).TaskToken, nil, sdk.NewCanceledError()); err != nil {
		return fmt.Errorf("the action was halted: %v", err)
	}
	return activity.ErrResultPending
}

type runResult struct {
	began bool // if not, err is why the action was never called
	err   error
	crash error
}

// run calls the user's code on a goroutine of its own, which that code may panic or exit.
func (a action) run(ctx context.Context, params any) runResult {
	done := make(chan runResult)
	go func() {
		result := runResult{crash: fatal(errors.New("the action's goroutine exited without returning"))}
		defer func() {
			if value := recover(); value != nil {
				result.crash = sdk.NewNonRetryableApplicationError(brief(value), panicType, nil)
				activity.GetLogger(ctx).Error("An action panicked.", "Panic", fmt.Sprint(value), "Stack", string(debug.Stack()))
			}
			done <- result
		}()
		agent, err := a.agent(ctx)
		if err != nil {
			result = runResult{err: err}
			return
		}
		result = runResult{began: true, err: a.def.Work.Run(ctx, agent, params)}
	}()
	return <-done
}

// agent gives none to an action whose context has ended, so that it does not begin.
func (a action) agent(ctx context.Context) (any, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	agent, err := a.fleet.newAgent(ctx, activity.GetInfo(ctx).WorkflowExecution.ID)
	if err != nil {
		return nil, err
	}
	return agent, ctx.Err()
}

// agentError keeps of an error only its text, and whether to try again.
func agentError(err error) error {
	if reported, ok := errors.AsType[*sdk.ApplicationError](err); ok && reported.NonRetryable() {
		return fatal(errors.New(reported.Message()))
	}
	return errors.New(brief(err))
}

func fatal(err error) error { return sdk.NewNonRetryableApplicationError(brief(err), errorType, nil) }
