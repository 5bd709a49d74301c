package bough_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/workload"
)

func loadWorkload(tb testing.TB, name string) *bough.Tree[*workload.Agent] {
	tree, err := workload.Load(name)
	if err != nil {
		tb.Fatal(err)
	}
	return tree
}

// newWorkload returns an instance that has been ticked once, and for the script tree its entry "active".
func newWorkload(tb testing.TB, name string, agent *workload.Agent) (*bough.Instance, *bough.Entry[int]) {
	m := loadWorkload(tb, name).New(agent)
	var active *bough.Entry[int]
	if name == "script" {
		active = new(must(bough.EntryOf[int](m.Blackboard(), "active")))
		check(tb, active.Set(0))
		check(tb, m.Blackboard().Set("battery", 80))
	}
	must(m.Tick())
	agent.Sum = 0
	return m, active
}

func checkSum(b *testing.B, name string, agent *workload.Agent, cycles int) {
	if want := cycles * workload.Sums[name]; agent.Sum != want {
		b.Fatalf("the sum after %d cycles is %d, want %d", cycles, agent.Sum, want)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(cycles*workload.Cycle), "ns/op")
}

// cycles rounds b.N up to whole cycles, so that the sum can be checked.
func cycles(b *testing.B) int { return (b.N + workload.Cycle - 1) / workload.Cycle }

func BenchmarkTick(b *testing.B) {
	for _, name := range []string{"priority", "checklist", "resume", "script"} {
		b.Run(name, func(b *testing.B) {
			agent := new(workload.Agent)
			m, entry := newWorkload(b, name, agent)
			b.ReportAllocs()
			b.ResetTimer()
			for range cycles(b) {
				for _, active := range &workload.Schedule {
					agent.Active = active
					if entry != nil && entry.Set(active) != nil {
						b.Fatal("cannot write the entry")
					}
					if _, err := m.Tick(); err != nil {
						b.Fatal(err)
					}
				}
			}
			checkSum(b, name, agent, cycles(b))
		})
	}
}

// BenchmarkHandWritten makes the same leaf calls with no engine, and no halting.
func BenchmarkHandWritten(b *testing.B) {
	leaves := workload.NewLeaves()
	run := func(name string, tick func(*workload.Agent)) {
		b.Run(name, func(b *testing.B) {
			agent := new(workload.Agent)
			for range cycles(b) {
				for _, agent.Active = range &workload.Schedule {
					tick(agent)
				}
			}
			checkSum(b, name, agent, cycles(b))
		})
	}
	run("priority", func(agent *workload.Agent) {
		i := 0
		for i < workload.Branches && !leaves.Is[i](agent) {
			i++
		}
		leaves.Work[i](agent)
	})
	run("checklist", func(agent *workload.Agent) {
		for i := range workload.Branches {
			if !leaves.Is[i](agent) && (leaves.Is[i](agent) || leaves.Step[i](agent) != nil) {
				return
			}
		}
	})
}

// BenchmarkCrowd ticks a million agents; compare -cpu 1,2. B/agent counts the
// instance and its place in the crowd, and not the user's own agent.
func BenchmarkCrowd(b *testing.B) {
	const size = 1_000_000
	tree, agents := loadWorkload(b, "priority"), make([]workload.Agent, size)
	before := heapInUse()
	var crowd bough.Crowd
	for i := range agents {
		agents[i].Active = workload.Schedule[i%workload.Cycle]
		crowd.Add(tree.New(&agents[i]))
	}
	crowd.Tick()
	bytes := heapInUse() - before
	b.ReportAllocs()
	for b.Loop() {
		if errs := crowd.Tick(); errs != nil {
			b.Fatal(errs[0].Err)
		}
	}
	for i, agent := range agents {
		if want := (b.N + 1) * (agent.Active + 1); agent.Sum != want {
			b.Fatalf("agent %d has the sum %d, want %d", i, agent.Sum, want)
		}
	}
	b.ReportMetric(float64(bytes)/size, "B/agent")
}

func heapInUse() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// BenchmarkRandomTrees ticks eight random reactive trees of each size, with leaves in each style.
func BenchmarkRandomTrees(b *testing.B) {
	b.Run("guarded", func(b *testing.B) { tickRandomTrees(b, workload.GrowGuarded) })
	b.Run("mixed", func(b *testing.B) { tickRandomTrees(b, workload.Grow) })
}

func tickRandomTrees(b *testing.B, grow func(seed uint64, nodes int) *workload.Sketch) {
	const trees, ticks = 8, 512
	for _, size := range []int{40, 400, 4000} {
		for _, name := range []string{"funcs", "literals", "keys", "keys+explain"} {
			b.Run(fmt.Sprint(size, "/", name), func(b *testing.B) {
				style, explains := strings.CutSuffix(name, "+explain")
				var options []bough.Option
				if explains {
					options = append(options, bough.Explain())
				}
				var world, reference workload.World
				var instances []*bough.Instance
				for seed := range uint64(trees) {
					sketch := grow(seed, size)
					m := must(sketch.Start(workload.Style(style), &world, options...))
					instances = append(instances, m)
					for tick := range ticks {
						reference.Change(tick)
						sketch.Walk(&reference)
					}
				}
				b.ReportAllocs()
				for b.Loop() {
					for _, m := range instances {
						for tick := range ticks {
							world.Change(tick)
							if _, err := m.Tick(); err != nil {
								b.Fatal(err)
							}
						}
					}
				}
				equal(b, world.Sum, b.N*reference.Sum)
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*trees*ticks), "ns/op")
			})
		}
	}
}
