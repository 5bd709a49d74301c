package temporal_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/sdk/worker"
)

func TestServerLosesNoWriteAsItContinues(t *testing.T) {
	t.Parallel()
	const senders, each, writes = 4, 60, 4 * 60
	for name, work := range map[string]*bough.Node{
		"between actions": bough.Repeat(bough.Forever, step("Step")),
		"by stopping one": drive(20 * time.Millisecond),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, r := newSite(t), new(robot)
			config := configOf(r, bough.ReactiveSequence(tally(), until("done", work)))
			config.History = 200
			fleet := must(temporal.New(config))
			s.serve(fleet, worker.Options{})
			run := s.start("m", entries{"n": 0, "sum": 0, "done": false})
			firstRun := run.GetRunID()
			var group sync.WaitGroup
			for sender := range senders {
				group.Go(func() {
					for n := 1 + sender; n <= writes; n += senders {
						if err := s.write(run.GetID(), entries{"n": n}, n%3 == 0); err != nil {
							t.Errorf("write %d: %v", n, err)
						}
					}
				})
			}
			group.Wait()
			s.signal(run, entries{"done": true})
			expectEntry(t, s.result(run), "sum", fmt.Sprint(writes*(writes+1)/2))
			histories := s.histories(run.GetID(), firstRun)
			if len(histories) < 2 {
				t.Error("the mission never continued as new")
			}
			for i, note := range r.diary() {
				if note != "Step" && note != []string{"driving", "stopped"}[i%2] {
					t.Fatalf("two runs of Drive overlap: %q", r.diary())
				}
			}
			replay(t, fleet, histories...)
		})
	}
}

func (s site) write(mission string, values entries, asUpdate bool) error {
	if asUpdate {
		return temporal.Set(s.ctx, s, mission, values)
	}
	return s.SignalWorkflow(s.ctx, mission, "", temporal.SetName, values)
}

func TestServerStoppedActionStartsAgainThoughItReturnsNil(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	config := configOf(r, bough.Sequence(step("Load"), until("done", drive(0)), step("Unload")))
	config.History = 200
	s.serve(must(temporal.New(config)), worker.Options{})
	run := s.start("m", entries{"done": false})
	firstRun := run.GetRunID()
	r.await(t, "driving")
	eventually(t, "Drive to be stopped", func() bool {
		s.signal(run, entries{})
		return r.count("stopped") > 0
	})
	eventually(t, "Drive to start again", func() bool { return r.count("driving")+r.count("Unload") > 1 })
	s.signal(run, entries{"done": true})
	expectStatus(t, s.result(run), bough.Success)
	r.expect(t, "Load", "driving", "stopped", "driving", "stopped", "Unload")
	if len(s.histories(run.GetID(), firstRun)) < 2 {
		t.Error("the mission never continued as new")
	}
}

func TestServerActionThatCannotBeStoppedEndsTheMission(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	config := configOf(new(robot), s.deaf())
	config.History, config.Silence, config.Grace = 200, time.Second, time.Millisecond // a lost heartbeat only starts it again
	s.serve(must(temporal.New(config)), worker.Options{})
	run := s.start("m", nil)
	for s.write(run.GetID(), entries{}, false) == nil {
		time.Sleep(50 * time.Millisecond)
	}
	expectError(t, run.Get(s.ctx, nil), "Deaf: the action was stopped to continue as new")
}

func TestServerMissionWithMoreThanAPayloadEndsWell(t *testing.T) {
	t.Parallel()
	type params struct {
		Scan string `bt:"scan,out"`
	}
	big := strings.Repeat("x", 1_200_000)
	scan := bough.Task("Scan", func(_ *robot, _ context.Context, p *params) error { p.Scan = big; return nil })
	send := bough.Go("Send", func(*robot, context.Context) error { return errors.New("refused: " + big + big) })
	s := newSite(t)
	s.serve(must(temporal.New(configOf(nil, bough.Sequence(scan.With("scan", "{a}"), scan.With("scan", "{b}"), send)))), worker.Options{})
	state := s.result(s.startHeavy("m", nil))
	expectEntry(t, state, "a", `"(1200002 bytes left out)"`)
	if state.Status != bough.Failure || !strings.Contains(state.Why, "refused: x") || len(state.Blackboard["b"]) != len(big)+2 {
		t.Errorf("%v because %.100q, with %d bytes in b", state.Status, state.Why, len(state.Blackboard["b"]))
	}
}
