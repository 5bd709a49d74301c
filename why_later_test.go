package bough_test

import (
	"errors"
	"strings"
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
		{bough.Parallel(bough.SuccessAll, bough.FailureAll, act("Pick", "F"), act("Wave", "RS")), "Parallel failed because Pick failed"},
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

func TestWhyFailedFindsAResultThatAParallelKept(t *testing.T) {
	w, m := start(t, bough.Parallel(bough.SuccessAll, bough.FailureAll, act("Pick", "RF"), act("Wave", "RRS")), bough.Explain())
	w.expect(t, m, "Pick:R Wave:R -> RUNNING", "Pick:F Wave:R -> RUNNING", "Wave:S -> FAILURE")
	equal(t, must(m.WhyFailed()).Text, "Parallel failed after a child did in an earlier tick: Pick failed")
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

// reasons plays a tree, halts it, and returns why each leaf that is no condition started or was halted.
func reasons(t *testing.T, root *bough.Node, ticks int) string {
	var told []string
	w, m := start(t, root, bough.WithListener(func(trace *bough.Trace) {
		for i, e := range trace.Events {
			if trace.Node(e).Node.IsAction() && (e.Kind == bough.Start || e.Kind == bough.Halt) {
				told = append(told, trace.Why(i).Text)
			}
		}
	}))
	for range ticks {
		w.step(m)
	}
	check(t, m.Halt())
	return strings.Join(told, "\n")
}

func TestWhyWhenTheChosenActionFailsAfterTheHalt(t *testing.T) {
	equal(t, reasons(t, bough.ReactiveFallback(bough.Sequence(is("IsEmergency", "FS"), act("Stop", "F")), act("Drive", "R")), 2),
		`Drive started because IsEmergency failed
Stop started because IsEmergency succeeded
Drive was halted because IsEmergency succeeded
Drive started because Stop failed
Drive was halted because the tree was halted`)
}

func TestWhyCleanupRuns(t *testing.T) {
	tidy := bough.Sequence(act("Release", "RRS"), act("Stow", "S"))
	equal(t, reasons(t, bough.ReactiveSequence(is("IsClear", "SFS"), guarded(act("Carry", "R"), tidy)), 3),
		`Carry started because IsClear succeeded
Carry was halted because IsClear failed
Release started because TryCatch was halted
Stow started because Release succeeded
Carry started because IsClear succeeded
Carry was halted because the tree was halted
Release started because TryCatch was halted
Stow started because Release succeeded`)
}

// A catch runs as cleanup just when no other child of its TryCatch has failed in that run.
func TestWhyTellsCleanupFromACatch(t *testing.T) {
	forSeeds(t, 2000, func(g *grower) {
		failed := map[*bough.NodeInfo]bool{}
		var w world
		m := prepare(t, &w, compile(t, g.any(4)), bough.WithListener(func(trace *bough.Trace) {
			for i, e := range trace.Events {
				n := trace.Node(e)
				switch {
				case n.Parent == nil || n.Parent.Node.ID != "TryCatch":
				case n.End < n.Parent.End:
					failed[n.Parent] = e.Status == bough.Failure
				case e.Kind == bough.Start:
					if cause := trace.Why(i); (cause.Because == n.Parent) == failed[n.Parent] {
						t.Fatalf("%s, in %v", cause, trace.Events)
					}
				}
			}
		}))
		for range randomTicks {
			w.step(m)
		}
	})
}
