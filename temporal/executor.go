package temporal

import (
	"errors"
	"slices"
	"time"

	"github.com/bough/bough"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// noTimeout stands in for the limit that Temporal requires. A tree sets its own, with Timeout.
const noTimeout = 10 * 365 * 24 * time.Hour

// executor runs a mission's jobs as activities. It schedules none until it is told
// to launch, so a job that is halted in the meantime never reaches a worker.
type executor struct {
	ctx        workflow.Context
	fleet      *Fleet
	limits     Limits
	jobs       []*job // in the order that they were started
	started    int
	progress   int // the weight of what jobs have published in this run
	firstRules bool
	quota
}

type job struct {
	*bough.Job
	number    int // from 1, in this run
	published ports
	inputs    ports           // nil until they are encoded
	activity  workflow.Future // nil unless in flight
	cancel    workflow.CancelFunc
	haltedAt  time.Time // zero unless the tree has halted it
	stoppedAt time.Time // zero unless it was stopped, to start again in the mission's next run
}

func (j *job) inFlight() bool { return j.activity != nil }
func (j *job) stopped() bool  { return !j.stoppedAt.IsZero() }
func (j *job) returned() bool { return j.inFlight() && j.activity.IsReady() }

func newExecutor(ctx workflow.Context, fleet *Fleet, p plan) *executor {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: noTimeout,
		HeartbeatTimeout:    p.Limits.heartbeatTimeout(),
		WaitForCancellation: true, // the handover rests on this
		RetryPolicy:         &sdk.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumInterval: 10 * time.Second},
	})
	return &executor{ctx: ctx, fleet: fleet, limits: p.Limits, firstRules: p.Rules == firstRules}
}

// Start implements [bough.Executor].
func (e *executor) Start(started *bough.Job) {
	e.started++
	e.jobs = append(e.jobs, &job{Job: started, number: e.started})
}

// Cancel implements [bough.Executor].
func (e *executor) Cancel(halted *bough.Job) {
	i := slices.IndexFunc(e.jobs, func(j *job) bool { return j.Job == halted })
	if j := e.jobs[i]; j.inFlight() {
		j.haltedAt = workflow.Now(e.ctx)
		j.cancel()
		return
	}
	e.jobs = slices.Delete(e.jobs, i, i+1)
	halted.Finish(nil, bough.ErrHalted)
}

func (e *executor) has(match func(*job) bool) bool { return slices.ContainsFunc(e.jobs, match) }

func (e *executor) withinGrace(j *job) bool { return !e.overdue(j.haltedAt) }

func (e *executor) overdue(since time.Time) bool {
	return !since.IsZero() && workflow.Now(e.ctx).Sub(since) >= e.limits.handover()
}

// collect ends the jobs whose activities have returned, and reports whether there were any.
func (e *executor) collect() bool {
	before := len(e.jobs)
	e.jobs = slices.DeleteFunc(e.jobs, func(j *job) bool { return j.returned() && e.conclude(j) })
	return len(e.jobs) < before
}

// conclude reports false if the job is to start again.
func (e *executor) conclude(j *job) (ended bool) {
	var outputs ports
	err := j.activity.Get(e.ctx, &outputs)
	j.activity = nil
	j.cancel()
	reported, _ := errors.AsType[*sdk.ApplicationError](err)
	switch {
	case err == nil:
		e.finish(j, outputs, nil)
	case reported != nil && reported.Type() == failureType && reported.Details(&outputs) == nil:
		e.finish(j, outputs, errors.New(reported.Message()))
	case reported != nil && reported.Type() == permanentType && reported.Details(&outputs) == nil:
		e.finish(j, outputs, bough.Permanent(errors.New(reported.Message())))
	case reported != nil && reported.Type() == panicType:
		j.Abort(&bough.PanicError{Value: reported.Message()})
	case reported != nil && reported.NonRetryable():
		j.Abort(errors.New(reported.Message()))
	case !j.haltedAt.IsZero():
		j.Finish(nil, bough.ErrHalted)
	case j.stopped():
		return false
	default:
		j.Abort(err)
	}
	return true
}

func (e *executor) finish(j *job, outputs ports, failure error) {
	if params, err := e.fleet.nodes.decodePorts(j.Node.Node.Def, outputs); err != nil {
		j.Abort(err)
	} else {
		j.Finish(params, failure)
	}
}
