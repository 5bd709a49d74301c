package temporal_test

import (
	"context"
	"fmt"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bough/bough/temporal"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
)

func clientOptions(address string) client.Options {
	return client.Options{HostPort: address, Identity: "test", Logger: quiet}
}

// site is a task queue on the real server.
type site struct {
	server
	t     testing.TB
	ctx   context.Context
	queue string
}

var queues atomic.Int32

func newSite(t testing.TB) site {
	t.Helper()
	return siteOn(t, startServer)
}

func siteOn(t testing.TB, start func() (server, error)) site {
	t.Helper()
	if _, err := exec.LookPath("temporal"); err != nil {
		t.Skip("this needs a real server, and the temporal command is not on PATH")
	}
	server, err := start()
	check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	t.Cleanup(cancel)
	return site{server, t, ctx, fmt.Sprint("queue-", queues.Add(1))}
}

// serve starts a worker in this process.
func (s site) serve(fleet *temporal.Fleet, options worker.Options) (stop func()) {
	w := fleet.Worker(s.Client, s.queue, workerOptions(options))
	check(s.t, w.Start())
	stop = sync.OnceFunc(w.Stop)
	s.t.Cleanup(stop)
	return stop
}

func workerOptions(options worker.Options) worker.Options {
	options.DeadlockDetectionTimeout = unhurried.DeadlockDetectionTimeout
	options.StickyScheduleToStartTimeout = time.Second
	return options
}

func (s site) start(name string, blackboard entries) client.WorkflowRun {
	return must(s.ExecuteWorkflow(s.ctx, s.options(name), missionType, blackboard))
}

// startHeavy is for a mission of megabytes, whose tasks may outlast the default ten seconds on a slow machine.
func (s site) startHeavy(name string, blackboard entries) client.WorkflowRun {
	options := s.options(name)
	options.WorkflowTaskTimeout = time.Minute
	return must(s.ExecuteWorkflow(s.ctx, options, missionType, blackboard))
}

func (s site) options(name string) client.StartWorkflowOptions {
	return client.StartWorkflowOptions{ID: s.queue + "/" + name, TaskQueue: s.queue}
}

func (s site) signal(run client.WorkflowRun, values entries) {
	s.t.Helper()
	check(s.t, s.SignalWorkflow(s.ctx, run.GetID(), "", temporal.SetName, values))
}

func (s site) result(run client.WorkflowRun) (state temporal.State) {
	s.t.Helper()
	check(s.t, run.Get(s.ctx, &state))
	return state
}

// histories returns those of a mission's runs, from the given one on.
func (s site) histories(mission, run string) (all []*history.History) {
	for run != "" {
		h := new(history.History)
		for events := s.GetWorkflowHistory(s.ctx, mission, run, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
			h.Events = append(h.Events, must(events.Next()))
		}
		all = append(all, h)
		run = h.Events[len(h.Events)-1].GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId()
	}
	return all
}

func countEvents(h *history.History, typ enums.EventType) (count int) {
	for _, event := range h.Events {
		if event.EventType == typ {
			count++
		}
	}
	return count
}

func replay(t testing.TB, fleet *temporal.Fleet, histories ...*history.History) {
	t.Helper()
	replayer := must(worker.NewWorkflowReplayerWithOptions(worker.WorkflowReplayerOptions{DisableDeadlockDetection: true}))
	fleet.Register(replayer)
	for _, h := range histories {
		check(t, replayer.ReplayWorkflowHistory(quiet, h))
	}
}
