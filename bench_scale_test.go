package bough_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
)

// dice is an agent whose leaves answer from a fixed, long and patternless sequence.
type dice struct{ state uint32 }

func (d *dice) roll() uint32 {
	d.state = d.state*1664525 + 1013904223
	return d.state >> 24
}

type withPorts struct {
	In  bough.In[int]  `bt:"in"`
	Out bough.Out[int] `bt:"out"`
}

func (p withPorts) Tick(t bough.Tick, _ *dice) bough.Status {
	p.Out.Set(t, p.In.Get(t)%7+1)
	return bough.Success
}

var (
	usually = bough.If("Usually", func(d *dice) bool { return d.roll() > 8 })
	briefly = bough.Poll("Briefly", func(d *dice) bough.Status {
		if d.roll() < 4 {
			return bough.Running
		}
		return bough.Success
	}, nil)
	endless = bough.Poll("Endless", func(*dice) bough.Status { return bough.Running }, nil)
)

// sized makes a random tree of about the given size. With data it also has
// ports, scripts and subtrees; without, only nodes that have none.
func (g *grower) sized(size int, data bool) *bough.Node {
	if size <= 1 {
		if data && g.IntN(2) == 0 {
			return pick(g, bough.ScriptCondition("@x < 9 && @x > 0"), bough.Script("@y := @x * 2"),
				bough.Action("Ports", withPorts{}).With("in", "{@x}").With("out", "{@x}"))
		}
		return pick(g, usually, briefly)
	}
	if g.IntN(4) == 0 {
		child := g.sized(size-1, data)
		if data {
			return pick(g, bough.SubTree("Sub", child).With("a", "{b}"), bough.Timeout(time.Hour, child),
				bough.RetryUntilSuccessful(2, child), bough.ForceSuccess(child).SkipIf("@x > 9"), bough.Precondition("@x > 0", bough.Failure, child))
		}
		return bough.ForceSuccess(child)
	}
	children := make([]*bough.Node, min(2+g.IntN(5), size-1))
	for i := range children {
		children[i] = g.sized((size-1+i)/len(children), data)
	}
	if data && g.IntN(5) == 0 {
		return bough.ParallelAll(-1, children...)
	}
	return pick(g, bough.Sequence, bough.Sequence, bough.ReactiveSequence, bough.ReactiveSequence, bough.Fallback)(children...)
}

func randomTree(size int, data bool) *bough.Node {
	return (&grower{Rand: rand.New(rand.NewPCG(uint64(size), 7))}).sized(size, data)
}

func newDice(b *testing.B, root *bough.Node, options ...bough.Option) *bough.Instance {
	m := must(bough.Compile[*dice](root)).New(new(dice), options...)
	check(b, m.Blackboard().Set("x", 1))
	return m
}

// perNode times ticks, and divides by the nodes that they visit.
func perNode(b *testing.B, root *bough.Node) {
	const sample = 200
	visits := 0
	counted := newDice(b, root, bough.WithListener(func(trace *bough.Trace) {
		for _, e := range trace.Events {
			if e.Kind == bough.Start || e.Kind == bough.Resume || e.Kind == bough.Bypass {
				visits++
			}
		}
	}))
	for range sample {
		must(counted.Tick())
	}
	m := newDice(b, root)
	b.ReportAllocs()
	for b.Loop() {
		must(m.Tick())
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/(float64(visits)/sample), "ns/node")
}

func forSizes(b *testing.B, name string, bench func(b *testing.B, size int)) {
	for _, size := range []int{10, 1000, 100_000} {
		b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) { bench(b, size) })
	}
}

func BenchmarkPerNode(b *testing.B) {
	wide := func(child *bough.Node, size int) []*bough.Node { return slices.Repeat([]*bough.Node{child}, size) }
	for _, shape := range []struct {
		name string
		tree func(size int) *bough.Node
	}{
		{"plain", func(size int) *bough.Node { return randomTree(size, false) }},
		{"data", func(size int) *bough.Node { return randomTree(size, true) }},
		{"policies", func(size int) *bough.Node {
			return bough.Parallel(bough.SuccessAll, bough.FailureOne, wide(endless, size)...)
		}},
		{"counts", func(size int) *bough.Node { return bough.ParallelCount(-1, 1, wide(endless, size)...) }},
		{"choices", func(size int) *bough.Node {
			return bough.ParallelAll(1, wide(bough.KeepRunningUntilFailure(bough.WhileDoElse(usually, endless, endless)), size/5)...)
		}},
		{"custom", func(size int) *bough.Node {
			return bough.Sequence(wide(bough.ForceSuccess(bough.Decorator("EveryOther", EveryOther{}).Over(usually)), size/3)...)
		}},
	} {
		forSizes(b, shape.name, func(b *testing.B, size int) { perNode(b, shape.tree(size)) })
	}
}

