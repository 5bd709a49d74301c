package bough_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

// edited ticks a tree, and restores its snapshot in another, with the same world.
func edited(t *testing.T, before *bough.Node, ticks int, after *bough.Node) (*world, *bough.Instance, error) {
	t.Helper()
	w, m := start(t, before)
	for range ticks {
		w.step(m)
	}
	next := w.start(compile(t, after))
	return w, next, next.Restore(must(m.Snapshot()))
}

func dropped(m *bough.Instance) string { return m.Dropped().Error() }

var (
	grasp, lift, carry, release = act("Grasp", "S"), act("Lift", "S"), act("Carry", "RRRS"), act("Release", "S")
	busy                        = act("Busy", "R")
)

func TestARunGoesOnInAnEditedTree(t *testing.T) {
	for name, c := range map[string]struct {
		before, after *bough.Node
		next, says    string
	}{
		"a step added later": {bough.Sequence(grasp, carry), bough.Sequence(grasp, carry, release), "Carry:S Release:S -> SUCCESS", ""},
		"a step added earlier": {bough.Sequence(grasp, carry), bough.Sequence(grasp, lift, carry), "Carry:S -> SUCCESS",
			"Sequence/Lift: it is new here, and is left out, since the run is past it"},
		"a finished step removed": {bough.Sequence(grasp, lift, carry), bough.Sequence(grasp, carry), "Carry:S -> SUCCESS", ""},
		"new names":               {bough.Sequence(grasp, carry), bough.Sequence(grasp, carry.Named("Haul")).Named("Job"), "Carry:S -> SUCCESS", ""},
		"a new priority": {bough.Sequence(grasp, carry), bough.ReactiveFallback(is("Alarm", "F"), bough.Sequence(grasp, carry)),
			"Alarm:F Carry:S -> SUCCESS", ""},
		"a child before a counted place": {bough.AsyncSequence(carry, release), bough.AsyncSequence(is("Ready", "F"), carry, release),
			"Carry:S Release:S -> SUCCESS", ""},
		"lanes in another order": {bough.ParallelAll(1, grasp, carry), bough.ParallelAll(1, carry, release, grasp), "Carry:S Release:S -> SUCCESS", ""},
		"a pipeline that has grown": {nav2.PipelineSequence(grasp, carry), nav2.PipelineSequence(lift, grasp, carry),
			"Lift:S Grasp:S Carry:S -> SUCCESS", ""},
		"a new decorator": {bough.Sequence(grasp, busy), bough.Sequence(grasp, bough.Timeout(time.Nanosecond, busy)), "Busy:R -> RUNNING",
			"Sequence/Timeout/Busy: it was running, and starts afresh since it is now under Timeout"},
		"a decorator gone": {bough.Sequence(grasp, bough.Timeout(time.Hour, carry)), bough.Sequence(grasp, carry), "Carry:S -> SUCCESS",
			"Sequence/Timeout: it is no longer in the tree, and what it remembered is dropped"},
		"a longer timer":    {bough.Sleep(4 * period), bough.Sleep(5 * period), "-> RUNNING; -> RUNNING; -> SUCCESS", ""},
		"a shorter timer":   {bough.Sleep(time.Hour), bough.Sleep(3 * period), "-> SUCCESS", ""},
		"no time at all":    {bough.Sleep(time.Hour), bough.Sleep(0), "-> SUCCESS", ""},
		"no limit any more": {bough.Timeout(4*period, busy), bough.Timeout(0, busy), "Busy:R -> RUNNING; Busy:R -> RUNNING", ""},
		"a limit at last":   {bough.Timeout(0, busy), bough.Timeout(period, busy), "Busy:R -> RUNNING; Busy:halt -> FAILURE", ""},
		"a cooldown that is over": {bough.Sequence(bough.Cooldown(period, grasp), carry), bough.Sequence(bough.Cooldown(time.Hour, grasp), carry),
			"Carry:S -> SUCCESS; Grasp:S Carry:S -> SUCCESS", ""},
		"a case more": {bough.Switch("1", []any{1, 2}, bough.Sequence(grasp, carry), lift, busy),
			bough.Switch("1", []any{0, 1, 2}, release, bough.Sequence(grasp, carry), lift, busy), "Carry:S -> SUCCESS", ""},
		"fewer rounds": {bough.Repeat(9, grasp), bough.Repeat(4, grasp), "Grasp:S -> SUCCESS", ""},
	} {
		t.Run(name, func(t *testing.T) {
			w, m, err := edited(t, c.before, 3, c.after)
			check(t, err)
			equal(t, dropped(m), c.says)
			w.expect(t, m, strings.Split(c.next, "; ")...)
		})
	}
}

