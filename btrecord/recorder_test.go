package btrecord_test

import (
	"bytes"
	"errors"
	"io"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/workload"
)

func TestRecordingAllocatesNothing(t *testing.T) {
	for _, name := range []string{"priority", "checklist"} {
		allocs := workload.Allocations(func() (measured func()) {
			tick, n := ticker(t, name, true, bough.WithListener(btrecord.NewRecorder(1000).Record)), 0
			return func() {
				for range 20_000 {
					tick(n)
					n++
				}
			}
		})
		if allocs != 0 {
			t.Errorf("%s: %v allocations in 20,000 ticks", name, allocs)
		}
	}
}

func TestReadWhileTicking(t *testing.T) {
	recorder := btrecord.NewRecorder(100)
	w := newWorld(t, 1, recorder.Record)
	var seen []*btrecord.Recording
	var reader sync.WaitGroup
	reader.Go(func() {
		for end := int64(0); end < 2000; {
			r := recorder.Recording()
			r.Timeline(r.Range(), 1)
			if r.Range().To >= min(end+200, 2000) {
				seen, end = append(seen, r), r.Range().To
			}
		}
	})
	w.play(2000)
	reader.Wait()
	for _, r := range seen {
		if count := w.check(r); count != 100 {
			t.Errorf("%d frames in %v", count, r.Range())
		}
	}
}

func TestEmptyRecording(t *testing.T) {
	var file bytes.Buffer
	btrecord.NewRecorder(0).WriteTo(&file)
	r := read(t, file.Bytes())
	if r.Frame(0) != nil || r.Timeline(btrecord.Range{To: 10}, 10) != nil || r.IndexOfTick(1) != 0 || r.Dropped() != 0 {
		t.Error("an empty recording has something in it")
	}
}

func TestAttachingWhileRunning(t *testing.T) {
	recorder, m := btrecord.NewRecorder(10), patrol().New(new(robot), bough.Explain())
	m.Tick()
	m.Listen(recorder.Record)
	m.Tick()
	m.Halt()
	m.Tick()
	r := recorder.Recording()
	if first := r.Frame(-5); first.Trace.Tick != 2 || !first.Nodes[4].Running || r.IndexOfTick(3) != 2 || r.Frame(99).Index != 2 {
		t.Errorf("the first frame is %+v, and tick 3 is at %d", first, r.IndexOfTick(3))
	}
	want := []btrecord.Span{{Range: btrecord.Range{From: 0, To: 2}, Halted: 1}, {Range: btrecord.Range{From: 2, To: 3}, Running: 1}}
	if got := r.Timeline(r.Range(), 10)[0].Spans; len(got) != 2 || got[0] != want[0] || got[1] != want[1] {
		t.Errorf("Drive has the spans %v", got)
	}
}

type (
	mode  int
	label string
	pose  struct {
		X, Y   float64
		Token  string `json:"-"`
		secret string
	}
	guarded struct {
		sync.Mutex
		Seen map[string]int
	}
	faulty struct{}
)

func (m mode) String() string { return [...]string{"idle", "busy"}[m] }
func (faulty) String() string { panic("oops") }

func TestValuesAreKeptAsTheyWereWritten(t *testing.T) {
	path, loop := []int{1, 2}, map[string]any{}
	loop["again"] = loop
	for _, c := range []struct {
		value any
		want  string
	}{
		{int8(-3), "-3"},
		{label("dock"), "dock"},
		{mode(1), "busy"},
		{path, "[1, 2]"},
		{&pose{1, 0.5, "hidden", "hidden"}, "{X: 1, Y: 0.5}"},
		{(*pose)(nil), "nil"},
		{map[string]any{"b": []string{"x"}, "a": nil}, `{"a": nil, "b": ["x"]}`},
		{make([]bool, 1_000_000), "[" + strings.Repeat("false, ", 32) + "… 999968 more]"},
		{loop, strings.Repeat(`{"again": `, 9) + "…" + strings.Repeat("}", 9)},
		{&guarded{}, "btrecord_test.guarded{}"},
		{netip.IPv6Loopback(), "::1"},
		{io.EOF, "EOF"},
		{faulty{}, "(btrecord_test.faulty panicked)"},
		{func() {}, "func()"},
		{strings.Repeat("가", 5000), strings.Repeat("가", 4096/utf8.RuneLen('가')) + "…"},
	} {
		recorder := btrecord.NewRecorder(1)
		m := patrol().New(new(robot), bough.WithBlackboard(bough.NewBlackboard()), bough.WithListener(recorder.Record))
		path[0] = 1
		m.Blackboard().Set("key", c.value)
		m.Tick()
		path[0] = 99
		if got := recorder.Recording().Frame(0).Blackboard[0].Text(); got != c.want {
			t.Errorf("a %T reads %q, want %q", c.value, got, c.want)
		}
	}
}

func TestEnumsAndReasonsAllocateNothing(t *testing.T) {
	jammed := errors.New("jammed")
	allocs := workload.Allocations(func() (measured func()) {
		m := compile(t, bough.Do("Lift", func(any) error { return jammed })).New(nil, bough.WithListener(btrecord.NewRecorder(10).Record))
		entry, _ := bough.EntryOf[mode](m.Blackboard(), "mode")
		return func() {
			for n := range 2000 {
				entry.Set(mode(n % 2))
				m.Tick()
			}
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
