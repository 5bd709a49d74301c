package bough_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

// parentOver puts a built-in node over children that grow makes.
func (g *grower) parentOver(grow func() *bough.Node) *bough.Node {
	switch g.IntN(8) {
	case 0, 1:
		return pick(g, bough.Sequence, bough.Fallback, bough.AsyncSequence, bough.AsyncFallback, bough.SequenceWithMemory)(grow(), grow())
	case 2:
		return pick(g, bough.TryCatch(), bough.IfThenElse(), bough.WhileDoElse(), nav2.RecoveryNode(1, nil, nil)).Over(grow(), grow())
	case 3:
		return pick(g, bough.TryCatch, bough.IfThenElse, bough.Sequence)(grow(), grow(), grow())
	case 4:
		return pick(g, bough.ParallelAll(1), bough.ParallelCount(-1, 1), bough.Parallel(bough.SuccessAll, bough.FailureOne),
			bough.Parallel(bough.SuccessOne, bough.FailureAll), nav2.PipelineSequence(), nav2.NonblockingSequence(),
			bough.UtilityFallback()).Over(grow(), grow())
	case 5:
		return pick(g, bough.Repeat, bough.RetryUntilSuccessful)(1+g.IntN(2), grow())
	case 6:
		return pick(g, bough.Timeout(time.Hour, nil), bough.Delay(period, nil), bough.Delay(0, nil),
			bough.RetryWithBackoff(2, period, nil), bough.SubTree("Sub", nil)).Over(grow())
	}
	return pick(g, bough.Inverter, bough.ForceSuccess, bough.ForceFailure)(grow())
}

func (g *grower) branchOf(depth int, leaves ...*bough.Node) *bough.Node {
	if depth == 0 || g.IntN(4) == 0 {
		return pick(g, leaves...)
	}
	return g.parentOver(func() *bough.Node { return g.branchOf(depth-1, leaves...) })
}

// Where all goes well, the compiler can tell whether a chosen branch takes over, whatever nodes it is made of.
func TestAChosenBranchHaltsItsRivalFirstOrNotAtAll(t *testing.T) {
	takeovers, steps := 0, 0
	forSeeds(t, 3000, func(g *grower) {
		body := g.branchOf(3, instant("Step", "S"), instant("Step", "S"), act("Long", "R"), bough.AlwaysFailure(), bough.Sleep(time.Hour))
		root := pick(g,
			bough.ReactiveSequence(bough.Fallback(is("C", "SF"), body), act("Drive", "R")),
			bough.ReactiveFallback(bough.Sequence(is("C", "FS"), body), act("Drive", "R")))
		w, m := start(t, root)
		w.step(m)
		line := w.step(m)
		calls := strings.Fields(line)
		switch halt := slices.Index(calls, "Drive:halt"); {
		case halt < 0:
			steps++
		case halt == 1 && (!slices.Contains(calls, "Drive:R") || slices.ContainsFunc(m.Program().Nodes(), isHardToForesee)):
			takeovers++
		default:
			t.Errorf("%s\n%s", line, shapeOf(body))
		}
	})
	if takeovers < 1000 || steps < 300 {
		t.Fatalf("only %d takeovers and %d steps were tried", takeovers, steps)
	}
}

// isHardToForesee is true of a node that is taken to run if any child does, though another may end it first.
func isHardToForesee(n *bough.NodeInfo) bool {
	return n.Node.Def.Shape.Concurrent || n.Node.ID == "UtilityFallback"
}

func shapeOf(n *bough.Node) string {
	var parts []string
	for _, attr := range n.Attrs {
		parts = append(parts, attr.Value)
	}
	for _, child := range n.Children {
		parts = append(parts, shapeOf(child))
	}
	return n.ID + "[" + strings.Join(parts, " ") + "]"
}

// lottery is an executor whose jobs end, either way, when it is told.
type lottery struct{ jobs []*bough.Job }

func (l *lottery) Start(job *bough.Job)  { l.jobs = append(l.jobs, job) }
func (l *lottery) Cancel(job *bough.Job) { job.Finish(nil, nil) }

func (l *lottery) draw(g *grower) {
	for _, job := range l.jobs {
		job.Finish(nil, pick(g, nil, context.Canceled))
	}
	l.jobs = nil
}

