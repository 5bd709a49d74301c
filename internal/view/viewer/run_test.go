package viewer

import (
	"bytes"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/analysis/identity"
	"github.com/bough/bough/internal/workload"
)

const stopPlace, drivePlace = 3, 4

func patrol(alarm func() bool) *bough.Tree[any] {
	busy := func(any) bough.Status { return bough.Running }
	tree, err := bough.Compile[any](bough.ReactiveFallback(
		bough.ReactiveSequence(bough.If("Alarm", func(any) bool { return alarm() }), bough.Poll("Stop", busy, nil)),
		bough.Poll("Drive", busy, nil),
	))
	if err != nil {
		panic(err)
	}
	return tree
}

// play ticks once a second for each letter: "." is calm, "!" is an alarm, and "x" is calm with a halt after it.
func play(script string, record bough.Listener) *bough.Instance {
	var letter rune
	now := time.Unix(0, 0)
	m := patrol(func() bool { return letter == '!' }).New(nil, bough.WithListener(record), bough.WithClock(func() time.Time { return now }))
	for _, letter = range script {
		now = now.Add(time.Second)
		m.Tick()
		if letter == 'x' {
			m.Halt()
		}
	}
	return m
}

func recorded(script string, keep int) Run {
	recorder := btrecord.NewRecorder(keep)
	play(script, recorder.Record)
	return Run{Name: "run", Recording: recorder.Recording()}
}

// cellsOf returns the lanes of a window with a column for each tick, as label=cells.
func cellsOf(run Run, shown, from, count int64) (lanes []string) {
	for _, lane := range run.timeline(Request{Tick: shown, From: from, Count: count, Columns: maxColumns}).Lanes {
		lanes = append(lanes, lane.Label+"="+lane.Cells)
	}
	return lanes
}

func (r Run) keyAt(tick int64, place int) identity.Key { return r.Keys.Of(r.treeAt(tick))[place] }

// said returns the reasons of a node, each with its tick and how long its run took.
func said(run Run, tick int64, place int) (lines []string) {
	for _, r := range run.inspect(tick, run.keyAt(tick, place)).Reasons {
		line := fmt.Sprint(r.Tick, ": ", r.Text)
		if r.Took != nil {
			line += fmt.Sprintf(" (%v ms)", *r.Took)
		}
		lines = append(lines, line)
	}
	return lines
}

func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLanes(t *testing.T) {
	same(t, cellsOf(recorded("..!!.x.x.", 100), 1, 2, 50), "Stop= rrh    ", "Drive=rh rhrhr")
}

// script plays a leaf's results, one a call, with a tick at each of the given milliseconds.
func script(t *testing.T, results string, times ...int64) Run {
	var now time.Time
	statuses := map[byte]bough.Status{'r': bough.Running, 's': bough.Success, 'f': bough.Failure}
	m, recorder := watched(t, bough.RetryUntilSuccessful(2, bough.Poll("Drive", func(any) bough.Status {
		result := results[0]
		results = results[1:]
		return statuses[result]
	}, nil)), bough.WithClock(func() time.Time { return now }))
	for _, at := range times {
		now = time.UnixMilli(at)
		m.Tick()
	}
	return Run{Recording: recorder.Recording()}
}

func TestAFailureShowsThoughItsRetryFollowsInTheSameTick(t *testing.T) {
	run := script(t, "r"+"fs"+"r"+"fr"+"s", 0, 10, 20, 50, 90)
	same(t, cellsOf(run, 1, 1, 5), "Drive=rfrFs")
	same(t, run.frame(2).Marks[1].Also, "failure")
	same(t, said(run, 4, 1), "4: Drive failed (30 ms)", "4: Drive started because Drive failed (0 ms)")
}

func TestColumnsByTime(t *testing.T) {
	got := script(t, "srrsrs", 1000, 1010, 1020, 1500, 1800, 2000).timeline(Request{From: 1, Count: 6, Columns: 11, ByTime: true})
	if cells := got.Lanes[0].Cells; cells != "Srrrrs  rrs" || fmt.Sprint(got.Ticks, got.Times) != "[3 3 3 3 3 4 4 4 5 5 6] [1000 2000]" {
		t.Errorf("got %q, %v, %v", cells, got.Ticks, got.Times)
	}
}

