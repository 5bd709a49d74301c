package browser

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bough/bough"
	"github.com/bough/bough/btview"
)

// debug has a runner tick an instance until the test ends, and lets the page pause it.
func debug(t *testing.T, viewer *btview.Viewer, name string, m *bough.Instance) *bough.Runner {
	runner := bough.NewRunner(m)
	runner.Period = bough.NoPeriod
	viewer.Watch(name, m, btview.Debug(runner))
	var running sync.WaitGroup
	running.Go(func() { runner.Run(t.Context()) })
	t.Cleanup(running.Wait)
	return runner
}

// typeAhead types into a list. Chromium begins a new word after a second's pause, so it types again if one came between two keys.
func (p *Page) typeAhead(selector, word string) {
	p.t.Helper()
	p.Eval(`addEventListener("keypress", event => times.push(event.timeStamp))`)
	for paused := true; paused; paused = p.Eval(`times.some((time, i) => time - times[i - 1] > 900)`) == "true" {
		p.Act(fmt.Sprintf(`window.times = [], document.activeElement.blur(), document.querySelector(%s).focus()`, quote(selector)))
		p.Do(chromedp.KeyEvent(word))
	}
}

func TestNoKeyActsInAField(t *testing.T) {
	t.Parallel()
	viewer, first := btview.New(), newRobot(t)
	debug(t, viewer, "sheep-1", first.Instance)
	for _, name := range []string{"goat", "sheep-4", "sheep-42"} {
		debug(t, viewer, name, newRobot(t).Instance)
	}
	page := open(t, viewer)
	page.At(1)
	page.typeAhead("#choices", "sheep-42")
	page.Shows(".caption h2, #pause", "sheep-42", "Pause")
	page.Type("#tick", kb.ArrowDown+kb.ArrowDown+"p"+kb.Escape)

	page.Click("#search")
	page.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "정지", SelectionStart: 2, SelectionEnd: 2})
		return err
	}))
	page.Eval(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Escape", isComposing: true, bubbles: true}))`)
	page.Until("document.activeElement.value", "정지")
	page.Eval(`document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "p", keyCode: 229, bubbles: true}))`)

	// A step is answered after any pause that was sent before it, and would leave its instance in the list.
	page.Set("#choices", "goat")
	page.Shows(".caption h2", "goat")
	page.Click("#step")
	page.Shows("#mode, #stopped button, .node:has(.selected)", "paused")
}

func TestTheEndOfARunIsTold(t *testing.T) {
	t.Parallel()
	viewer := btview.New()
	var ends atomic.Bool
	runners := map[string]*bough.Runner{}
	for name, end := range map[string]func() bough.Status{"finishes": func() bough.Status { return bough.Success }, "panics": func() bough.Status { panic("no brakes") }} {
		runners[name] = debug(t, viewer, name, instanceOf(t, bough.Poll("Drive", func(any) bough.Status {
			if ends.Load() {
				return end()
			}
			return bough.Running
		}, nil)))
	}
	page := open(t, viewer)
	page.Counts("#choices option", 2) // or there is nothing to choose yet
	page.Counts("#debugger :is(#pause, #step):enabled", 2)
	ends.Store(true)
	for name, words := range map[string]string{"finishes": "The tree finished with SUCCESS.", "panics": "no brakes"} {
		runners[name].Wake()
		page.Set("#choices", name)
		page.Holds("#health", words)
		page.Shows("#mode, #debugger :is(#pause, #step):enabled", "ended")
	}
}

func TestAStuckTickIsTold(t *testing.T) {
	t.Parallel()
	viewer, r := btview.New(), newRobot(t)
	runner := debug(t, viewer, "robot", r.Instance)
	page := open(t, viewer)
	page.At(1)
	stuck := make(chan struct{})
	defer close(stuck)
	entered := make(chan struct{})
	runner.Post(func(*bough.Instance) error {
		close(entered)
		<-stuck
		return nil
	})
	<-entered
	page.Click("#pause")
	page.Holds("#health", "the last command")
	page.Counts("#debugger :is(#pause, #step):enabled", 0)
}

// freezer stands for a program that freezes just as a pause reaches it: requests wait until it thaws.
type freezer struct {
	http.Handler
	frozen, thawed, served chan struct{} // served is closed once the pause has been
}

func (f *freezer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/pause.api") {
		close(f.frozen)
		defer close(f.served)
	}
	select {
	case <-f.frozen:
		<-f.thawed
	default:
	}
	f.Handler.ServeHTTP(w, r)
}

func TestAFrozenProgramIsToldAndTakesNoLatePause(t *testing.T) {
	t.Parallel()
	viewer, r := btview.New(), newRobot(t)
	runner := debug(t, viewer, "robot", r.Instance)
	program := &freezer{Handler: viewer, frozen: make(chan struct{}), thawed: make(chan struct{}), served: make(chan struct{})}
	thaw := sync.OnceFunc(func() { close(program.thawed) })
	defer thaw()
	page := open(t, program)
	page.At(1)
	page.Eval("steady.leeway = 0")
	page.Click("#pause:enabled")
	<-program.frozen
	page.Eval("steady.letTimePass()")
	page.Holds("#offline:not([hidden])", "frozen or gone")
	page.Counts("#debugger button:enabled", 0)
	page.Shows("#toast", "The program does not answer.")
	thaw()
	page.Counts("#debugger :is(#pause, #step):enabled", 2)

	<-program.served
	paused := make(chan bool)
	runner.Post(func(m *bough.Instance) error { // after any change that the pause has posted
		paused <- m.IsPaused()
		return nil
	})
	if <-paused {
		t.Error("the pause landed")
	}
}