func TestANewTimeoutBeginsToCount(t *testing.T) {
	w, m, err := edited(t, bough.Sequence(grasp, busy), 1, bough.Sequence(grasp, bough.Timeout(period, busy)))
	check(t, err)
	again := w.start(&bough.Tree[*world]{Program: m.Program()})
	check(t, again.Restore(must(m.Snapshot())))
	w.expect(t, again, "Busy:R -> RUNNING", "Busy:halt -> FAILURE")
}

func TestARunThatCannotGoOnSafelyIsRefused(t *testing.T) {
	items := func(queue string) *bough.Node { return bough.Loop[int](queue, "{item}", grasp) }
	own := func(children ...*bough.Node) *bough.Node {
		return bough.Control("Own", bough.Shape{Min: 1, Max: -1}, atCounter{}).Over(children...)
	}
	for _, c := range []struct {
		before, after *bough.Node
		says          string
	}{
		{bough.Sequence(grasp, busy), bough.Sequence(grasp, release), "Sequence/Busy: *it was running, and is no longer in the tree"},
		{bough.Sequence(grasp, busy), bough.Sequence(busy, grasp), "Sequence/Grasp: *would now run it again"},
		{bough.Sequence(grasp, busy), bough.ReactiveSequence(grasp, busy), "ReactiveSequence/Grasp: *would now run it again"},
		{bough.Sequence(grasp, busy), bough.Timeout(time.Hour, bough.Sequence(grasp, busy)), "Grasp: *would now run it again"},
		{bough.Sequence(busy, release), bough.Sequence(release, busy), "Sequence/Release: *would now leave it out"},
		{bough.ParallelAll(1, busy, carry), bough.Sequence(busy, carry), "Sequence/Carry: *it was running beside Busy"},
		{bough.ParallelAll(1, grasp, busy), bough.ParallelAll(1, busy), "ParallelAll: *a child that it had come to is gone"},
		{items("1;2;3"), items("10;2;3"), "LoopInt: *its settings have changed"},
		{own(busy), own(busy, release), "Own: *its children have changed"},
	} {
		_, m, err := edited(t, c.before, 1, c.after)
		mentions(t, err, strings.Split(c.says, "*")...)
		equal(t, errors.Is(err, bough.ErrSnapshotOtherTree), true)
		equal(t, m.IsRunning(m.Program().Nodes()[0]), false)
	}
}

// atCounter does not say what its counter counts.
type atCounter struct{ at bough.Counter }

func (c atCounter) Tick(t bough.Tick) bough.Step               { return bough.TickChild(c.at.Get(t)) }
func (atCounter) Next(_ bough.Tick, r bough.Result) bough.Step { return bough.Return(r.Status) }

func TestRestoreLastingKeepsEntriesAndWhatNodesRemember(t *testing.T) {
	once := bough.RunOnce(bough.Sequence(grasp, bough.Script("n := 7")))
	w, m := start(t, bough.Sequence(once, bough.Cooldown(time.Hour, lift), busy))
	w.step(m)
	next := w.start(compile(t, bough.Sequence(once, bough.Fallback(bough.Cooldown(time.Hour, lift), release))))
	mentions(t, next.Restore(must(m.Snapshot())), "Busy")
	equal(t, entry(next, "n"), "<nil>")
	check(t, next.RestoreLasting(must(m.Snapshot())))
	equal(t, dropped(next), "Sequence/Busy: it was running, and the tree starts from its beginning")
	w.expect(t, next, "Release:S -> SUCCESS")
	equal(t, entry(next, "n"), "7")
}

func TestAnActionWithOtherPortsStartsAfresh(t *testing.T) {
	walk := func(speed int) *bough.Node { return bough.Action("Pace", pace{}).With("speed", speed) }
	w, m, err := edited(t, walk(1), 2, walk(1).Named("Stroll"))
	check(t, err)
	w.expect(t, m, "paced 3 -> RUNNING")
	w, m, err = edited(t, walk(1), 2, walk(5))
	check(t, err)
	equal(t, dropped(m), "Pace: it was running, and starts afresh since its settings have changed")
	w.expect(t, m, "paced 5 -> RUNNING")
}

type pace struct {
	Speed bough.In[int] `bt:"speed"`
	gone  bough.State[int]
}

func (p pace) Tick(t bough.Tick, w *world) bough.Status {
	*p.gone.Of(t) += p.Speed.Get(t)
	w.log = append(w.log, fmt.Sprint("paced ", *p.gone.Of(t)))
	return bough.Running
}