// BenchmarkLargeIdleTree shows that a tick costs what it visits, whatever the tree's size.
func BenchmarkLargeIdleTree(b *testing.B) {
	forSizes(b, "nodes", func(b *testing.B, size int) {
		perNode(b, bough.ParallelCount(1, 1, append([]*bough.Node{usually}, slices.Repeat([]*bough.Node{briefly}, size)...)...))
	})
}

func BenchmarkCompile(b *testing.B) {
	forSizes(b, "data", func(b *testing.B, size int) {
		root := randomTree(size, true)
		b.ReportAllocs()
		for b.Loop() {
			must(bough.Compile[*dice](root))
		}
	})
}

func BenchmarkSnapshotAndRestore(b *testing.B) {
	forSizes(b, "data", func(b *testing.B, size int) {
		m := newDice(b, bough.ParallelAll(1, randomTree(size, true), endless))
		must(m.Tick())
		tree := &bough.Tree[*dice]{Program: m.Program()}
		b.ReportAllocs()
		for b.Loop() {
			check(b, tree.New(nil).Restore(must(m.Snapshot())))
		}
	})
}

// BenchmarkGoroutineAction times one action from its start to the tick that takes its result.
func BenchmarkGoroutineAction(b *testing.B) {
	m := newDice(b, bough.Repeat(b.N, bough.Go("Nothing", func(*dice, context.Context) error { return nil })))
	b.ReportAllocs()
	b.ResetTimer()
	equal(b, must(m.Run(b.Context())), bough.Success)
}

// BenchmarkWake times the way from a change posted to a sleeping runner to the cancelled context.
func BenchmarkWake(b *testing.B) {
	started, cancelled := make(chan struct{}), make(chan time.Time)
	drive := bough.Go("Drive", func(_ *dice, ctx context.Context) error {
		started <- struct{}{}
		<-ctx.Done()
		cancelled <- time.Now()
		return nil
	})
	runner := bough.NewRunner(newDice(b, bough.ReactiveFallback(bough.ScriptCondition("x == 1"), drive)))
	runner.Restart = true
	done := make(chan error)
	go func() { _, err := runner.Run(b.Context()); done <- err }()
	var delays []time.Duration
	for b.Loop() {
		runner.Set("x", 0)
		<-started
		time.Sleep(100 * time.Microsecond) // so that the runner is asleep
		posted := time.Now()
		runner.Set("x", 1)
		delays = append(delays, (<-cancelled).Sub(posted))
	}
	runner.Halt()
	equal(b, <-done, bough.ErrHalted)
	slices.Sort(delays)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(delays[len(delays)/2]), "median-ns")
	b.ReportMetric(float64(delays[len(delays)*99/100]), "p99-ns")
}

// BenchmarkWidePreemption times the one tick that halts a Parallel of goroutine actions and chooses another as wide.
func BenchmarkWidePreemption(b *testing.B) {
	wait := bough.Go("Wait", func(_ *dice, ctx context.Context) error { <-ctx.Done(); return nil })
	for _, branches := range []int{1000, 16_000} {
		b.Run(fmt.Sprint(branches), func(b *testing.B) {
			wide := bough.ParallelAll(1, slices.Repeat([]*bough.Node{wait}, branches)...)
			m := newDice(b, bough.ReactiveFallback(bough.ReactiveSequence(bough.ScriptCondition("x == 2"), wide), wide))
			for b.Loop() {
				b.StopTimer()
				check(b, m.Reset())
				check(b, m.Wait(b.Context()))
				check(b, m.Blackboard().Set("x", 1))
				must(m.Tick())
				check(b, m.Blackboard().Set("x", 2))
				b.StartTimer()
				must(m.Tick())
			}
			check(b, m.Halt())
		})
	}
}
