package temporal

import (
	"fmt"
	"slices"
	"time"

	"github.com/bough/bough"
	"go.temporal.io/sdk/workflow"
)

// A server terminates a workflow whose task sends it 4 MB, and fails for ever a task that
// would leave over 2,000 activities pending. Neither lets any cleanup run.
const (
	maxBytesInATask = 3_000_000
	maxJobs         = 2_000
	// maxBytesInFlight leaves room in a run, which must be able to start all its actions again.
	maxBytesInFlight = maxBytes / 2
	commandOverhead  = 600 // a generous size for a request with no inputs
)

// quota keeps the launches within those limits, which the first rules did not.
type quota struct {
	task      time.Time // the workflow's clock stands still within a task
	sent      int       // bytes, in that task
	postponed bool      // some job waits for the next task
}

func anyJob(*job) bool { return true }

// launch schedules the waiting jobs that may go.
func (e *executor) launch(may func(*job) bool) {
	if now := workflow.Now(e.ctx); !now.Equal(e.task) {
		e.task, e.sent = now, 0
	}
	e.postponed = false
	waiting := slices.DeleteFunc(slices.Clone(e.jobs), func(j *job) bool { return j.inFlight() || !may(j) })
	if !e.firstRules && len(waiting) > 0 && len(e.jobs) > maxJobs {
		e.refuse(waiting[0], fmt.Errorf("%d actions would run at once, and a server allows a mission %d", len(e.jobs), maxJobs))
		return
	}
	inFlight := e.bytesInFlight()
	for _, j := range waiting {
		if e.postponed && !j.Urgent() {
			continue
		}
		err := e.encode(j)
		size := j.size()
		switch {
		case err != nil:
			e.refuse(j, err)
		case !e.firstRules && inFlight+size > maxBytesInFlight:
			e.refuse(j, fmt.Errorf("the inputs of the actions that run at once come to %d bytes, and the limit is %d", inFlight+size, maxBytesInFlight))
		case !e.firstRules && e.sent+size > maxBytesInATask:
			e.postponed = true
		default:
			e.sent += size
			inFlight += size
			e.schedule(j)
		}
	}
}

func (e *executor) encode(j *job) (err error) {
	if j.inputs == nil {
		j.inputs, err = e.fleet.nodes.encodePorts(j.Node.Node.Def, j.Params, bough.Input)
	}
	return err
}

func (j *job) size() int { return commandOverhead + j.inputs.size() }

func (e *executor) bytesInFlight() (total int) {
	for _, j := range e.jobs {
		if j.inFlight() {
			total += j.size()
		}
	}
	return total
}

func (e *executor) schedule(j *job) {
	req := request{Inputs: j.inputs, Limits: e.limits}
	if !e.firstRules {
		req.Job, req.Jobs, req.Progress = j.number, len(e.jobs), e.progress
	}
	var ctx workflow.Context
	ctx, j.cancel = workflow.WithCancel(e.ctx)
	j.activity = workflow.ExecuteActivity(ctx, e.fleet.activityName(j.Node.Node.Def), req)
}

// refuse has a job return with an error that ends the mission.
func (e *executor) refuse(j *job, err error) {
	var result workflow.Settable
	j.activity, result = workflow.NewFuture(e.ctx)
	j.cancel = func() {}
	result.SetError(fatal(err))
}
