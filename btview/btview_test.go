package btview_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btview"
)

// robot drives until its alarm goes, and then stops.
type robot struct {
	*bough.Instance
	t     *testing.T
	alarm atomic.Bool
}

func newRobot(t *testing.T) *robot {
	busy := func(*robot) bough.Status { return bough.Running }
	tree, err := bough.Compile[*robot](bough.ReactiveFallback(
		bough.ReactiveSequence(bough.If("IsEmergency", func(r *robot) bool { return r.alarm.Load() }), bough.Poll("Stop", busy, nil)),
		bough.Poll("Drive", busy, nil),
	))
	if err != nil {
		t.Fatal(err)
	}
	r := &robot{t: t}
	r.Instance = tree.New(r)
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

// run runs until the test ends.
func run(t *testing.T, runner *bough.Runner) {
	var running sync.WaitGroup
	running.Go(func() { runner.Run(t.Context()) })
	t.Cleanup(running.Wait)
}

func post(viewer http.Handler, peer, url, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequest("POST", url, strings.NewReader(body))
	request.RemoteAddr = peer
	request.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	viewer.ServeHTTP(response, request)
	return response
}

func call(viewer http.Handler, name, body string) *httptest.ResponseRecorder {
	return post(viewer, "127.0.0.1:1", "http://localhost/"+name+".api", body)
}

type state struct {
	Choices []string
	Runs    []struct {
		Last   int
		Paused bool
		Health struct{ Word string }
	}
}

func stateOf(t *testing.T, viewer http.Handler) (s state) {
	if err := json.NewDecoder(call(viewer, "state", "{}").Body).Decode(&s); err != nil {
		t.Fatal(err)
	}
	return s
}

func keyOf(t *testing.T, viewer http.Handler, place int) string {
	var places []struct{ Key string }
	if err := json.NewDecoder(call(viewer, "tree", `{"run": "robot"}`).Body).Decode(&places); err != nil {
		t.Fatal(err)
	}
	return places[place].Key
}

func TestACommandThatWaitsTooLongIsDropped(t *testing.T) {
	for blocked, word := range map[time.Duration]string{time.Second: "waiting", time.Minute: "stuck"} {
		synctest.Test(t, func(t *testing.T) {
			viewer, r := btview.New(), newRobot(t)
			runner := bough.NewRunner(r.Instance)
			viewer.Watch("robot", r.Instance, btview.Debug(runner))
			runner.Post(func(*bough.Instance) error {
				time.Sleep(blocked + time.Millisecond)
				return nil
			})
			run(t, runner)
			call(viewer, "pause", `{"run": "robot"}`)
			time.Sleep(blocked)
			if got, step := stateOf(t, viewer).Runs[0], call(viewer, "step", `{"run": "robot"}`); got.Health.Word != word || step.Code == http.StatusOK {
				t.Errorf("after %v it is %+v, and a step gives %d", blocked, got, step.Code)
			}
			time.Sleep(time.Second)
			if got := stateOf(t, viewer).Runs[0]; got.Paused != (word == "waiting") || got.Health.Word != "" {
				t.Errorf("after %v it goes on as %+v", blocked, got)
			}
		})
	}
}

func TestACommandThatArrivesLateIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		viewer, r := btview.New(), newRobot(t)
		runner := bough.NewRunner(r.Instance)
		viewer.Watch("robot", r.Instance, btview.Debug(runner))
		run(t, runner)
		time.Sleep(time.Minute)
		got := call(viewer, "pause", `{"run": "robot", "until": 2500}`)
		synctest.Wait()
		if got.Code == http.StatusOK || r.IsPaused() {
			t.Errorf("it gives %d, and paused is %t", got.Code, r.IsPaused())
		}
	})
}

func TestSilenceIsTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		viewer, r := btview.New(), newRobot(t)
		viewer.Watch("robot", r.Instance)
		var words []string
		for _, act := range []func(){func() { r.tick(1) }, func() { r.Halt() }, func() { r.tick(1); r.Pause() }} {
			act()
			words = append(words, stateOf(t, viewer).Runs[0].Health.Word)
			time.Sleep(time.Minute)
			words = append(words, stateOf(t, viewer).Runs[0].Health.Word)
		}
		if want := []string{"", "quiet", "", "ended", "", ""}; !slices.Equal(words, want) {
			t.Errorf("got %q, want %q", words, want)
		}
	})
}

