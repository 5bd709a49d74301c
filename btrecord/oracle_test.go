package btrecord_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
)

// world plays random trees, and notes by plain means what a recording of them should hold.
type world struct {
	t      testing.TB
	random *rand.Rand
	now    time.Time
	mood   uint64 // decides the leaves' results; it changes seldom, so that ticks repeat
	m      *bough.Instance
	trees  [2]*bough.Program

	program *bough.Program
	nodes   []btrecord.NodeState
	frames  []wantFrame
}

type wantFrame struct {
	time    time.Time
	story   string
	nodes   []btrecord.NodeState
	values  map[string]any
	program *bough.Program
	events  []bough.Event
	atFault string // the path of the node that the error ended
}

func compile(t testing.TB, root *bough.Node) *bough.Tree[any] {
	t.Helper()
	tree, err := bough.Compile[any](root)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func newWorld(t testing.TB, seed uint64, listeners ...bough.Listener) *world {
	w := &world{t: t, random: rand.New(rand.NewPCG(seed, 0))}
	first := compile(t, w.tree(4))
	w.trees = [2]*bough.Program{first.Program, compile(t, w.tree(2)).Program}
	w.m = first.New(nil, bough.WithClock(func() time.Time { return w.now }), bough.WithListener(w.note))
	for _, listener := range listeners {
		w.m.Listen(listener)
	}
	return w
}

func (w *world) leaf() *bough.Node {
	own := w.random.Uint64()
	draw := func(n int) int { return rand.New(rand.NewPCG(own, w.mood)).IntN(n) }
	return []*bough.Node{
		bough.If("If", func(any) bool { return draw(2) == 0 }),
		bough.Do("Do", func(any) error { return []error{nil, errors.New("jammed")}[draw(2)] }),
		bough.Poll("Poll", func(any) bough.Status { return bough.Status(min(draw(30), 1) * min(1+draw(5), 3)) }, nil),
		bough.Sleep(time.Second),
		bough.Script("@last := 'script'").SkipIf("@flag"),
	}[w.random.IntN(5)]
}

func (w *world) tree(depth int) *bough.Node {
	if depth == 0 {
		return w.leaf()
	}
	a, b := w.tree(depth-1), w.tree(w.random.IntN(depth))
	return []*bough.Node{
		bough.Sequence(a, b), bough.Fallback(a, b).Named("named"), bough.ReactiveSequence(a, b),
		bough.ReactiveFallback(bough.Sequence(bough.Inverter(w.leaf()), a), b).RecheckGuards(),
		bough.Parallel(bough.SuccessOne, bough.FailureOne, a, b), bough.ParallelCount(2, 1, a, b),
		bough.Timeout(500*time.Millisecond, a), bough.SubTree("Sub", a).With("x", "{y}"),
		bough.TryCatch(a, b).With("catch_on_halt", true),
	}[w.random.IntN(9)]
}

func (w *world) play(ticks int) {
	values := []any{nil, int64(-7), uint64(1 << 63), 0.0, 2.5, float32(0.1), true, "", "도크", time.Minute}
	for range ticks {
		switch n := w.random.IntN(200); {
		case n == 0:
			w.m.Swap(w.trees[w.random.IntN(2)])
		case n < 4:
			w.m.Halt()
		case n < 50:
			w.mood++
		case n < 100:
			w.m.Blackboard().Set(fmt.Sprint("key", n%3), values[w.random.IntN(len(values))])
		}
		w.m.Blackboard().Set("flag", w.mood%3 == 0)
		w.m.Tick()
		w.now = w.now.Add(130 * time.Millisecond)
	}
}

// story tells all that a trace says.
func story(t *bough.Trace) string {
	var text bytes.Buffer
	fmt.Fprintln(&text, t.Tick, t.Between, t.Status, t.Err)
	for i, e := range t.Events {
		n := t.Node(e).Node
		fmt.Fprintln(&text, e, t.Node(e).Path(), n.ID, n.Kind, n.Pos, n.Def.Shape.Concurrent, t.Why(i))
		for _, attr := range n.Attrs {
			fmt.Fprintln(&text, " ", attr.Name, attr.Value)
		}
	}
	return text.String()
}

func (w *world) note(t *bough.Trace) {
	index := int64(len(w.frames))
	if t.Program != w.program {
		w.program, w.nodes = t.Program, slices.Repeat([]btrecord.NodeState{{Started: index}}, len(t.Program.Nodes()))
	}
	for _, e := range t.Events {
		if n := &w.nodes[e.Node]; e.Kind == bough.Start {
			n.Started = index
		} else if e.Kind != bough.Resume {
			n.End, n.Status, n.Ended = e.Kind, e.Status, index
		}
	}
	for i, n := range t.Program.Nodes() {
		w.nodes[i].Running = w.m.IsRunning(n)
	}
	values := maps.Collect(w.m.Blackboard().All())
	w.frames = append(w.frames, wantFrame{w.now, story(t), slices.Clone(w.nodes), values, t.Program, slices.Clone(t.Events), pathAtFault(t)})
}

func pathAtFault(t *bough.Trace) string {
	fault, _ := errors.AsType[*bough.Error](t.Err)
	for _, e := range t.Events {
		if fault != nil && (e.Kind == bough.Halt || e.Kind == bough.Abort) && t.Node(e).Path() == fault.Path {
			return fault.Path
		}
	}
	return ""
}

// check compares every frame that r has with what happened, and returns how many it has.
func (w *world) check(r *btrecord.Recording) (count int64) {
	w.t.Helper()
	for i := r.Range().From; i < r.Range().To; i++ {
		got := r.Frame(i)
		i, count = got.Index, count+1
		want := w.frames[i]
		if told := story(got.Trace); told != want.story || !got.Time.Equal(want.time) {
			w.t.Fatalf("frame %d at %v:\n%s\nwant at %v:\n%s", i, got.Time, told, want.time, want.story)
		}
		if (got.AtFault == nil) != (want.atFault == "") || got.AtFault != nil && got.AtFault.Path() != want.atFault {
			w.t.Fatalf("frame %d has %v at fault, want %q:\n%s", i, got.AtFault, want.atFault, want.story)
		}
		if !slices.Equal(got.Nodes, want.nodes) {
			w.t.Fatalf("frame %d has the nodes\n%v, want\n%v", i, got.Nodes, want.nodes)
		}
		if entries := w.entriesAt(i); !slices.Equal(got.Blackboard, entries) {
			w.t.Fatalf("frame %d has the blackboard\n%v, want\n%v", i, got.Blackboard, entries)
		}
	}
	return count
}

func (w *world) entriesAt(index int64) (entries []btrecord.Entry) {
	var before map[string]any
	if index > 0 {
		before = w.frames[index-1].values
	}
	for _, name := range []string{"flag", "key0", "key1", "key2", "last"} {
		switch value := w.frames[index].values[name]; {
		case value != before[name]:
			entries = append(entries, btrecord.Entry{Name: name, Value: value, Changed: true, Before: before[name]})
		case value != nil:
			entries = append(entries, btrecord.Entry{Name: name, Value: value})
		}
	}
	return entries
}

func TestRecordingTellsWhatHappened(t *testing.T) {
	for seed := range uint64(20) {
		var streamed, dumped bytes.Buffer
		recorder, writer := btrecord.NewRecorder(300), btrecord.NewWriter(&streamed)
		w := newWorld(t, seed, recorder.Record, writer.Record)
		w.play(400)
		early := recorder.Recording()
		w.play(400)
		if _, err := recorder.WriteTo(&dumped); errors.Join(err, writer.Close()) != nil {
			t.Fatal(err)
		}
		all := int64(len(w.frames))
		for _, r := range []*btrecord.Recording{early, read(t, dumped.Bytes())} {
			if count := w.check(r); count != 300 || r.Dropped() != r.Range().To-300 || r.Truncated() {
				t.Fatalf("seed %d: %d frames in %v, %d dropped", seed, count, r.Range(), r.Dropped())
			}
		}
		if r := read(t, streamed.Bytes()); w.check(r) != all || r.Dropped() != 0 || recorder.End() != all {
			t.Fatalf("seed %d: the file has %v of %d frames", seed, r.Range(), all)
		}
	}
}

// tally is, for one action, how often it ended each way, and the frames in which it ran.
type tally struct {
	ends [5]int32
	ran  map[int64]bool
}

type action struct {
	program *bough.Program
	node    int
}

func (w *world) tallies(within btrecord.Range) map[action]*tally {
	all := map[action]*tally{}
	of := func(f wantFrame, node int, index int64) *tally {
		n, key := f.program.Nodes()[node], action{f.program, node}
		if len(n.Children) > 0 || n.Node.IsCondition() {
			return new(tally)
		}
		if all[key] == nil {
			all[key] = &tally{ran: map[int64]bool{}}
		}
		all[key].ran[index] = true
		return all[key]
	}
	for i := within.From; i < within.To; i++ {
		f := w.frames[i]
		for node, state := range f.nodes {
			if state.Running {
				of(f, node, i)
			}
		}
		for _, e := range f.events {
			if e.Kind == bough.Halt && f.program.Nodes()[e.Node].Path() == f.atFault {
				e.Kind = bough.Abort
			}
			switch e.Kind {
			case bough.Finish:
				of(f, int(e.Node), i).ends[min(e.Status-1, 2)]++
			case bough.Halt:
				of(f, int(e.Node), i).ends[3]++
			case bough.Abort:
				of(f, int(e.Node), i).ends[4]++
			}
		}
	}
	return all
}

func tallyOf(spans []btrecord.Span) *tally {
	got := &tally{ran: map[int64]bool{}}
	for _, s := range spans {
		for i, count := range [...]int32{s.Succeeded, s.Failed, s.Skipped, s.Halted, s.Aborted} {
			got.ends[i] += count
		}
		for i := s.From; i < s.To; i++ {
			got.ran[i] = true
		}
	}
	return got
}

func TestTimeline(t *testing.T) {
	for seed := range uint64(20) {
		recorder := btrecord.NewRecorder(10_000)
		w := newWorld(t, seed, recorder.Record)
		w.play(1500)
		within := btrecord.Range{From: w.random.Int64N(300), To: 1200 + w.random.Int64N(300)}
		want := w.tallies(within)
		for _, columns := range []int{1500, 100, 4} {
			lanes := recorder.Recording().Timeline(within, columns)
			if len(lanes) != len(want) {
				t.Fatalf("seed %d, %d columns: %d lanes, want %d", seed, columns, len(lanes), len(want))
			}
			for _, lane := range lanes {
				got, want := tallyOf(lane.Spans), want[action{lane.Program, lane.Node.Index}]
				covered := maps.Clone(got.ran)
				maps.Copy(covered, want.ran)
				if got.ends != want.ends || len(covered) != len(got.ran) || columns == 1500 && !reflect.DeepEqual(got, want) {
					t.Fatalf("seed %d, %d columns, %s: got %v, want %v", seed, columns, lane.Node.Path(), got, want)
				}
				if len(lane.Spans) > 2*columns+4 {
					t.Fatalf("seed %d: %d spans in %d columns", seed, len(lane.Spans), columns)
				}
			}
		}
	}
}
