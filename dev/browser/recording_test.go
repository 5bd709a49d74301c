package browser

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/workload"
)

func instanceOf(t *testing.T, root *bough.Node, options ...bough.Option) *bough.Instance {
	tree, err := bough.Compile[any](root)
	if err != nil {
		t.Fatal(err)
	}
	return tree.New(nil, options...)
}

func forever(id string) *bough.Node {
	return bough.Poll(id, func(any) bough.Status { return bough.Running }, nil)
}

// viewRecording records what run does, and opens that with "bough view".
func viewRecording(t *testing.T, run func(*btrecord.Writer), options ...btrecord.Option) *Page {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "run.btrec")
	writer, err := btrecord.Create(path, options...)
	if err != nil {
		t.Fatal(err)
	}
	run(writer)
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	page := Open(t, startView(t, path))
	page.At(1)
	return page
}

type drive struct {
	To   bough.In[string] `bt:"to"`
	next func() bough.Status
}

func (d drive) Tick(bough.Tick, any) bough.Status { return d.next() }

func TestFromOneFailureInALongRunToItsValues(t *testing.T) {
	page := viewRecording(t, func(w *btrecord.Writer) {
		tick, failed := 0, false
		action := drive{next: func() bough.Status {
			switch {
			case tick == 31_234 && !failed:
				failed = true
				return bough.Failure
			case tick == 31_234 || tick%10 == 0:
				return bough.Success
			}
			return bough.Running
		}}
		call := bough.SubTree("Return", bough.RetryUntilSuccessful(2, bough.Action("Drive", action).With("to", "{goal}"))).With("goal", "dock")
		start := time.Date(2026, 3, 1, 1, 0, 0, 0, time.UTC)
		m := instanceOf(t, call, bough.WithListener(w.Record), bough.WithClock(func() time.Time { return start.Add(time.Duration(tick) * 100 * time.Millisecond) }))
		m.Blackboard().Set("goal", "kitchen")
		for tick = 1; tick <= 40_000; tick++ {
			m.Tick()
		}
	}, btrecord.Lossless())
	page.Click(".lane .badge.failure")
	page.At(31_234)
	page.Press(kb.Home)
	page.At(1)
	page.Click("#next-failure")
	page.At(31_234)
	page.Counts(".action .mark :is(.success, .failure)", 2) // the retry succeeded in the same tick

	page.Find("Drive")
	page.Shows("#ports :is(th, .value)", "to", `"dock"`)
	page.Shows("#reasons li:first-child :is(p, time, .took)", "Drive failed", "10:52:03.400", "after 300 ms")
	page.Press(kb.End + "{")
	page.At(31_234)
	page.Press("}")
	page.Shows("#toast", "No later failure of this node.")
	page.Holds(".ruler", "10:30:00")

	page.Click("#show-totals")
	page.Shows("#totals tbody tr > *", "Drive", "4,002", "1", "0", "1 h 0 min", "900 ms")
}

func TestRealTimeIsDrawnByTime(t *testing.T) {
	page := viewRecording(t, func(w *btrecord.Writer) {
		now := time.Date(2026, 3, 1, 1, 0, 0, 0, time.UTC)
		m := instanceOf(t, forever("Drive"), bough.WithListener(w.Record), bough.WithClock(func() time.Time { return now }))
		for _, wait := range []time.Duration{0, 9 * time.Second, time.Second / 2, time.Second / 2} {
			now = now.Add(wait)
			m.Tick()
		}
	})
	const tenths = `Math.round(10 * document.querySelector(".cursor").offsetLeft / document.querySelector(".tracks").clientWidth)`
	page.Press(kb.ArrowRight)
	page.Until(tenths, "9")
	page.Click("#by-time")
	page.Until(tenths, "1")
}

func TestAWriteBetweenTicksIsMarked(t *testing.T) {
	page := viewRecording(t, func(w *btrecord.Writer) {
		m := instanceOf(t, forever("Drive").OnHalted("stopped := 1"), bough.WithListener(w.Record))
		m.Tick()
		m.Halt()
	})
	page.Shows(`#blackboard [data-change="added"] :is(th, .value, .late)`, "stopped", "1", "after the tick")
}

func TestSeekingAcrossDroppedTicks(t *testing.T) {
	t.Parallel()
	file, err := os.Create(filepath.Join(t.TempDir(), "run.btrec"))
	if err != nil {
		t.Fatal(err)
	}
	disk := &workload.Disk{Writer: file}
	writer, r := btrecord.NewWriter(disk, btrecord.Backlog(1)), newRobot(t)
	r.Listen(writer.Record)
	r.tick(5)
	writer.Flush()
	disk.Stall(func() { r.tick(1) })
	r.tick(24_999)
	r.alarm.Store(true) // among the ticks that are dropped
	r.tick(25_000)
	disk.Free()
	if err := errors.Join(writer.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
	page := Open(t, startView(t, file.Name()))
	page.Sees(".gap", ".lanes")
	page.Holds("#dropped:not([hidden])", "dropped")
	page.Find("Drive")
	page.Press(kb.End)
	page.Holds("#reasons", "It last ended before tick")
	page.Press("[")
	page.At(1)
	page.Press("[")
	page.Shows("#toast", "No earlier start or end of this node.")

	page.Until(`location.hash.startsWith("#tick=1&node=")`, "true")
	page.Press(kb.End)
	page.Until(`location.hash.startsWith("#tick=50005&")`, "true")
	page.Do(chromedp.Reload())
	page.At(50_005)
}
