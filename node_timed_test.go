package bough_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
)

func TestSleepRunsUntilItsDeadlineIsReached(t *testing.T) {
	expect(t, bough.Sleep(2*period), "-> RUNNING", "-> RUNNING", "-> SUCCESS", "-> RUNNING")
	expect(t, bough.Sleep(period+time.Microsecond), "-> RUNNING", "-> RUNNING", "-> SUCCESS")
	expect(t, bough.Sleep(0), "-> SUCCESS")
}

func TestSleepRefusesWhatIsNoLengthOfTime(t *testing.T) {
	expectRefused(t, bough.Sleep(-period), "is no length of time")
	expectRefused(t, bough.Sleep(0).With("msec", ""), "msec")
	w, m := startWith(t, bough.Sleep(0).With("msec", "{nap}"), "nap", -1)
	w.expectError(t, m, "is no length of time")
}

func TestTimeoutHaltsItsChildWithoutTickingIt(t *testing.T) {
	expect(t, bough.Timeout(2*period, act("A", "RRS")), "A:R -> RUNNING", "A:R -> RUNNING", "A:halt -> FAILURE", "A:S -> SUCCESS")
}

func TestTimeoutPassesOnAResultThatComesInTime(t *testing.T) {
	expect(t, bough.Timeout(2*period, act("A", "RSRFK")), "A:R -> RUNNING", "A:S -> SUCCESS", "A:R -> RUNNING", "A:F -> FAILURE", "A:K -> SKIPPED")
}

func TestTimeoutOfZeroIsNone(t *testing.T) {
	expect(t, bough.Timeout(0, act("A", "RRS")), "A:R -> RUNNING", "A:R -> RUNNING", "A:S -> SUCCESS")
}

func TestDelayWaitsBeforeEachStartOfItsChild(t *testing.T) {
	expect(t, bough.Delay(2*period, act("A", "RRRF")), "-> RUNNING", "-> RUNNING", "A:R -> RUNNING", "A:F -> FAILURE", "-> RUNNING")
	expect(t, bough.Delay(0, act("A", "S")), "A:S -> SUCCESS")
}

func TestCooldownFailsForAWhileAfterASuccess(t *testing.T) {
	expect(t, bough.Cooldown(2*period, act("Shoot", "FS")),
		"Shoot:F -> FAILURE", "Shoot:S -> SUCCESS", "-> FAILURE", "Shoot:S -> SUCCESS")
}

func TestDebounceHoldsAnAnswerUntilTheOtherHasLasted(t *testing.T) {
	expect(t, bough.Debounce(2*period, is("Near", "SFFSFFFS")),
		"Near:S -> SUCCESS", "Near:F -> SUCCESS", "Near:F -> SUCCESS", "Near:S -> SUCCESS",
		"Near:F -> SUCCESS", "Near:F -> SUCCESS", "Near:F -> FAILURE", "Near:S -> FAILURE")
}

func TestDebounceTimesANewAnswerFromWhenItIsFirstGiven(t *testing.T) {
	expect(t, bough.Debounce(2*period, is("Near", "SSF")),
		"Near:S -> SUCCESS", "Near:S -> SUCCESS", "Near:F -> SUCCESS", "Near:F -> SUCCESS", "Near:F -> FAILURE")
}

func TestDebounceTakesRunningAndSkippedForNoAnswer(t *testing.T) {
	expect(t, bough.Debounce(5*period, act("Near", "SRKF")), "Near:S -> SUCCESS", "Near:R -> RUNNING", "Near:K -> SKIPPED", "Near:F -> SUCCESS")
}

func TestTheClockIsReadAtMostOnceATick(t *testing.T) {
	var w world
	reads := 0
	tree := compile(t, bough.Sequence(act("A", "RS"), bough.Timeout(5*period, bough.ParallelAll(1, bough.Sleep(period), bough.Sleep(2*period)))))
	m := tree.New(&w, bough.WithClock(countCalls(&reads, w.now)))
	w.expect(t, m, "A:R -> RUNNING", "A:S -> RUNNING", "-> RUNNING", "-> SUCCESS")
	equal(t, reads, 3)
}

func countCalls[T any](count *int, fn func() T) func() T {
	return func() T { *count++; return fn() }
}

func TestTimeoutTakesAResultThatIsAlreadyIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cause error
		work := func(length time.Duration) *bough.Node {
			return bough.Go("Work", func(_ any, ctx context.Context) error {
				select {
				case <-time.After(length):
				case <-ctx.Done():
					cause = context.Cause(ctx)
				}
				return nil
			})
		}
		for want, child := range map[bough.Status]*bough.Node{
			bough.Success: bough.Sequence(bough.ForceSuccess(work(time.Second))),
			bough.Failure: bough.Sequence(work(time.Second), work(time.Hour)),
		} {
			m := must(bough.Compile[any](bough.Timeout(2*time.Second, child))).New(nil)
			must(m.Tick())
			time.Sleep(time.Minute) // the host was slow to tick again
			equal(t, must(m.Tick()), want)
			check(t, m.Wait(t.Context()))
			equal(t, cause, nil) // the second step never began
		}
		m := must(bough.Compile[any](bough.Timeout(time.Second, work(time.Hour)))).New(nil)
		equal(t, must(m.Run(t.Context())), bough.Failure)
		equal(t, cause, context.DeadlineExceeded)
	})
}