// A branch starves what follows it if that never gets three ticks in a row.
func TestATreeIsRefusedOnlyIfItsWorkStarves(t *testing.T) {
	work := bough.Go("Work", func(*world, context.Context) error { return nil })
	refused := 0
	forSeeds(t, 1500, func(g *grower) {
		coin := bough.If("Coin", func(*world) bool { return g.IntN(2) == 0 })
		reactive, first := pick(g, bough.ReactiveSequence, bough.ReactiveFallback), g.branchOf(2, work, work, coin)
		if bough.Validate(reactive(first, work)) == nil {
			return
		}
		refused++
		var jobs lottery
		w, m := start(t, reactive(first, act("Drive", "R")), bough.WithExecutor(&jobs))
		for range 50 {
			if strings.Count(w.step(m)+w.step(m)+w.step(m), "Drive:R") == 3 {
				t.Errorf("refused, though Drive goes on:\n%s", shapeOf(reactive(first)))
				return
			}
			jobs.draw(g)
		}
	})
	if refused < 300 {
		t.Fatalf("only %d trees were refused", refused)
	}
}

func TestABranchThatGivesWayAtOnceRestartsItsRivalOnce(t *testing.T) {
	tried := 0
	forSeeds(t, 2500, func(g *grower) {
		body := g.branchOf(3, instant("Aim", "S"), instant("Shoot", "F"), act("Attack", "F"), is("Near", "S"), is("Armed", "F"))
		alone, m := start(t, body)
		failsAtOnce := strings.Count(alone.step(m)+alone.step(m), "FAILURE") == 2
		if !failsAtOnce || slices.ContainsFunc(m.Program().Nodes(), isHardToForesee) {
			return
		}
		tried++
		drive := bough.Go("Drive", func(*world, context.Context) error { return nil })
		branch := pick(g, bough.Sequence, bough.ReactiveSequence)(is("C", "FS"), body)
		root := bough.ReactiveFallback(branch, pick(g, act("Patrol", "R"), drive, guarded(drive, act("Stow", "S"))))
		halts := 0
		w, m := start(t, pick(g, root, bough.Repeat(2, root)), bough.WithExecutor(new(lottery)), bough.WithListener(func(trace *bough.Trace) {
			for _, e := range trace.Events {
				if label := trace.Node(e).Label(); e.Kind == bough.Halt && (label == "Drive" || label == "Patrol") {
					halts++
				}
			}
		}))
		for range 20 {
			w.step(m)
		}
		if halts > 1 {
			t.Errorf("%d halts\n%s", halts, shapeOf(root))
		}
	})
	if tried < 300 {
		t.Fatalf("only %d branches were tried", tried)
	}
}

func TestAParentCannotBeUrgent(t *testing.T) {
	stop := instant("Stop", "S")
	expectRefused(t, bough.Sequence(stop).Urgent(), "only an action can be urgent")
	expectRefused(t, bough.SubTree("Emergency", stop).Urgent(), "only an action can be urgent")
}

func TestUnderTheFirstRulesAChosenActionIsNotBegunAgain(t *testing.T) {
	asStored := compile(t, bough.AlwaysSuccess()).New(nil).Internals().AsStored(nil, true)
	w := new(world)
	m := w.start(compile(t, bough.ReactiveFallback(when(is("C", "FS"), act("Flee", "R")), act("Patrol", "R")), asStored))
	w.expect(t, m, "C:F Patrol:R -> RUNNING", "C:S Flee:R Patrol:halt -> RUNNING", "C:S Flee:R -> RUNNING")
}

// The cleanup is ticked twice in the second tick: for its urgent step, and again once Drive has returned.
func TestAnActionThatOnlyWaitedInCleanupIsStillChosen(t *testing.T) {
	asked := 0
	isNear := bough.If("IsNear", func(*world) bool {
		asked++
		return asked != 2
	})
	drive := bough.Go("Drive", func(*world, context.Context) error { return nil })
	cleanup := bough.Sequence(instant("Alarm", "S").Urgent(), bough.ReactiveFallback(when(isNear, act("Dock", "R")), act("Park", "R")))
	w, m := start(t, bough.ReactiveSequence(is("C", "SFF"), guarded(drive, cleanup)), bough.WithExecutor(new(lottery)))
	w.expect(t, m, "C:S -> RUNNING", "C:F Alarm:S Park:R -> FAILURE", "Park:halt Dock:R C:F -> FAILURE")
}
