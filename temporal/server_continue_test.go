package temporal_test

import (
	"context"
	"fmt"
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

func TestServerActionThatFinishesAsItIsStoppedDoesNotRunAgain(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	pay := bough.Go("Pay", func(r *robot, ctx context.Context) error {
		r.note("paying")
		<-ctx.Done()
		r.note("paid")
		return nil
	})
	config := configOf(r, bough.Sequence(pay, until("done", bough.Sleep(time.Hour)), step("Thank")))
	config.History = 200
	s.serve(must(temporal.New(config)), worker.Options{})
	run := s.start("m", entries{"done": false})
	firstRun := run.GetRunID()
	r.await(t, "paying")
	for r.count("paid") == 0 {
		s.signal(run, entries{})
	}
	s.signal(run, entries{"done": true})
	expectStatus(t, s.result(run), bough.Success)
	r.expect(t, "paying", "paid", "Thank")
	if len(s.histories(run.GetID(), firstRun)) < 2 {
		t.Error("the mission never continued as new")
	}
}
