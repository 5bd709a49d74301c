package viewer

import (
	"bytes"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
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

// play ticks once for each letter: "." is calm, "!" is an alarm, and "x" is calm with a halt after it.
func play(script string, record bough.Listener) *bough.Instance {
	var letter rune
	m := patrol(func() bool { return letter == '!' }).New(nil, bough.WithListener(record))
	for _, letter = range script {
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

func TestLanes(t *testing.T) {
	want := []lane{{stopPlace, "Stop", " rrh    "}, {drivePlace, "Drive", "rh rhrhr"}}
	if got := recorded("..!!.x.x.", 100).lanes(1, 2, 50); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

// What the timeline and the seek buttons say must be what the tree shows on each tick.
func TestLanesAndSeekingAgreeWithFrames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		script := rapid.StringOfN(rapid.RuneFrom([]rune("...!!x")), 1, 40, -1).Draw(t, "script")
		run := recorded(script, 100)
		halts := []int64{}
		for _, lane := range run.lanes(1, 1, 100) {
			for i, cell := range lane.Cells {
				shown := ""
				for _, m := range run.frame(int64(i + 1)).Marks {
					if m.Place == lane.Place {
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
		if run.seek(from, -1, false) != next || run.seek(from, -1, true) != previous {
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
		if got := run.seek(c.from, stopPlace, c.back); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestWhyLooksBack(t *testing.T) {
	want := []reason{{2, "halted", "Drive was halted because Alarm succeeded", drivePlace, 2}, {4, "running", "Drive started because Alarm failed", drivePlace, 2}}
	if got := recorded(".!!"+strings.Repeat(".", 5000), 10_000).why(5000, drivePlace); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := recorded(".!!......", 3).why(9, drivePlace); got != nil {
		t.Errorf("from ticks that are gone: %+v", got)
	}
}

func TestEachTickHasItsOwnTree(t *testing.T) {
	recorder := btrecord.NewRecorder(10)
	m := play("..", recorder.Record)
	next, _ := bough.Compile[any](bough.AlwaysFailure())
	m.Swap(next.Program)
	m.Tick()
	run := Run{Recording: recorder.Recording()}
	before, after := run.frame(2), run.frame(3)
	if before.Tree == after.Tree || !slices.Equal(after.Marks, []mark{{0, "failure", false}}) || len(run.treeAt(2).Places) != 5 {
		t.Errorf("%+v, then %+v", before, after)
	}
	if got, want := run.lanes(3, 1, 3), []lane{{-1, "Drive", "rh "}, {0, "AlwaysFailure", "  f"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

// stalledDisk takes no write until it is closed.
type stalledDisk struct {
	bytes.Buffer
	freed chan struct{}
}

func (d *stalledDisk) Write(p []byte) (int, error) {
	<-d.freed
	return d.Buffer.Write(p)
}

func TestDroppedTicksAreShown(t *testing.T) {
	disk := &stalledDisk{freed: make(chan struct{})}
	close(disk.freed)
	writer := btrecord.NewWriter(disk, btrecord.Backlog(1))
	play(strings.Repeat(".!", 50_000), func(trace *bough.Trace) {
		writer.Record(trace)
		if trace.Tick == 5 {
			writer.Flush()
			disk.freed = make(chan struct{})
		}
	})
	close(disk.freed)
	writer.Close()
	recording, err := btrecord.Read(&disk.Buffer)
	if err != nil || len(recording.Gaps()) == 0 {
		t.Fatalf("no gap to show: %v", err)
	}
	run, gap := Run{Recording: recording}, recording.Gaps()[0]
	if run.frame(gap.From).Dropped || !run.frame(gap.From+1).Dropped || !run.frame(gap.To).Dropped || run.frame(gap.To+1).Dropped {
		t.Errorf("ticks %d to %d are not those marked as dropped", gap.From+1, gap.To)
	}
	if cells := run.lanes(1, gap.From, 3)[0].Cells; strings.Index(cells, "??") != 1 {
		t.Errorf("the lane into the gap is %q", cells)
	}
	if cells := run.lanes(1, gap.To-1, 4)[0].Cells; strings.LastIndex(cells, "??") != 0 {
		t.Errorf("the lane out of the gap is %q", cells)
	}
}

// BenchmarkScrub is all that the page asks for when it moves to a tick.
func BenchmarkScrub(b *testing.B) {
	for _, ticks := range []int{10_000, 1_000_000} {
		handler := New(OfRecording("run", recorded(strings.Repeat(".......!!!", ticks/10), ticks).Recording), Access{})
		b.Run(fmt.Sprint(ticks), func(b *testing.B) {
			for tick := 0; b.Loop(); tick = (tick + 7919) % ticks {
				for _, name := range []string{"frame", "lanes", "why"} {
					serve(handler, callRequest(name, fmt.Sprintf(`{"run": "run", "tick": %d, "from": %[1]d, "count": 64, "place": 4}`, tick)))
				}
			}
		})
	}
}

// The same cases on every run, unless -rapid.seed says otherwise.
func init() { flag.Set("rapid.seed", "1") }
