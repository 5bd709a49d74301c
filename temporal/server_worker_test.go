package temporal_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
)

// serveAsDriver is a worker that is set up as the manual says. It prints its diary as it exits.
func serveAsDriver(address, queue string) {
	go func() {
		awaitParent()
		os.Exit(1)
	}()
	r := new(robot)
	fleet := must(temporal.New(configOf(r, drive(braking))))
	go func() {
		for r.count("driving") == 0 {
			time.Sleep(5 * time.Millisecond)
		}
		fmt.Println("ready")
	}()
	err := fleet.Worker(must(client.Dial(clientOptions(address))), queue, unhurried).Run(worker.InterruptCh())
	fmt.Println(r.diary(), err)
}

func TestServerActionBrakesBeforeATerminatedWorkerExits(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	output := must(os.Create(filepath.Join(t.TempDir(), "output")))
	defer output.Close()
	driver, end := spawnChild(output, "driver", s.address, s.queue)
	t.Cleanup(end)
	printed := func() string { return string(must(os.ReadFile(output.Name()))) }
	run := s.start("m", nil)
	eventually(t, "the drive", func() bool { return strings.Contains(printed(), "ready") })
	check(t, driver.Process.Signal(syscall.SIGTERM))
	check(t, driver.Wait())
	if got := printed(); got != "ready\n[driving stopped] <nil>\n" {
		t.Errorf("the worker printed %q", got)
	}
	// The server has been told, so the next worker need not wait for the heartbeats to be missed.
	pending := must(s.WorkflowService().DescribeWorkflowExecution(s.ctx, &workflowservice.DescribeWorkflowExecutionRequest{
		Namespace: client.DefaultNamespace, Execution: &common.WorkflowExecution{WorkflowId: run.GetID()},
	})).PendingActivities
	if len(pending) != 1 || !strings.Contains(pending[0].GetLastFailure().GetMessage(), "the worker is stopping") {
		t.Errorf("pending: %v", pending)
	}
}

func TestServerErrorThatIsNotUTF8CountsOnce(t *testing.T) {
	t.Parallel()
	const garbled, shown = "port said \xff\xfe", "port said \uFFFD"
	for name, misbehave := range map[string]func() error{
		"failure": func() error { return errors.New(garbled) },
		"panic":   func() error { panic(garbled) },
		"agent":   func() error { return sdk.NewNonRetryableApplicationError(garbled, garbled, errors.New(garbled)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, r := newSite(t), new(robot)
			config := configOf(r, bough.Go("Read", func(*robot, context.Context) error { return misbehave() }))
			config.Agent = func(context.Context, string) (*robot, error) {
				r.note("tried")
				if name == "agent" {
					return nil, misbehave()
				}
				return r, nil
			}
			s.serve(must(temporal.New(config)), worker.Options{})
			var state temporal.State
			err := s.start("m", nil).Get(s.ctx, &state)
			if name == "failure" {
				expectStatus(t, state, bough.Failure)
				err = errors.New(state.Why)
			}
			expectError(t, err, shown)
			r.expect(t, "tried")
		})
	}
}

func TestServerAtItsRateLimitStillPreempts(t *testing.T) {
	t.Parallel()
	const drives, requestsASecond = 25, 100 // the heartbeats alone would be 250
	s, r := siteOn(t, func() (server, error) {
		return launchServer(t.Cleanup, "--dynamic-config-value", fmt.Sprint("frontend.namespaceRPS=", requestsASecond))
	}), new(robot)
	t.Cleanup(s.Close)
	config := configOf(r, onEmergency(step("Stop"), drive(0)))
	config.Heartbeat, config.Silence = 100*time.Millisecond, 4*time.Second
	s.serve(must(temporal.New(config)), worker.Options{})
	var runs []client.WorkflowRun
	for i := range drives {
		runs = append(runs, s.start(fmt.Sprint(i), calm))
	}
	eventually(t, "the drives", func() bool { return r.count("driving") >= drives })
	time.Sleep(3 * time.Second) // for the server's allowance for bursts to run out
	// The first few are served by polls that the server had let in before.
	for _, run := range runs[:6] {
		s.signal(run, emergency)
	}
	eventually(t, "each emergency's Stop", func() bool { return r.count("Stop") == 6 })
}
