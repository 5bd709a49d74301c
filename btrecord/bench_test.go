package btrecord_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/workload"
)

// ticker returns a function that makes tick n of a workload. With busy, it
// first changes a number, a bool and a string on the blackboard.
func ticker(t testing.TB, name string, busy bool, options ...bough.Option) func(n int) {
	tree, err := workload.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	agent := new(workload.Agent)
	m := tree.New(agent, options...)
	if !busy {
		return func(n int) {
			agent.Active = workload.Schedule[n%workload.Cycle]
			m.Tick()
		}
	}
	battery, _ := bough.EntryOf[float64](m.Blackboard(), "battery")
	docked, _ := bough.EntryOf[bool](m.Blackboard(), "docked")
	mode, _ := bough.EntryOf[string](m.Blackboard(), "mode")
	return func(n int) {
		battery.Set(float64(n) / 3)
		docked.Set(n%2 == 0)
		mode.Set([...]string{"patrol", "charge", "idle"}[n%3])
		agent.Active = workload.Schedule[n%workload.Cycle]
		m.Tick()
	}
}

// BenchmarkRecordedTick sets a recorded tick beside a plain one, one that is only heard, and
// one whose listener only reads the clock, which is the least that a recorder must do.
func BenchmarkRecordedTick(b *testing.B) {
	for _, name := range []string{"priority", "checklist"} {
		run := func(variant string, busy bool, options ...bough.Option) {
			b.Run(name+"/"+variant, func(b *testing.B) {
				tick := ticker(b, name, busy, options...)
				b.ReportAllocs()
				for n := 0; b.Loop(); n++ {
					tick(n)
				}
			})
		}
		run("plain", false)
		run("heard", false, bough.WithListener(func(*bough.Trace) {}))
		run("timed", false, bough.WithListener(func(t *bough.Trace) { t.Time() }))
		run("recorded", false, bough.WithListener(btrecord.NewRecorder(1000).Record))
		run("blackboard/plain", true)
		run("blackboard/recorded", true, bough.WithListener(btrecord.NewRecorder(1000).Record))
		writer := btrecord.NewWriter(io.Discard)
		run("written", false, bough.WithListener(writer.Record))
		writer.Close()
	}
}

// leg is an action that reads a port and writes one on every tick.
type leg struct {
	Goal     bough.In[int]  `bt:"goal"`
	Progress bough.Out[int] `bt:"progress"`
}

func (l *leg) Tick(t bough.Tick, a *workload.Agent) bough.Status {
	a.Sum += l.Goal.Get(t)
	l.Progress.Set(t, a.Sum)
	return bough.Running
}

// subtreeTicker is like the ticker of priority. Each of its branches calls a subtree,
// which has two entries of its own.
func subtreeTicker(t testing.TB, branches int, options ...bough.Option) func(n int) {
	drive := bough.Action[*workload.Agent]("Drive", &leg{}).With("goal", "{goal}").With("progress", "{progress}")
	var children []*bough.Node
	for i := range branches {
		isActive := bough.If("Is", func(a *workload.Agent) bool { return a.Active == i })
		children = append(children, bough.ReactiveSequence(isActive, bough.SubTree("Leg", drive).With("goal", i+1)))
	}
	tree, err := bough.Compile[*workload.Agent](bough.ReactiveFallback(children...))
	if err != nil {
		t.Fatal(err)
	}
	agent := new(workload.Agent)
	m := tree.New(agent, options...)
	return func(n int) {
		agent.Active = workload.Schedule[n%workload.Cycle]
		m.Tick()
	}
}

// BenchmarkRecordedSubtrees ticks the same 17 branches, whether the tree has 17 or 1,000.
func BenchmarkRecordedSubtrees(b *testing.B) {
	for _, branches := range []int{17, 1000} {
		run := func(variant string, options ...bough.Option) {
			b.Run(fmt.Sprint(branches, "/", variant), func(b *testing.B) {
				tick := subtreeTicker(b, branches, options...)
				b.ReportAllocs()
				for n := 0; b.Loop(); n++ {
					tick(n)
				}
			})
		}
		run("plain")
		run("heard", bough.WithListener(func(*bough.Trace) {}))
		run("recorded", bough.WithListener(btrecord.NewRecorder(1000).Record))
	}
}

// BenchmarkMillionTicks reads a recording of checklist with a blackboard that changes on every tick.
func BenchmarkMillionTicks(b *testing.B) {
	const ticks = 1_000_000
	var file bytes.Buffer
	writer := btrecord.NewWriter(&file, btrecord.Lossless())
	tick := ticker(b, "checklist", true, bough.WithListener(writer.Record))
	for n := range ticks {
		tick(n)
	}
	writer.Close()
	r := read(b, file.Bytes())
	random := rand.New(rand.NewPCG(1, 2))
	run := func(name string, work func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
			b.ReportMetric(float64(file.Len())/ticks, "file-B/tick")
		})
	}
	run("open", func() { read(b, file.Bytes()) })
	run("open and first timeline", func() { read(b, file.Bytes()).Timeline(r.Range(), 1000) })
	run("frame", func() { r.Frame(random.Int64N(ticks)) })
	run("whole timeline", func() { r.Timeline(r.Range(), 1000) })
	run("timeline of 60000", func() { r.Timeline(btrecord.Range{From: 1000, To: 61_000}, 1000) })
}

func read(t testing.TB, data []byte) *btrecord.Recording {
	t.Helper()
	r, err := btrecord.Read(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return r
}