func TestInstancesComeAndGo(t *testing.T) {
	viewer, r := btview.New(), newRobot(t)
	stop := viewer.Watch("sheep", r.Instance)
	viewer.Watch("sheep", newRobot(t).Instance)
	viewer.Watch("", newRobot(t).Instance)
	if got := stateOf(t, viewer).Choices; !slices.Equal(got, []string{"sheep", "sheep (2)", "instance"}) {
		t.Errorf("got %q", got)
	}
	stop()
	r.tick(2)
	viewer.Watch("sheep", newRobot(t).Instance)
	stop()
	if got := stateOf(t, viewer).Choices; !slices.Equal(got, []string{"sheep (2)", "instance", "sheep"}) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAProgramThatAllowsItIsPaused(t *testing.T) {
	viewer := btview.New()
	viewer.Watch("robot", newRobot(t).Instance)
	for _, command := range []string{"pause", "resume", "step", "break"} {
		if got := call(viewer, command, `{"run": "robot"}`); got.Code != http.StatusBadRequest || !strings.Contains(got.Body.String(), "does not allow") {
			t.Errorf("%s: %d %s", command, got.Code, got.Body)
		}
	}
}

func TestAPauseHoldsUntilAStepOrTheEndOfWatching(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		viewer, r := btview.New(), newRobot(t)
		runner, ticks := bough.NewRunner(r.Instance), atomic.Int64{}
		runner.Period = time.Second
		r.Listen(func(trace *bough.Trace) { ticks.Store(trace.Tick) })
		stop := viewer.Watch("robot", r.Instance, btview.Debug(runner))
		run(t, runner)
		synctest.Wait()
		for _, step := range []struct {
			act   func()
			ticks int64
		}{
			{func() { call(viewer, "pause", `{"run": "robot"}`) }, 1},
			{func() { call(viewer, "step", `{"run": "robot"}`) }, 2},
			{func() { call(viewer, "step", `{"run": "robot"}`) }, 3},
			{stop, 14},
		} {
			step.act()
			time.Sleep(10*time.Second + time.Millisecond)
			synctest.Wait()
			if ticks.Load() != step.ticks {
				t.Fatalf("%d ticks, want %d", ticks.Load(), step.ticks)
			}
		}
	})
}

func TestAPauseOutlastsThePageAndStopEndsOnlyThePagesOwn(t *testing.T) {
	for _, c := range []struct {
		commands     []string
		programPause bool
	}{
		{[]string{"pause"}, false},
		{[]string{"step"}, false},
		{[]string{"break"}, false},
		{nil, true},
		{[]string{"pause"}, true},
		{[]string{"break", "step"}, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			viewer, r := btview.New(), newRobot(t)
			runner := bough.NewRunner(r.Instance)
			runner.Period = time.Second
			stop := viewer.Watch("robot", r.Instance, btview.Debug(runner))
			run(t, runner)
			if c.programPause {
				runner.Pause()
			}
			for _, command := range c.commands {
				call(viewer, command, fmt.Sprintf(`{"run": "robot", "node": %q, "on": true}`, keyOf(t, viewer, 1)))
			}
			time.Sleep(time.Hour)
			if !stateOf(t, viewer).Runs[0].Paused {
				t.Fatalf("%+v: the pause ended by itself", c)
			}
			stop()
			synctest.Wait()
			if r.IsPaused() != c.programPause {
				t.Errorf("%+v: paused is %t after stop", c, !c.programPause)
			}
		})
	}
}

func TestOtherMachinesNeedAllowRemote(t *testing.T) {
	const stranger = "192.0.2.7:1234" // only a field of the request: nothing is sent
	for _, c := range []struct {
		viewer *btview.Viewer
		host   string
		want   int
	}{
		{btview.New(), "localhost", http.StatusForbidden},
		{btview.New(btview.AllowRemote("robot.test")), "robot.test:8080", http.StatusOK},
		{btview.New(btview.AllowRemote("robot.test")), "other.test:8080", http.StatusForbidden},
	} {
		if got := post(c.viewer, stranger, "http://"+c.host+"/state.api", "{}").Code; got != c.want {
			t.Errorf("%s: %d, want %d", c.host, got, c.want)
		}
	}
}

func TestThePageReadsWhileTheInstanceTicks(t *testing.T) {
	viewer, r := btview.New(), newRobot(t)
	viewer.Watch("robot", r.Instance, btview.Keep(50))
	ctx, stop := context.WithCancel(t.Context())
	var ticking sync.WaitGroup
	defer ticking.Wait()
	defer stop()
	ticking.Go(func() {
		for i := 0; ctx.Err() == nil; i++ {
			r.alarm.Store(i%3 == 0)
			r.Tick()
		}
	})
	for range 30 {
		last := stateOf(t, viewer).Runs[0].Last
		request, _ := json.Marshal(map[string]any{"run": "robot", "tick": last, "from": last - 20, "count": 40, "node": keyOf(t, viewer, 4), "want": "change"})
		for _, name := range []string{"frame", "timeline", "totals", "node", "seek", "tree"} {
			if got := call(viewer, name, string(request)); got.Code != http.StatusOK {
				t.Fatalf("%s: %s", name, got.Body)
			}
		}
	}
}

func TestWatchingAllocatesNothing(t *testing.T) {
	viewer, r := btview.New(), newRobot(t)
	viewer.Watch("robot", r.Instance, btview.Keep(100), btview.Debug(bough.NewRunner(r.Instance)))
	r.tick(50_000)
	if allocations := testing.AllocsPerRun(1000, func() { r.tick(1) }); allocations != 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
}

func TestProgramsDoNotPayForThePlayground(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, heavy := range []string{"yaml", "xml", "internal/check", "bttest", "chromedp"} {
		if strings.Contains(string(packages), heavy) {
			t.Errorf("btview depends on %s", heavy)
		}
	}
}
