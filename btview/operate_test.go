package btview_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btview"
)

func TestAnOperatorWritesReloadsAndCancels(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log []string
		action := func(id string, takes time.Duration) *bough.Node {
			return bough.Go(id, func(_ any, ctx context.Context) error {
				log = append(log, id)
				select {
				case <-time.After(takes):
				case <-ctx.Done():
					log = append(log, "brake")
				}
				return nil
			})
		}
		grasp, drive, release := action("Grasp", 0), action("Drive", time.Minute), action("Release", time.Hour)
		root := bough.Sequence(grasp, drive)
		load := func() (*bough.Program, error) {
			tree, err := bough.Compile[any](root)
			return tree.Program, err
		}
		tree, _ := bough.Compile[any](root)
		m, viewer := tree.New(nil), btview.New()
		speed, _ := bough.EntryOf[int](m.Blackboard(), "speed")
		runner := bough.NewRunner(m)
		runner.Period = bough.NoPeriod
		viewer.Watch("robot", m, btview.Operate(btview.ControlsOf(runner, load)))
		expect := func(name, body, answer, done string) {
			t.Helper()
			synctest.Wait()
			got := call(viewer, name, body).Body.String()
			synctest.Wait()
			if !strings.Contains(got, answer) || strings.Join(log, " ") != done {
				t.Fatalf("%s %s: %s after %v", name, body, got, log)
			}
		}
		expect("cancel", `{}`, "not being run", "")
		ended := make(chan error)
		go func() {
			_, err := runner.Run(t.Context())
			ended <- err
		}()

		expect("write", `{"entries":{"goal":"dock","speed":"fast"}}`, `entry "speed"`, "Grasp Drive")
		if _, written := m.Blackboard().Get("goal"); written {
			t.Error("a write that was refused was done in part")
		}
		expect("write", `{"entries":{"speed":3}}`, "{}", "Grasp Drive")

		root = bough.Sequence(grasp, release)
		expect("reload", `{}`, "Drive", "Grasp Drive")
		root = bough.Sequence(grasp, drive, release)
		expect("reload", `{}`, `{"dropped":[]}`, "Grasp Drive brake Drive")

		runner.Pause()
		time.Sleep(2 * time.Minute)
		expect("reload", `{}`, `{"dropped":[]}`, "Grasp Drive brake Drive") // Drive ended in the pause, and stays so
		runner.Resume()
		root = bough.Sequence(grasp, drive)
		expect("reload", `{"startOver":true}`, "from its beginning", "Grasp Drive brake Drive Release brake Grasp Drive")
		expect("cancel", `{"run":"robot"}`, "{}", "Grasp Drive brake Drive Release brake Grasp Drive brake")
		err := <-ended
		if last, _ := speed.Get(); !errors.Is(err, bough.ErrHalted) || last != 3 {
			t.Errorf("the run ended with %v, at speed %v", err, last)
		}
	})
}
