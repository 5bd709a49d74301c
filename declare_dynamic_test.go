package bough_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/bough/bough"
)

var movePorts = []bough.DynamicPort{
	{Name: "meters", Direction: bough.Input, Convert: func(value any) (any, error) { return strconv.Atoi(fmt.Sprint(value)) }},
	{Name: "gait", Direction: bough.Input, Optional: true},
	{Name: "left", Direction: bough.Output},
}

func runDynamic(root *bough.Node) (*bough.Instance, bough.Status, error) {
	tree, err := bough.Compile[any](root)
	if err != nil {
		return nil, 0, err
	}
	m := tree.New(nil)
	runner := bough.NewRunner(m)
	runner.Period = bough.NoPeriod
	status, err := runner.Run(context.Background())
	return m, status, err
}

func TestAGuardSeesTheProgressOfADynamicAction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		move := bough.Dynamic("Move", movePorts, func(ctx context.Context, call *bough.Call) error {
			bough.Publish(ctx, map[string]any{"left": call.Inputs["meters"].(int) - 1})
			<-ctx.Done()
			return nil
		})
		guarded := bough.ReactiveSequence(bough.ScriptCondition("left != 2"), move.With("meters", "3").With("left", "{left}"))
		_, status, err := runDynamic(bough.Sequence(bough.Script("left := 9"), guarded))
		if status != bough.Failure || err != nil {
			t.Errorf("got %v, %v", status, err)
		}
	})
}

func TestDynamicPorts(t *testing.T) {
	act := func(call *bough.Call) error {
		call.Outputs["left"] = fmt.Sprint(call.Inputs)
		return errors.New("stuck")
	}
	for _, move := range []*bough.Node{
		bough.DynamicDo("Move", movePorts, act),
		bough.Dynamic("Move", movePorts, func(_ context.Context, call *bough.Call) error { return act(call) }),
	} {
		m, status, err := runDynamic(move.With("meters", "3").With("gait", "{unset}").With("left", "{left}"))
		if left, _ := m.Blackboard().Get("left"); status != bough.Failure || err != nil || left != "map[meters:3]" {
			t.Errorf("got %v, %v and %v", status, err, left)
		}
		for want, root := range map[string]*bough.Node{
			`needs port "meters"`:         move.With("meters", ""),
			`did you mean "gait"`:         move.With("meters", "3").With("gaitt", "trot"),
			`port meters: strconv.Atoi`:   move.With("meters", "far"),
			`entry "far" is not set`:      move.With("meters", "{far}"),
			`entry "far": strconv.Atoi: `: bough.Sequence(bough.Script("far := 'x'"), move.With("meters", "{far}")),
		} {
			if _, _, err := runDynamic(root); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}

func TestADynamicActionFollowsItsInputs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ports := slices.Clone(movePorts)
		ports[0].Followed, ports[1].Followed = true, true
		calls, arrive := make(chan *bough.Call, 1), make(chan struct{})
		move := bough.Dynamic("Move", ports, func(_ context.Context, call *bough.Call) error {
			calls <- call
			<-arrive
			return nil
		})
		tree, err := bough.Compile[any](move.With("meters", "{far}").With("gait", "{gait}"))
		if err != nil {
			t.Fatal(err)
		}
		m := tree.New(nil)
		set := func(entry string, value any) {
			m.Blackboard().Set(entry, value)
			m.Tick()
		}
		set("far", 1)
		call := <-calls
		set("far", 1)
		set("far", nil)
		if allocations := testing.AllocsPerRun(1000, func() { m.Tick() }); len(call.Changes) > 0 || allocations > 0 {
			t.Errorf("with no change there are %d, and %v allocations", len(call.Changes), allocations)
		}
		set("far", "2")
		set("gait", "trot")
		set("far", "3")
		if got := fmt.Sprint(call.Inputs, <-call.Changes); got != "map[meters:1] map[gait:trot meters:3]" {
			t.Error(got)
		}

		close(arrive)
		synctest.Wait()
		saved, err := m.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		restored := tree.New(nil)
		if err := restored.Restore(saved); err != nil {
			t.Fatal(err)
		}
		if status, err := restored.Tick(); status != bough.Success {
			t.Errorf("its result was not saved: %v, %v", status, err)
		}
	})
}
