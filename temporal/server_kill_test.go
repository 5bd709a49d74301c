package temporal_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
)

// clerk is an agent that reports each step as it begins.
type clerk func(ctx context.Context, id string)

type order struct {
	Number int `bt:"number"`
	Total  int `bt:"total,inout"`
}

// orders takes a different course, to a different end, for different numbers.
func orders() *bough.Tree[clerk] {
	task := func(id string, add int, succeeds func(order) bool) *bough.Node {
		return bough.Task(id, func(report clerk, ctx context.Context, o *order) error {
			report(ctx, id)
			o.Total += add
			if !succeeds(*o) {
				return errors.New("declined")
			}
			return nil
		}).With("number", "{number}").With("total", "{total}")
	}
	return must(bough.Compile[clerk](bough.Sequence(
		bough.RetryUntilSuccessful(2, task("Charge", 1, func(o order) bool { return o.Total > o.Number%3 })),
		bough.Fallback(
			task("Fly", 10, func(o order) bool { return o.Number%2 == 0 }),
			task("Walk", 100, func(o order) bool { return o.Number%5 != 0 }),
		),
	)))
}

func orderFleet(report clerk) *temporal.Fleet {
	return must(temporal.New(temporal.Config[clerk]{
		Name: missionType, Tree: orders(), Limits: temporal.Limits{Silence: 5 * time.Second, Grace: time.Second},
		Agent: func(context.Context, string) (clerk, error) { return report, nil },
	}))
}

// attempt is a line of a worker's journal.
type attempt struct {
	Mission, Activity string
	Number            int32
	Hangs             bool
}

const stepsBeforeHanging = 60

// serveAsWorker writes its journal to standard output.
// A doomed worker hangs in one step, so that it is sure to be killed in the middle of one.
func serveAsWorker(address, queue string, doomed bool) {
	var steps atomic.Int32
	w := orderFleet(func(ctx context.Context, _ string) {
		info, hangs := activity.GetInfo(ctx), doomed && steps.Add(1) == stepsBeforeHanging
		fmt.Printf("%s\n", must(json.Marshal(attempt{info.WorkflowExecution.ID, info.ActivityID, info.Attempt, hangs})))
		if hangs {
			time.Sleep(2 * patience)
		}
	}).Worker(must(client.Dial(clientOptions(address))), queue, workerOptions(worker.Options{}))
	if err := w.Start(); err != nil {
		panic(err)
	}
	awaitParent()
}

type workerProcess struct {
	*os.Process
	journal string
}

func (s site) spawn(fate string) workerProcess {
	journal := must(os.Create(filepath.Join(s.t.TempDir(), fate)))
	defer journal.Close()
	cmd, end := spawnChild(journal, "worker", s.address, s.queue, fate)
	s.t.Cleanup(end)
	return workerProcess{cmd.Process, journal.Name()}
}

func (w workerProcess) attempts() (all []attempt) {
	for line := range strings.Lines(string(must(os.ReadFile(w.journal)))) {
		if a := (attempt{}); json.Unmarshal([]byte(line), &a) == nil {
			all = append(all, a)
		}
	}
	return all
}

func TestServerMissionsOutliveAKilledWorker(t *testing.T) {
	const missions = 200
	s := newSite(t)
	doomed, survivor := s.spawn("doomed"), s.spawn("survivor")
	killed := make(chan error, 1)
	go func() {
		for !slices.ContainsFunc(doomed.attempts(), func(a attempt) bool { return a.Hangs }) && s.ctx.Err() == nil {
			time.Sleep(20 * time.Millisecond)
		}
		killed <- errors.Join(s.ctx.Err(), doomed.Kill()) // SIGKILL
	}()
	var runs []client.WorkflowRun
	for number := range missions {
		runs = append(runs, s.start(fmt.Sprint(number), entries{"number": number, "total": 0}))
	}
	check(t, <-killed)

	tree, fleet, recorded := orders(), orderFleet(nil), map[[2]string]int32{}
	for number, run := range runs {
		state := s.result(run)
		h := s.histories(run.GetID(), run.GetRunID())[0]
		status, total, steps := inProcess(t, tree, number)
		expectStatus(t, state, status)
		expectEntry(t, state, "total", fmt.Sprint(total))
		if got := recordedSteps(h, run.GetID(), recorded); !slices.Equal(got, steps) {
			t.Errorf("mission %d took the steps %q, and %q in process", number, got, steps)
		}
		replay(t, fleet, h)
	}
	seen := map[attempt]bool{}
	for _, a := range slices.Concat(doomed.attempts(), survivor.attempts()) {
		last := recorded[[2]string{a.Mission, a.Activity}]
		if a.Number > last || seen[a] {
			t.Errorf("%+v ran though the end of attempt %d was recorded", a, last)
		}
		seen[a] = true
		if a.Hangs && a.Number == last {
			t.Errorf("%+v was killed, and did not run again", a)
		}
	}
}

func inProcess(t *testing.T, tree *bough.Tree[clerk], number int) (status bough.Status, total any, steps []string) {
	m := tree.New(func(_ context.Context, id string) { steps = append(steps, missionType+"/"+id) })
	check(t, errors.Join(m.Blackboard().Set("number", number), m.Blackboard().Set("total", 0)))
	status = must(m.Run(t.Context()))
	total, _ = m.Blackboard().Get("total")
	return status, total, steps
}

// recordedSteps lists a mission's activities, and notes which attempt of each the history has the end of.
func recordedSteps(h *history.History, mission string, attempts map[[2]string]int32) (steps []string) {
	for _, event := range h.Events {
		if started := event.GetActivityTaskStartedEventAttributes(); started != nil {
			scheduled := h.Events[started.ScheduledEventId-1].GetActivityTaskScheduledEventAttributes()
			attempts[[2]string{mission, scheduled.ActivityId}] = started.Attempt
			steps = append(steps, scheduled.ActivityType.Name)
		}
	}
	return steps
}
