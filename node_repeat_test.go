package bough_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/bough/bough"
)

func TestRepeatYieldsBetweenRoundsThatTakeNoTime(t *testing.T) {
	w, m := start(t, bough.Repeat(3, act("A", "S")))
	w.expect(t, m, "A:S -> RUNNING")
	equal(t, wantsTickAtOnce(m), true)
	w.expect(t, m, "A:S -> RUNNING", "A:S -> SUCCESS", "A:S -> RUNNING")
}

func TestRepeatGoesStraightOnAfterARoundThatTookTime(t *testing.T) {
	expect(t, bough.Repeat(2, act("A", "RS")), "A:R -> RUNNING", "A:S A:S -> SUCCESS")
}

func TestRepeatEndsWithAChildThatFailsOrIsSkipped(t *testing.T) {
	expect(t, bough.Repeat(2, act("A", "SFKS")), "A:S -> RUNNING", "A:F -> FAILURE", "A:K -> SKIPPED", "A:S -> RUNNING")
}

func TestRepeatForeverKeepsTheHostsPace(t *testing.T) {
	w, m := start(t, bough.Repeat(bough.Forever, act("A", "SSF")))
	w.expect(t, m, "A:S -> RUNNING", "A:S -> RUNNING")
	equal(t, wantsTickAtOnce(m), false)
	w.expect(t, m, "A:F -> FAILURE")
}

func TestRetryRunsItsChildUntilItSucceeds(t *testing.T) {
	expect(t, bough.RetryUntilSuccessful(2, act("A", "FSFF")), "A:F -> RUNNING", "A:S -> SUCCESS", "A:F -> RUNNING", "A:F -> FAILURE")
	expect(t, bough.RetryUntilSuccessful(bough.Forever, act("A", "FFFS")), "A:F -> RUNNING", "A:F -> RUNNING", "A:F -> RUNNING", "A:S -> SUCCESS")
}

func TestRepeatAndRetryOfNoRoundsLeaveTheChildAlone(t *testing.T) {
	expect(t, bough.Repeat(0, act("A", "F")), "-> SUCCESS")
	expect(t, bough.RetryUntilSuccessful(0, act("A", "S")), "-> FAILURE")
}

func TestRetryHeedsACountThatItsChildWritesSoonerThanRepeat(t *testing.T) {
	lower := bough.Script("n = 1")
	w, m := startWith(t, bough.Repeat(0, lower).With("num_cycles", "{n}"), "n", 5)
	w.expect(t, m, "-> RUNNING", "-> SUCCESS")
	w, m = startWith(t, bough.RetryUntilSuccessful(0, bough.ForceFailure(lower)).With("num_attempts", "{n}"), "n", 5)
	w.expect(t, m, "-> FAILURE")
}

func TestKeepRunningUntilFailure(t *testing.T) {
	expect(t, bough.KeepRunningUntilFailure(act("A", "SKRF")), "A:S -> RUNNING", "A:K -> RUNNING", "A:R -> RUNNING", "A:F -> FAILURE")
}

func TestKeepRunningHurriesOnlyAfterARoundThatTookTime(t *testing.T) {
	w, m := start(t, bough.KeepRunningUntilFailure(act("A", "RRS")))
	w.expect(t, m, "A:R -> RUNNING", "A:R -> RUNNING")
	equal(t, wantsTickAtOnce(m), false)
	w.expect(t, m, "A:S -> RUNNING")
	equal(t, wantsTickAtOnce(m), true)
	w.expect(t, m, "A:S -> RUNNING")
	equal(t, wantsTickAtOnce(m), false)
}

func TestRunOnceIsSkippedOnceItsChildHasFinished(t *testing.T) {
	w, m := start(t, bough.RunOnce(act("A", "KRFS")))
	w.expect(t, m, "A:K -> SKIPPED", "A:R -> RUNNING", "A:F -> FAILURE", "-> SKIPPED")
	check(t, m.Reset())
	w.expect(t, m, "A:S -> SUCCESS", "-> SKIPPED")
}

func TestRunOnceMayRepeatTheResult(t *testing.T) {
	expect(t, bough.RunOnce(act("A", "SF")).With("then_skip", false), "A:S -> SUCCESS", "-> SUCCESS")
	expect(t, bough.RunOnce(act("A", "FS")).With("then_skip", false), "A:F -> FAILURE", "-> FAILURE")
	expect(t, bough.RunOnce(act("A", "S")).With("then_skip", "{unset}"), "A:S -> SUCCESS", "-> SKIPPED")
}

func TestRetryWithBackoffWaitsLongerEachTime(t *testing.T) {
	const try, wait = "Try:F -> RUNNING", "-> RUNNING"
	expect(t, bough.RetryWithBackoff(3, period, act("Try", "F")), try, try, wait, "Try:F -> FAILURE", try)
	expect(t, bough.RetryWithBackoff(bough.Forever, period, act("Try", "FFFFFFFFFFRS")).With("factor", 2.5).With("max_msec", 300),
		try, try, wait, wait, try, wait, wait, try, wait, wait, "Try:R -> RUNNING", "Try:S -> SUCCESS")
	expect(t, bough.RetryWithBackoff(0, period, act("Try", "F")), "-> FAILURE")
	expectRefused(t, bough.RetryWithBackoff(2, period, act("Try", "F")).With("factor", 0.5), "0.5 is less than 1")
}

func TestRetryWithBackoffGivesUpOnThePermanentErrorThatFailedItsChild(t *testing.T) {
	fails := func(err error) *bough.Node { return bough.Do("Book", func(*world) error { return err }) }
	lost, busy := fails(fmt.Errorf("booking: %w", bough.Permanent(errors.New("no such room")))), fails(errors.New("busy"))
	for i, c := range []struct {
		child *bough.Node
		want  bough.Status
	}{
		{lost, bough.Failure},
		{busy, bough.Running},
		{bough.Sequence(bough.ForceSuccess(busy), bough.Timeout(time.Hour, lost)), bough.Failure},
		{bough.Sequence(bough.ForceSuccess(lost), bough.AlwaysFailure()), bough.Running},
		{bough.Parallel(bough.SuccessAll, bough.FailureOne, lost, bough.AlwaysSuccess()), bough.Failure},
		{bough.TryCatch(lost, bough.AlwaysSuccess()), bough.Failure},
	} {
		_, m := start(t, bough.RetryWithBackoff(5, time.Hour, c.child))
		if got := must(m.Tick()); got != c.want {
			t.Errorf("child %d: got %v, want %v", i+1, got, c.want)
		}
	}
	w, m := start(t, bough.AlwaysSuccess())
	check(t, m.Swap(compile(t, bough.RetryWithBackoff(5, time.Hour, bough.TryCatch(lost, act("Tidy", "RS")))).Program))
	w.expect(t, m, "Tidy:R -> RUNNING", "Tidy:S -> FAILURE")
	mentions(t, must(m.WhyFailed()).Err, "no such room")
}

func TestRetryWithBackoffAllocatesNothing(t *testing.T) {
	busy := errors.New("busy")
	_, m := start(t, bough.RetryWithBackoff(bough.Forever, 0, bough.Do("Book", func(*world) error { return busy })))
	equal(t, testing.AllocsPerRun(20, func() { must(m.Tick()) }), 0)
}
