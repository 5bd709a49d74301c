package temporal

import (
	"cmp"

	"github.com/bough/bough"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

// actionSlots is more than a worker can keep alive, so that no action waits for a slot.
const actionSlots = 1_000_000

// Worker returns a worker that serves the fleet on a task queue. When it is stopped, it
// ends its actions' contexts and waits for them to return. Unless options say otherwise,
// it takes any number of actions, so that an emergency stop never queues behind drives.
func (f *Fleet) Worker(c client.Client, queue string, options worker.Options) worker.Worker {
	options.WorkerStopTimeout = max(options.WorkerStopTimeout, f.plan.Limits.heartbeatTimeout())
	if options.Tuner == nil {
		options.MaxConcurrentActivityExecutionSize = cmp.Or(options.MaxConcurrentActivityExecutionSize, actionSlots)
	}
	w := worker.New(c, queue, options)
	f.Register(w)
	return w
}

// Registry is a Temporal worker, a replayer or a test environment.
type Registry interface {
	RegisterWorkflowWithOptions(workflow any, options workflow.RegisterOptions)
}

type activityRegistry interface {
	RegisterActivityWithOptions(activity any, options activity.RegisterOptions)
}

// Register adds the fleet's workflow to r and, unless r only replays, an activity named
// "Name/ID" for each action. If r is a worker, it should be one from [Fleet.Worker].
func (f *Fleet) Register(r Registry) {
	r.RegisterWorkflowWithOptions(f.workflow, workflow.RegisterOptions{Name: f.name})
	activities, ok := r.(activityRegistry)
	if !ok {
		return
	}
	_, isWorker := r.(worker.Worker)
	pace := &pacer{probes: isWorker}
	for _, def := range f.nodes.defs {
		if def.Work != nil {
			activities.RegisterActivityWithOptions(action{f, def, pace, !isWorker}.activity, activity.RegisterOptions{Name: f.activityName(def)})
		}
	}
}

func (f *Fleet) activityName(def *bough.Def) string { return f.name + "/" + def.ID }