func TestAChangeToASubTreesCallReachesTheNodesThatItFeeds(t *testing.T) {
	jobs := func(speeds ...int) *bough.Node {
		var calls []*bough.Node
		for _, speed := range speeds {
			body := bough.Sequence(bough.Script("@sum += speed"), bough.ForceSuccess(bough.Timeout(2*period, bough.Action("Pace", pace{}).With("speed", "{speed}"))))
			calls = append(calls, bough.SubTree("Job", body).With("speed", speed))
		}
		return bough.Sequence(bough.Script("sum := 0"), bough.Sequence(calls...))
	}
	w, m, err := edited(t, jobs(1, 2, 3), 3, jobs(1, 7, 3))
	check(t, err)
	mentions(t, m.Dropped(), "Pace: it was running, and starts afresh", "Job[2]/Sequence/Script: it has changed, and is not run again")
	w.expect(t, m, "paced 7 -> RUNNING")

	w, m, err = edited(t, jobs(1, 2, 3), 3, jobs(2, 3, 4))
	check(t, err)
	w.expect(t, m, "paced 4 -> RUNNING")
	for !strings.HasSuffix(w.step(m), "SUCCESS") {
	}
	equal(t, entry(m, "sum"), "10")
}

func TestAChangeOfScopeIsNoticed(t *testing.T) {
	private := bough.SubTree("Sub", bough.Sequence(bough.Script("_n := 1"), busy)).Autoremap()
	shared := private.With("_sharePrivate", true)
	_, m, err := edited(t, private, 1, shared)
	check(t, err)
	equal(t, dropped(m), `Sub: the entry "_n" is dropped: the subtree has none of its own by that name`)
	_, m, err = edited(t, shared, 1, private)
	check(t, err)
	equal(t, dropped(m), `Sub: the entry "_n" is its own, and unset: it does not see its caller's`)
}

func TestAnEntryThatNoLongerFitsIsDropped(t *testing.T) {
	moves := bough.Action[any]("Drift", &drift{}).With("at", "{at}")
	_, m, err := edited(t, bough.Sequence(bough.Script("at := 5; n := 1"), busy), 1, bough.Sequence(bough.Script("n := 1"), busy, moves))
	check(t, err)
	mentions(t, m.Dropped(), `the entry "at" is dropped`)
	equal(t, entry(m, "n")+entry(m, "at"), "1<nil>")
}

func TestCleanupGoesOnOnlyIfItIsUnchanged(t *testing.T) {
	guarded := func(cleanup ...*bough.Node) *bough.Node {
		return bough.ReactiveFallback(is("Alarm", "FS"), bough.TryCatch(busy, bough.Sequence(cleanup...)).With("catch_on_halt", true))
	}
	w, m, err := edited(t, guarded(lift, carry, release), 3, bough.Sequence(guarded(lift, carry, release)))
	check(t, err)
	w.expect(t, m, "Carry:S Release:S Alarm:S -> SUCCESS")
	_, _, err = edited(t, guarded(lift, carry, release), 3, guarded(lift, release, carry))
	mentions(t, err, "cleanup that was under way")
}

func TestSwapKeepsWhatNodesRemember(t *testing.T) {
	tree := func(cooldown time.Duration, more ...*bough.Node) *bough.Node {
		steps := []*bough.Node{bough.RunOnce(grasp), bough.SkipUnlessUpdated("goal", lift), bough.ForceSuccess(bough.Cooldown(cooldown, release))}
		return bough.Sequence(append(more, append(steps, busy)...)...)
	}
	w, m := startWith(t, tree(time.Hour), "goal", 1)
	w.expect(t, m, "Grasp:S Lift:S Release:S Busy:R -> RUNNING")
	check(t, m.Swap(compile(t, tree(2*period, is("Ready", "S"))).Program))
	equal(t, dropped(m), "")
	w.expect(t, m, "Busy:halt Ready:S Busy:R -> RUNNING")
	check(t, m.Swap(m.Program()))
	w.expect(t, m, "Busy:halt Ready:S Release:S Busy:R -> RUNNING")
}

func TestSwapTakesNoOtherWorkForDone(t *testing.T) {
	w, m := start(t, bough.Sequence(bough.RunOnce(grasp), busy))
	w.step(m)
	check(t, m.Swap(compile(t, bough.Sequence(bough.RunOnce(lift), busy)).Program))
	equal(t, dropped(m), "Sequence/RunOnce: what it remembered is dropped, since what is beneath it has changed")
	w.expect(t, m, "Busy:halt Lift:S Busy:R -> RUNNING")
}

func TestASnapshotOfVersion1OpensOnlyInItsOwnTree(t *testing.T) {
	_, m := start(t, bough.Sequence(sampleTree()))
	mentions(t, m.Restore(must(os.ReadFile("testdata/snapshot-v1.txt"))), "version 1")
	check(t, m.RestoreLasting(must(os.ReadFile("testdata/snapshot-v1.txt"))))
	equal(t, entry(m, "word"), "dock")
	equal(t, dropped(m), "the snapshot is of version 1 and of another tree, so all but the root's entries are dropped")
	_, m = start(t, sampleTree())
	check(t, m.RestoreLasting(must(os.ReadFile("testdata/snapshot-v1.txt"))))
	equal(t, entry(m, "word"), "dock")
}
