package temporal_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
)

func TestTicksOnlyWhenSomethingHappens(t *testing.T) {
	root := bough.ReactiveSequence(bough.Script("ticks += 1"), bough.Sequence(bough.Sleep(72*time.Hour), step("A")))
	s := simulate(t, configOf(new(robot), root))
	timers, start := 0, s.Now()
	s.SetOnTimerScheduledListener(func(_ string, d time.Duration) {
		if d > 24*time.Hour {
			timers++
		}
	})
	s.signalAt(time.Hour, entries{"note": "b"})
	s.RegisterDelayedCallback(func() {
		if state := s.state(); state.Status != bough.Running || !slices.Equal(state.Running, []string{"ReactiveSequence/Sequence/Sleep"}) {
			t.Errorf("midway: %+v", state)
		}
	}, 2*time.Hour)
	state := s.run(entries{"ticks": 0, "note": "a"})
	expectEntry(t, state, "ticks", "6") // the start, the signal, the timer and the action, and one after each that moved the tree on
	if took := s.Now().Sub(start); took != 72*time.Hour || timers != 1 {
		t.Errorf("it took %v and %d timers, want 72h and 1", took, timers)
	}
}

func TestEndlessTicksLetTimePass(t *testing.T) {
	s := simulate(t, configOf(nil, bough.Timeout(20*time.Millisecond, bough.Repeat(math.MaxInt32, bough.Script("n += 1")))))
	state := s.run(entries{"n": 0})
	expectStatus(t, state, bough.Failure)
	expectEntry(t, state, "n", "20040") // a burst each millisecond
}

func TestShortLoopNeedsNoTimer(t *testing.T) {
	s := simulate(t, configOf(nil, bough.Repeat(500, bough.Script("n += 1"))))
	s.SetOnTimerScheduledListener(func(string, time.Duration) { t.Error("a timer was set") })
	expectEntry(t, s.run(entries{"n": 0}), "n", "500")
}

func TestEndlessLoopOfInstantRoundsGoesOnWhileTheyChangeAnything(t *testing.T) {
	count := bough.Script("n += 1")
	below := bough.Sequence(count, bough.ScriptCondition("n < 50"))
	for name, loop := range map[string]*bough.Node{
		"Repeat":       bough.Repeat(bough.Forever, below),
		"Retry":        bough.RetryUntilSuccessful(bough.Forever, bough.Inverter(below)),
		"KeepRunning":  bough.KeepRunningUntilFailure(below),
		"one script":   bough.Repeat(bough.Forever, bough.ScriptCondition("n += 1; n < 50")),
		"at a remove":  until("done", bough.Repeat(bough.Forever, bough.Script("n += 1; done := n > 50"))),
		"in a subtree": bough.SubTree("Count", bough.Sequence(bough.Script("n := 0"), bough.Repeat(bough.Forever, below))),
		"a guard":      bough.SubTree("Count", bough.Repeat(bough.Forever, count)).Autoremap().With("_while", "n < 50"),
		"by chance":    bough.Repeat(bough.Forever, bough.RandomFallback(append(slices.Repeat([]*bough.Node{bough.AlwaysSuccess()}, 9), bough.Script("n := 1"))...)).With("_while", "n == 0"),
		"no entry":     bough.Repeat(bough.Forever, bough.Fallback(bough.RunOnce(bough.AlwaysSuccess()), bough.AlwaysFailure())),
	} {
		s := simulate(t, configOf(nil, bough.Timeout(time.Hour, loop)))
		start := s.Now()
		s.run(entries{"n": 0, "done": false})
		if s.Now() != start {
			t.Errorf("%s: the loop stalled for %v", name, s.Now().Sub(start))
		}
	}
}

func TestConditionSeesWhatALaterNodeWrites(t *testing.T) {
	type finding struct {
		Danger bool `bt:"danger,out"`
	}
	scan := bough.Task("Scan", func(_ *robot, _ context.Context, f *finding) error { f.Danger = true; return nil })
	for _, writer := range []*bough.Node{scan.With("danger", "{emergency}"), bough.Script("emergency := true")} {
		r := new(robot)
		s := simulate(t, configOf(r, onEmergency(step("Stop"), bough.Sequence(writer, step("Drive")))))
		expectStatus(t, s.run(calm), bough.Success)
		r.expect(t, "Stop")
	}
}

func TestTreeThatNeverSettlesRestsLongerEachTime(t *testing.T) {
	s := simulate(t, configOf(nil, bough.Timeout(3*time.Minute, bough.Repeat(bough.Forever, bough.ScriptCondition("n += 1; n > 0")))))
	var rests []float64
	s.SetOnTimerScheduledListener(func(_ string, d time.Duration) { rests = append(rests, d.Seconds()) })
	expectStatus(t, s.run(entries{"n": 0}), bough.Failure)
	if want := []float64{1, 2, 4, 8, 16, 32, 60, 57}; !slices.Equal(rests, want) {
		t.Errorf("it rested for %v seconds, want %v", rests, want)
	}
}
