package bough_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
)

func TestWhyOutlastsWhatIsDoneBetweenTicks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tree := compile(t, bough.Timeout(time.Second, newJournal().action("Drive", time.Hour, braking)))
		m := tree.New(nil)
		equal(t, must(m.Run(t.Context())), bough.Failure)
		check(t, errors.Join(m.Pause(), m.Resume(), m.Halt(), m.Swap(compile(t, act("Other", "R")).Program)))
		equal(t, must(m.WhyFailed()).Text, "Timeout ran out of time")
		equal(t, must(m.WhyHalted("Drive")).Text, "Drive was halted because Timeout ran out of time")

		check(t, m.Swap(tree.Program))
		_, _ = m.Run(within(t, time.Millisecond))
		equal(t, must(m.WhyHalted("Drive")).Text, "Drive was halted because the tree was halted")
		_, err := m.WhyFailed()
		mentions(t, err, "did not fail")
	})
}

// strict fails with a reason of its own as soon as its child has been resumed.
type strict struct{}

func (strict) Tick(bough.Tick) bough.Step { return bough.TickChild(0) }

func (strict) Next(t bough.Tick, r bough.Result) bough.Step {
	if !r.Resumed {
		return bough.Return(bough.Running)
	}
	return bough.Return(t.Fail(errors.New("too slow")))
}

func TestWhyFailedBlamesNoBystander(t *testing.T) {
	for _, test := range []struct {
		root *bough.Node
		want string
	}{
		{bough.TryCatch(act("Pick", "RF"), act("Stow", "S")), "TryCatch failed because Pick failed"},
		{bough.TryCatch(act("Pick", "F"), act("Stow", "RS")), "TryCatch failed after a child did in an earlier tick: Pick failed"},
		{bough.ParallelAll(1, act("Pick", "F"), act("Wave", "RS")), "ParallelAll failed after a child did in an earlier tick: Pick failed"},
		{bough.Decorator("Strict", strict{}).Over(act("Pick", "RS")), "Strict failed: too slow"},
		{bough.Decorator("Strict", strict{}).Over(act("Pick", "R")), "Strict failed: too slow"},
	} {
		t.Run(test.want, func(t *testing.T) { equal(t, must(afterTwoTicks(t, test.root).WhyFailed()).Text, test.want) })
	}
}

func TestWhyFailedKeepsAnErrorWhileTheCatchRuns(t *testing.T) {
	jammed := errors.New("jammed")
	open := bough.Do("Open", func(*world) error { return jammed })
	w, m := start(t, bough.TryCatch(bough.ParallelAll(1, open, act("Wave", "RS")), act("Stow", "RRS")), bough.Explain())
	w.expect(t, m, "Wave:R -> RUNNING", "Wave:S Stow:R -> RUNNING", "Stow:S -> FAILURE")
	cause := must(m.WhyFailed())
	equal(t, cause.Because.Path(), "TryCatch/ParallelAll/Open")
	equal(t, cause.Err, jammed)
}

func TestWhyHaltedLooksPastCleanup(t *testing.T) {
	drive := guarded(act("Drive", "R"), act("Stow", "S"))
	for want, root := range map[string]*bough.Node{
		"IsEmergency succeeded":   bough.ReactiveFallback(bough.Sequence(is("IsEmergency", "FS"), act("Stop", "R")), drive),
		"Timeout ran out of time": bough.Timeout(period, drive),
		"Monitor failed":          bough.Parallel(bough.SuccessOne, bough.FailureOne, act("Monitor", "RF"), guarded(act("Hum", "R"), act("Hush", "S")), drive),
		"IsClear failed":          bough.ReactiveSequence(is("IsClear", "SF"), bough.ParallelAll(1, guarded(act("Hum", "R"), act("Hush", "S")), drive)),
	} {
		t.Run(want, func(t *testing.T) {
			equal(t, must(afterTwoTicks(t, root).WhyHalted("Drive")).Text, "Drive was halted because "+want)
		})
	}
}