func TestABreakOnAnOldTickMeansThatNode(t *testing.T) {
	t.Parallel()
	viewer := btview.New()
	runner := debug(t, viewer, "robot", instanceOf(t, bough.Sequence(forever("Drive"), forever("Dock"), forever("Rest"))))
	page := open(t, viewer)
	page.At(1)
	page.Burst("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "b") // so that the key comes before the node's panel is drawn
	page.Shows(".node:has(.breakpoint) .label", "Rest")
	var docks atomic.Bool
	next, _ := bough.Compile[any](bough.Sequence(
		bough.ReactiveFallback(bough.If("IsHome", func(any) bool { return docks.Load() }), forever("Fly")), forever("Dock")))
	runner.Swap(next.Program)
	page.Marks("running", "Fly")
	page.Holds("#problems", "The break on Rest does nothing")

	page.Press(kb.Home)
	page.Marks("halted", "Drive")
	page.Find("Drive")
	page.Click("#break")
	page.Holds("#toast", "does not have this node")
	page.Find("Dock")
	page.Click("#break")
	page.Press(kb.End)
	page.Shows(".node:has(.breakpoint) .label", "Dock")
	docks.Store(true)
	runner.Wake()
	page.Shows("#mode, .action[data-status=running] .label", "paused", "Dock")
	page.Click("#clear-breaks")
	page.Shows(".breakpoint, #problems li")
}

func TestARunLongerThanWhatIsKept(t *testing.T) {
	t.Parallel()
	viewer, r := btview.New(), newRobot(t)
	viewer.Watch("robot", r.Instance, btview.Keep(10))
	r.tick(50)
	page := open(t, viewer)
	page.Find("Drive")
	page.Shows("#reasons p, #kept, #dropped:not([hidden])", "Running since before tick 41", "kept from 41")
	page.Press("[")
	page.Holds("#toast", "in the ticks that are kept")

	page.Press(kb.Home)
	page.At(41)
	r.tick(5)
	page.Shows("#missing:not([hidden])", "Tick 41 is no longer kept")
	page.Act(`location.hash = "tick=99"`)
	page.Shows("#missing:not([hidden])", "There is no tick 99")
	page.Press(kb.End)
	page.Shows("#missing:not([hidden])")
}

func TestAnotherInstancesBreakAndARestartAreTold(t *testing.T) {
	t.Parallel()
	var program atomic.Pointer[btview.Viewer]
	start := func() (*robot, *bough.Runner) {
		viewer, second := btview.New(), newRobot(t)
		debug(t, viewer, "first", newRobot(t).Instance)
		runner := debug(t, viewer, "second", second.Instance)
		program.Store(viewer)
		return second, runner
	}
	second, runner := start()
	page := open(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { program.Load().ServeHTTP(w, r) }))
	page.At(1)
	page.Set("#choices", "second")
	page.Shows(".caption h2", "second")
	page.Find("Stop")
	page.Press("b")
	page.Counts(".breakpoint", 1)
	page.Set("#choices", "first")
	page.Shows(".caption h2", "first")
	second.alarm.Store(true)
	runner.Wake()
	page.Shows("#stopped", "second is paused")
	page.Click("#stopped button")
	page.Shows("#mode, .caption h2", "paused", "second")

	start()
	page.Shows("#restarted:not([hidden]) span, #inspector .name", "The program restarted, which cleared its break.", "Stop")
}

func TestTheAddressHoldsTheInstanceTickAndNode(t *testing.T) {
	t.Parallel()
	viewer, r := btview.New(), newRobot(t)
	viewer.Watch("first", newRobot(t).Instance)
	viewer.Watch("second #2", r.Instance)
	r.tick(9)
	page := open(t, viewer)
	page.At(0)
	page.Set("#choices", "second #2")
	page.At(9)
	page.Find("Stop")
	page.Press(kb.ArrowLeft + kb.ArrowLeft)
	page.Until(`location.hash.includes("tick=7&node=")`, "true")
	shared := Open(t, page.Eval("location.href"))
	shared.At(7)
	shared.Shows(".caption h2, "+selectedNode+" .label", "Stop", "second #2")
	shared.Act(`location.hash = location.hash.replace("tick=7", "tick=3")`)
	shared.At(3)
}

// proxyName leads to loopback in the tests' Chromium.
const proxyName = "robot.test"

func TestBehindAReverseProxy(t *testing.T) {
	t.Parallel()
	behindProxy := func(viewer *btview.Viewer) string {
		program := httptest.NewServer(viewer)
		t.Cleanup(program.Close)
		target, _ := url.Parse(program.URL)
		proxy := httptest.NewServer(http.StripPrefix("/fleet/7", httputil.NewSingleHostReverseProxy(target)))
		t.Cleanup(proxy.Close)
		return fmt.Sprintf("%s/fleet/7/", strings.Replace(proxy.URL, "127.0.0.1", proxyName, 1))
	}
	viewer := btview.New(btview.AllowRemote(proxyName))
	debug(t, viewer, "robot", newRobot(t).Instance)
	page := Open(t, behindProxy(viewer))
	page.Marks("running", "Drive")
	page.Click("#pause")
	page.Shows("#mode", "paused")

	page.Do(chromedp.Navigate(behindProxy(btview.New())))
	page.Holds("body", "does not answer to that host name")
}