func TestOneHaltStandsOutInALongRun(t *testing.T) {
	for _, at := range []int{1, 4097, 20_000, 39_999} {
		run := recorded(strings.Repeat(".", at)+"!"+strings.Repeat(".", 39_999-at), 40_000)
		got := run.timeline(Request{From: 1, Count: 40_000, Columns: 300})
		column := strings.IndexAny(got.Lanes[1].Cells, "hH")
		if want := slices.IndexFunc(got.Ticks, func(last int64) bool { return last > int64(at) }); column != want {
			t.Errorf("the halt in tick %d is in column %d, not %d", at+1, column, want)
		}
		drive := run.keyAt(1, drivePlace)
		if back := run.seek(Request{Tick: 40_001, Node: drive, Want: "halt", Back: true}); back != int64(at+1) {
			t.Errorf("the halt in tick %d is found at %d", at+1, back)
		}
	}
}

// What the timeline and the seek buttons say must be what the tree shows on each tick.
func TestLanesAndSeekingAgreeWithFrames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		script := rapid.StringOfN(rapid.RuneFrom([]rune("...!!x")), 1, 40, -1).Draw(t, "script")
		run := recorded(script, 100)
		halts := []int64{}
		for _, lane := range run.timeline(Request{From: 1, Count: 100, Columns: 100}).Lanes {
			for i, cell := range lane.Cells {
				shown := ""
				for _, m := range run.frame(int64(i + 1)).Marks {
					if run.keyAt(1, m.Place) == lane.Key {
						shown = m.Status
					}
				}
				if want := map[rune]string{'r': "running", 'h': "halted"}[cell]; shown != want {
					t.Fatalf("tick %d: %s is %q in the tree and %q in its lane", i+1, lane.Label, shown, cell)
				}
				if cell == 'h' {
					halts = append(halts, int64(i+1))
				}
			}
		}
		slices.Sort(halts)
		from := rapid.Int64Range(1, int64(len(script))).Draw(t, "from")
		next, previous := int64(-1), int64(-1)
		for _, tick := range halts {
			if tick < from {
				previous = tick
			} else if tick > from && next < 0 {
				next = tick
			}
		}
		if run.seek(Request{Tick: from, Want: "halt"}) != next || run.seek(Request{Tick: from, Want: "halt", Back: true}) != previous {
			t.Fatalf("from %d, want the halts at %d and %d", from, previous, next)
		}
	})
}

