package temporal_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
)

// Missions under way must outlive an upgrade, so a history in testdata is never replaced.
var record = flag.String("record", "", "save the patrol's histories as testdata/`NAME`-*.json")

// patrolFleet has a timer, a random choice, an output, a failure, cleanup and a preemption.
func patrolFleet(r *robot, change func(root *bough.Node) *bough.Node) *temporal.Fleet {
	type sighting struct {
		At point `bt:"at,out"`
	}
	look := bough.Task("Look", func(_ *robot, _ context.Context, s *sighting) error {
		s.At = point{"gate", 1.5}
		return errors.New("too dark")
	})
	config := configOf(r, change(onEmergency(step("Stop"), bough.Sequence(
		bough.Repeat(6, bough.RandomFallback(step("Left"), step("Right"))),
		bough.Fallback(look.With("at", "{seen}"), bough.Sleep(10*time.Millisecond)),
		bough.TryCatch(drive(0), step("Park")).With("catch_on_halt", true),
	))))
	config.History = 240
	return must(temporal.New(config))
}

func unchanged(root *bough.Node) *bough.Node { return root }

func TestRecordedHistoriesReplay(t *testing.T) {
	files := must(filepath.Glob("testdata/*.json"))
	if len(files) == 0 {
		t.Fatal("there are no histories")
	}
	for _, name := range files {
		t.Run(name, func(t *testing.T) {
			h := readHistory(name)
			replay(t, patrolFleet(nil, unchanged), h)
			replay(t, patrolFleet(nil, func(root *bough.Node) *bough.Node { return bough.Sequence(step("New"), root) }), h)
		})
	}
}

func readHistory(name string) *history.History {
	return must(client.HistoryFromJSON(bytes.NewReader(must(os.ReadFile(name))), client.HistoryJSONOptions{}))
}

func TestServerPatrolReplays(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	s.serve(patrolFleet(r, unchanged), worker.Options{})
	run := s.start("patrol", calm)
	firstRun := run.GetRunID()
	r.await(t, "driving")
	s.signal(run, entries{"emergency": "perhaps"})
	check(t, temporal.Set(s.ctx, s, run.GetID(), emergency))
	expectEntry(t, s.result(run), "seen", `{"name":"gate","x":1.5}`)
	histories := s.histories(run.GetID(), firstRun)
	replay(t, patrolFleet(nil, unchanged), histories...)
	if *record != "" {
		save(t, histories)
	}
}

func save(t *testing.T, histories []*history.History) {
	host := must(os.Hostname())
	for i, h := range histories {
		data := must(temporalproto.CustomJSONMarshalOptions{}.Marshal(h))
		data = bytes.ReplaceAll(data, []byte(`"`+host+":"), []byte(`"worker:`)) // a sticky queue's name begins with it
		check(t, os.WriteFile(fmt.Sprintf("testdata/%s-%d.json", *record, i+1), append(data, '\n'), 0o644))
	}
}
