package btverify_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/nav2"
)

// checklist has over 2^pairs paths through a tick.
func checklist(pairs int) *bough.Node {
	var items []*bough.Node
	for i := range pairs {
		items = append(items, bough.Fallback(condition(fmt.Sprint("Is", i)), action(fmt.Sprint("Do", i))))
	}
	return bough.ReactiveSequence(items...)
}

// retries is a sequence of actions that are each tried three times.
func retries(actions int) *bough.Node {
	var steps []*bough.Node
	for i := range actions {
		steps = append(steps, bough.RetryUntilSuccessful(3, action(fmt.Sprint("Do", i))))
	}
	return bough.Sequence(steps...)
}

// courier has the shape of Nav2's largest trees: two planners at their own rates
// and a controller in a pipeline, each with a recovery, inside a round of recoveries.
func courier() *bough.Node {
	recovered := func(name string, work *bough.Node) *bough.Node {
		return nav2.RecoveryNode(1, work, bough.Sequence(action("Diagnose"+name), action("Reset"+name)))
	}
	route := bough.Fallback(
		bough.ReactiveSequence(bough.Inverter(action("NewOrder")), action("CheckRoute")),
		bough.Sequence(action("FindRoute"), action("SplitRoute"), action("AddDoor")))
	plan := bough.Sequence(action("DropPassed"), action("TakeNext"), action("Plan"))
	return nav2.RecoveryNode(6,
		nav2.PipelineSequence(action("PickPlanner"), action("PickController"),
			recovered("Route", nav2.RateController(0.5, route)),
			nav2.RateController(1, recovered("Plan", plan)),
			recovered("Follow", action("Follow"))),
		bough.ReactiveFallback(action("Cancelled"), nav2.RoundRobin(true, action("Honk"), action("Turn"), action("Wait"), action("BackUp"))))
}

func benchmark(b *testing.B, search func() (*btverify.Result, error), want btverify.Verdict) {
	for b.Loop() {
		result, err := search()
		if err != nil || result.Verdict != want {
			b.Fatal(result, err)
		}
		b.ReportMetric(float64(result.States), "states")
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys>>20), "process-MiB")
}

func BenchmarkVerify(b *testing.B) {
	for _, c := range []struct {
		name, never string
		tree        *bough.Node
	}{
		{"checklist-100", "!holds('Is0') && running('Do99') && !succeeded('Do0')", checklist(100)},
		{"checklist-1000", "!holds('Is0') && running('Do999') && !succeeded('Do0')", checklist(1000)},
		{"checklist-6667", "!holds('Is0') && running('Do6666') && !succeeded('Do0')", checklist(6667)},
		{"retries-500", "!eventually(finished())", retries(500)},
		{"courier", "running('Follow') && running('BackUp')", courier()},
	} {
		b.Run(c.name, func(b *testing.B) {
			benchmark(b, func() (*btverify.Result, error) {
				return btverify.Verify(b.Context(), c.tree, btverify.Options{}, btverify.Never(c.never))
			}, btverify.Proved)
		})
	}
}

func BenchmarkDiff(b *testing.B) {
	for _, pairs := range []int{1000, 6667} {
		flat := checklist(pairs)
		edited := func(edit func(*bough.Node) *bough.Node) *bough.Node {
			items := slices.Clone(flat.Children)
			items[pairs*9/10] = edit(items[pairs*9/10])
			return flat.Over(items...)
		}
		for _, c := range []struct {
			name string
			tree *bough.Node
			want btverify.Verdict
		}{
			{"nested", bough.ReactiveSequence(flat.Children[0], bough.ReactiveSequence(flat.Children[1:]...)), btverify.Proved},
			{"reworded", edited(func(n *bough.Node) *bough.Node { return bough.Inverter(bough.Inverter(n)) }), btverify.Proved},
			{"changed", edited(func(n *bough.Node) *bough.Node { return bough.ReactiveFallback(n.Children...) }), btverify.Refuted},
		} {
			b.Run(fmt.Sprint(c.name, "-", pairs), func(b *testing.B) {
				benchmark(b, func() (*btverify.Result, error) {
					return btverify.Diff(b.Context(), flat, c.tree, btverify.Options{MaxTime: time.Hour})
				}, c.want)
			})
		}
	}
}