func TestSeekingANode(t *testing.T) {
	run := recorded("...!!!....", 100)
	for _, c := range []struct {
		from int64
		back bool
		want int64
	}{{1, false, 4}, {4, false, 7}, {7, false, -1}, {10, true, 7}, {7, true, 4}, {4, true, -1}} {
		if got := run.seek(Request{Tick: c.from, Node: run.keyAt(1, stopPlace), Want: "change", Back: c.back}); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestWhyLooksBack(t *testing.T) {
	same(t, said(recorded(".!!"+strings.Repeat(".", 5000), 10_000), 5000, drivePlace),
		"2: Drive was halted because Alarm succeeded (1000 ms)", "4: Drive started because Alarm failed (4.996e+06 ms)")
	run := recorded(".!!......", 3)
	same(t, said(run, 9, drivePlace), "0: Running since before tick 7")
	same(t, said(run, 9, stopPlace), "0: It last ended before tick 7")
	same(t, said(recorded("....!", 3), 5, drivePlace), "5: Drive was halted because Alarm succeeded")
}

func TestEachTickHasItsOwnTree(t *testing.T) {
	recorder := btrecord.NewRecorder(10)
	m := play("..", recorder.Record)
	next, _ := bough.Compile[any](bough.AlwaysFailure())
	m.Swap(next.Program)
	m.Tick()
	run := Run{Recording: recorder.Recording()}
	before, after := run.frame(2), run.frame(3)
	if before.Tree == after.Tree || fmt.Sprint(after.Marks) != "[{0 failure []}]" || len(run.treeAt(2).Places) != 5 {
		t.Errorf("%+v, then %+v", before, after)
	}
	same(t, cellsOf(run, 3, 1, 3), "AlwaysFailure=  f", "Drive=rh ")
}

func TestANodeKeepsItsLaneAndTotalThroughASwap(t *testing.T) {
	recorder := btrecord.NewRecorder(10)
	m := play("..", recorder.Record)
	busy := func(any) bough.Status { return bough.Running }
	next, _ := bough.Compile[any](bough.ParallelAll(1, bough.Poll("Drive", busy, nil), bough.Poll("Fly", busy, nil)))
	m.Swap(next.Program)
	m.Tick()
	run := Run{Recording: recorder.Recording(), Keys: new(Keys)}
	same(t, cellsOf(run, 1, 1, 3), "Stop=   ", "Drive=rhr", "Fly=  r")
	if got := run.totals(); len(got) != 2 || got[0].Runs != 2 || got[0].Halts != 1 || got[0].Longest != 1000 {
		t.Errorf("got %+v", got)
	}
	if got := run.seek(Request{Tick: 2, Node: run.keyAt(1, stopPlace), Want: "change"}); got != -1 {
		t.Errorf("a node that is gone changes at tick %d", got)
	}
}

func TestDroppedTicksAreShown(t *testing.T) {
	var file bytes.Buffer
	disk := &workload.Disk{Writer: &file}
	writer := btrecord.NewWriter(disk, btrecord.Backlog(1))
	play(strings.Repeat(".!", 50_000), func(trace *bough.Trace) {
		if trace.Tick != 6 {
			writer.Record(trace)
			return
		}
		writer.Flush()
		disk.Stall(func() { writer.Record(trace) })
	})
	disk.Free()
	writer.Close()
	recording, err := btrecord.Read(&file)
	if err != nil || len(recording.Gaps()) == 0 {
		t.Fatalf("no gap to show: %v", err)
	}
	run, gap := Run{Recording: recording}, recording.Gaps()[0]
	if run.frame(gap.From).Dropped || !run.frame(gap.From+1).Dropped || !run.frame(gap.To).Dropped || run.frame(gap.To+1).Dropped {
		t.Errorf("ticks %d to %d are not those marked as dropped", gap.From+1, gap.To)
	}
	for from, want := range map[int64]string{gap.From - 5: "[]", gap.From: "[[1 4]]", gap.From + 2: "[[0 4]]", gap.To - 1: "[[0 2]]", gap.To + 1: "[]"} {
		if got := fmt.Sprint(run.columns(Request{From: from, Count: 4, Columns: 4}).Gaps); got != want {
			t.Errorf("from tick %d the gaps are %s, want %s", from, got, want)
		}
	}
	if got := run.seek(Request{Tick: gap.To + 1, Node: run.keyAt(1, drivePlace), Want: "change", Back: true}); got != gap.From {
		t.Errorf("seeking back over the gap leads to tick %d, want %d", got, gap.From)
	}
}

// BenchmarkCalls times what the page asks of a long recording.
func BenchmarkCalls(b *testing.B) {
	const ticks = 1_000_000
	run := recorded(strings.Repeat(".......!!!", ticks/10), ticks)
	handler := New(sourceOf(run), Access{})
	for _, name := range []string{"frame", "node", "timeline", "totals", "seek"} {
		b.Run(name, func(b *testing.B) {
			for tick := 0; b.Loop(); tick = (tick + 7919) % ticks {
				const request = `{"run": "run", "tick": %d, "from": 1, "count": %d, "columns": 300, "want": "failure", "node": %q}`
				serve(handler, callRequest(name, fmt.Sprintf(request, tick, ticks, run.keyAt(1, drivePlace))))
			}
		})
	}
}

// The same cases on every run, unless -rapid.seed says otherwise.
func init() { flag.Set("rapid.seed", "1") }

func TestARunningActionThatMeetsAnErrorIsShownAtFault(t *testing.T) {
	tick := 0
	hum := bough.Poll("Hum", func(any) bough.Status { return bough.Running }, nil)
	drive := bough.Poll("Drive", func(any) bough.Status {
		if tick == 3 {
			panic("no brakes")
		}
		return bough.Running
	}, nil)
	tree, err := bough.Compile[any](bough.ParallelAll(1, hum, drive))
	if err != nil {
		t.Fatal(err)
	}
	recorder := btrecord.NewRecorder(10)
	m := tree.New(nil, bough.WithListener(recorder.Record))
	for tick = 1; tick <= 3; tick++ {
		m.Tick()
	}
	run := Run{Recording: recorder.Recording()}
	frame := run.frame(3)
	var totals []string
	for _, row := range run.totals() {
		totals = append(totals, fmt.Sprint(row.Label, row.Runs, row.Failures, row.Halts))
	}
	for _, c := range []struct {
		got  any
		want string
	}{
		{frame.Marks, "[{0 halted []} {1 halted []} {2 error [halted]}]"},
		{frame.Headlines[0].Place, "2"},
		{cellsOf(run, 3, 1, 3), "[Hum=rrh Drive=rre]"},
		{run.seek(Request{Want: "failure"}), "3"},
		{totals, "[Hum1 0 1 Drive1 1 0]"},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
