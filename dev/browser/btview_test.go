package browser

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/bough/bough"
	"github.com/bough/bough/btview"
)

// robot has an alarm, which makes it stop driving.
type robot struct {
	*bough.Instance
	t     *testing.T
	alarm atomic.Bool
}

func newRobot(t *testing.T) *robot {
	r := &robot{t: t}
	emergency := bough.If("IsEmergency", func(any) bool { return r.alarm.Load() })
	tree, err := bough.Compile[any](bough.ReactiveFallback(bough.ReactiveSequence(emergency, forever("Stop")), forever("Drive")))
	if err != nil {
		t.Fatal(err)
	}
	r.Instance = tree.New(nil)
	r.Blackboard().Set("battery", 80)
	return r
}

func (r *robot) tick(times int) {
	for range times {
		if _, err := r.Tick(); err != nil {
			r.t.Fatal(err)
		}
	}
}

// open mounts a handler under a prefix, and leaves the last slash out of the address.
func open(t *testing.T, handler http.Handler) *Page {
	mux := http.NewServeMux()
	mux.Handle("/debug/bough/", handler)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return Open(t, server.URL+"/debug/bough")
}

func TestALivePreemptionAppearsAndScrubbingGoesBack(t *testing.T) {
	t.Parallel()
	viewer, r := btview.New(), newRobot(t)
	viewer.Watch("robot", r.Instance)
	page := open(t, viewer)
	page.Shows(".node.action .label", "Stop", "Drive")

	r.tick(3)
	page.Marks("running", "Drive")
	r.alarm.Store(true)
	r.Blackboard().Set("battery", 20)
	r.tick(1)
	page.Marks("halted", "Drive")
	page.Marks("running", "Stop")
	page.Shows(".headlines li", "Drive was halted because IsEmergency succeeded")
	page.Shows(`#blackboard [data-change="changed"] :is(th, del, .value)`, "battery", "80", "20")
	page.Shows(".names button", "Stop", "Drive")
	page.Until(`document.querySelectorAll(".lane:nth-child(2) .badge.halted").length`, "1")
	page.Until(`document.querySelector("#debugger").hidden`, "true")

	page.Click(".headlines button")
	page.Shows("#reasons p", "Drive started because IsEmergency failed", "Drive was halted because IsEmergency succeeded")

	page.Set("#scrubber", "2")
	page.Marks("running", "Drive")
	page.Marks("halted")
	page.Shows("#blackboard .value", "80")
	r.tick(2)
	page.Shows("#total", "of 6")
	page.At(2)

	page.Press("]")
	page.At(4)
	page.Press(kb.ArrowLeft)
	page.At(3)
	page.Press(kb.End)
	page.At(6)
	r.tick(1)
	page.At(7)
}

func TestThePageReconnectsAfterARestart(t *testing.T) {
	t.Parallel()
	var program atomic.Pointer[btview.Viewer]
	start := func(ticks int, alarm bool) {
		viewer, first, second := btview.New(), newRobot(t), newRobot(t)
		viewer.Watch("first", first.Instance)
		viewer.Watch("second", second.Instance, btview.Keep(4))
		second.alarm.Store(alarm)
		second.tick(ticks)
		program.Store(viewer)
	}
	start(9, false)
	// The port stays open, or another test could take it. Without a program, connections drop.
	page := open(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		viewer := program.Load()
		if viewer == nil {
			panic(http.ErrAbortHandler)
		}
		viewer.ServeHTTP(w, r)
	}))
	page.Shows("#choices option", "first", "second")
	page.Set("#choices", "second")
	page.Marks("running", "Drive")
	page.Shows("#kept, #dropped:not([hidden])", "kept from 6")

	program.Store(nil)
	page.Until(`document.querySelector("#offline").hidden`, "false")
	start(2, true)
	page.Until(`document.querySelector("#offline").hidden`, "true")
	page.Marks("running", "Stop")
	page.Shows("#total", "of 2")
	page.Shows(".caption h2", "second")
}

func TestBreakingSteppingAndResuming(t *testing.T) {
	t.Parallel()
	viewer, r := btview.New(), newRobot(t)
	runner := debug(t, viewer, "robot", r.Instance)
	page := open(t, viewer)
	page.Marks("running", "Drive")
	page.Click(`.node[data-place="3"]`)
	page.Click("#break")
	page.Shows(".node:has(.breakpoint) .label", "Stop")

	r.alarm.Store(true)
	runner.Wake()
	page.Shows("#mode", "paused")
	page.Marks("halted", "Drive")
	page.Shows("#total", "of 2")
	r.alarm.Store(false)
	page.Click("#step")
	page.Marks("halted", "Stop")
	page.Shows("#mode, #total", "paused", "of 3")
	page.Click("#pause")
	page.Shows("#pause", "Pause")
}

func TestFoldingSearchingAndPanning(t *testing.T) {
	t.Parallel()
	viewer, r := btview.New(), newRobot(t)
	viewer.Watch("robot", r.Instance)
	page := open(t, viewer)
	page.Click(`.node[data-place="1"] .handle`)
	page.Shows(".node .label, .handle.folded", "ReactiveFallback", "ReactiveSequence", "+2", "Drive")
	page.Click("#search")
	page.Press("emerg")
	page.Shows(".node.match .label, #matches", "1 of 1", "IsEmergency")
	page.Shows("#inspector .name", "IsEmergency")
	page.Press(kb.Escape)

	const root = `document.querySelector(".card").getBoundingClientRect()`
	page.Act("window.before = " + root)
	page.Drag(40, 200, 100, 200)
	page.Until("Math.round("+root+".x - before.x)", "60")
	page.Press("+")
	page.Until("("+root+".width / before.width).toFixed(2)", "1.25")
}

func TestHostileNamesStayText(t *testing.T) {
	t.Parallel()
	const name = `<img src=x onerror="window.hacked=1"><script>window.hacked=1</script>\'&amp;` + "\x1b[31m"
	const shown = `<img src=x onerror="window.hacked=1"><script>window.hacked=1</script>\'&amp;\x1b[31m`
	tree, err := bough.Compile[any](bough.Do(name, func(any) error { return errors.New(name) }))
	if err != nil {
		t.Fatal(err)
	}
	viewer, m := btview.New(), tree.New(nil)
	viewer.Watch(name, m)
	m.Blackboard().Set(name, name)
	m.Tick()
	page := open(t, viewer)
	page.Shows("#choices option, .node .label, .caption h2, #blackboard th, .names button", shown, shown, shown, shown, shown)
	page.Shows("#blackboard .value", `"`+shown+`"`)
	page.Shows(".headlines li", shown+" failed: "+shown)
	page.Click(".names button")
	page.Shows("#inspector .name, #reasons p", shown, shown+" started", shown+" failed: "+shown)
	page.Until(`[window.hacked, document.querySelectorAll("img, script").length]`, ",2") // the logo and main.js
}
