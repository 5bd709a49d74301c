package bough_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

func TestSnapshotAtAnyTickLeavesTheTraceAlone(t *testing.T) {
	forSeeds(t, 1000, func(g *grower) {
		root := g.any(4)
		tree, again := compile(t, root), compile(t, root)
		var steady, moved world
		original, restored := prepare(t, &steady, tree), prepare(t, &moved, again)
		for range randomTicks {
			equal(t, moved.stepAll(restored), steady.stepAll(original))
			if g.IntN(3) > 0 {
				saved := must(restored.Snapshot())
				restored = moved.start(again)
				check(t, restored.Restore(saved))
				equal(t, string(must(restored.Snapshot())), string(saved))
			}
		}
	})
}

func TestSnapshotStartsWorkInFlightAgainOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		starts := make(chan string, 10)
		work := func(name string) *bough.Node {
			return bough.Go(name, func(_ *world, ctx context.Context) error {
				starts <- name
				return sleep(ctx, time.Minute)
			})
		}
		tree := compile(t, bough.Sequence(work("Pick"), work("Carry"), work("Drop")))
		var saved []byte
		first := bough.NewRunner(tree.New(nil))
		time.AfterFunc(90*time.Second, func() {
			first.Post(func(m *bough.Instance) (err error) { saved, err = m.Snapshot(); return err })
			first.Halt()
		})
		_, err := first.Run(t.Context())
		equal(t, err, bough.ErrHalted)

		second := tree.New(nil)
		check(t, second.Restore(saved))
		equal(t, must(second.Run(t.Context())), bough.Success)
		equal(t, drain(starts), "Pick Carry Carry Drop")
	})
}

func TestSnapshotRunsAStartHookAgainWithItsState(t *testing.T) {
	w, m := start(t, bough.Action("Walk", walk{}))
	w.expect(t, m, "start step 1 -> RUNNING", "step 2 -> RUNNING")
	w.expect(t, w.restored(t, m), "start step 3 -> RUNNING", "step 4 -> RUNNING")
	check(t, w.restored(t, m).Halt())
	equal(t, len(w.log), 0) // it had not started again, so there was nothing to halt
}

func (w *world) restored(t *testing.T, m *bough.Instance) *bough.Instance {
	t.Helper()
	restored := w.start(&bough.Tree[*world]{Program: m.Program()})
	check(t, restored.Restore(must(m.Snapshot())))
	return restored
}

// interrupted runs a tree for some ticks, cancels the run, and returns the log with a restored instance.
func interrupted(t *testing.T, root *bough.Node, ticks int) (w *world, restored *bough.Instance, log string) {
	w, m := start(t, root)
	ctx, cancel := context.WithCancel(t.Context())
	m.Listen(func(trace *bough.Trace) {
		if trace.Tick == int64(ticks) {
			cancel()
		}
		w.tick++
	})
	_, err := m.Run(ctx)
	equal(t, err, context.Canceled)
	log, w.log = strings.Join(w.log, " "), nil
	return w, w.restored(t, m), log
}

func TestSnapshotAfterACancelledRunGoesOnWhereItWas(t *testing.T) {
	w, restored, log := interrupted(t, bough.Sequence(act("Pay", "S"), bough.Action("Walk", walk{})), 2)
	equal(t, log, "Pay:S start step 1 step 2 halt")
	w.expect(t, restored, "start step 3 -> RUNNING")

	// An action whose halt hook stopped the motor has to command it again.
	w, restored, log = interrupted(t, bough.Sequence(act("Pay", "S"), bough.Action("Move", move{"gate"})), 2)
	equal(t, log, "Pay:S go:gate stop")
	w.expect(t, restored, "go:gate -> RUNNING")
}

func TestSnapshotAfterACancelledRunKnowsThatCleanupRan(t *testing.T) {
	carry := bough.TryCatch(act("Grasp", "S"), act("Carry", "R"), act("Release", "RRRS")).With("catch_on_halt", true)
	w, restored, log := interrupted(t, bough.Sequence(act("Pay", "S"), carry), 1)
	equal(t, log, "Pay:S Grasp:S Carry:R Carry:halt Release:R Release:R Release:S")
	w.expect(t, restored, "Grasp:S Carry:R -> RUNNING")
}

func TestSnapshotHoldsCleanupThatIsUnderWay(t *testing.T) {
	cleanup := bough.Sequence(act("Lower", "S"), act("Release", "RRRS"))
	w, m := start(t, bough.ReactiveFallback(bough.Sequence(is("C", "FS"), act("Flee", "R")), guarded(act("Carry", "R"), cleanup)))
	w.expect(t, m, "C:F Carry:R -> RUNNING", "C:S Carry:halt Lower:S Release:R -> RUNNING")
	w.expect(t, w.restored(t, m), "Release:R -> RUNNING", "Release:S Flee:R -> RUNNING")
}

type pose struct {
	x, y  float64
	Seen  time.Time
	tags  map[string][]uint64
	raw   string
	cache func() `bt:"-"`
}

type keeper[T any] struct {
	first T
	found *T
	state bough.State[T]
	Out   bough.Out[T] `bt:"out"`
}

func (k keeper[T]) Tick(t bough.Tick, _ *world) bough.Status {
	if t.Starting() {
		*k.state.Of(t) = k.first
		k.Out.Set(t, k.first)
	} else {
		*k.found = *k.state.Of(t)
	}
	return bough.Running
}

func TestSnapshotKeepsUnexportedFieldsAndOddValues(t *testing.T) {
	want := pose{x: math.Inf(-1), y: 0.1, Seen: time.Unix(5, 7).UTC(), tags: map[string][]uint64{"a": {math.MaxUint64}}, raw: "\xff", cache: nil}
	var found pose
	tree := compile(t, bough.Action("Keep", keeper[pose]{first: want, found: &found}).With("out", "{pose}"))
	m, restored := tree.New(nil), tree.New(nil)
	must(m.Tick())
	check(t, restored.Restore(must(m.Snapshot())))
	must(restored.Tick())
	inEntry, _ := restored.Blackboard().Get("pose")
	if !reflect.DeepEqual(found, want) || !reflect.DeepEqual(inEntry, want) {
		t.Fatalf("state %v and entry %v, want %v", found, inEntry, want)
	}
}

func TestSnapshotRefusesStateThatCannotTravel(t *testing.T) {
	type link struct{ to *world }
	_, m := start(t, bough.Action("Keep", keeper[link]{first: link{new(world)}}))
	must(m.Tick())
	_, err := m.Snapshot()
	mentions(t, err, "Keep: field state: to:", "cannot be saved")
}

func TestSnapshotIsRefusedWithTheCause(t *testing.T) {
	root := bough.Sequence(bough.Script("n := 1"), bough.Sleep(time.Second))
	w, m := start(t, root)
	w.step(m)
	saved := must(m.Snapshot())
	refused := func(root *bough.Node, data []byte, want error) {
		t.Helper()
		_, fresh := start(t, root)
		if err := fresh.Restore(data); !errors.Is(err, want) {
			t.Fatalf("restoring %q gave %v, want %v", data, err, want)
		}
		if want != nil {
			equal(t, entry(fresh, "n"), "<nil>")
		}
	}
	for i := range len(saved) - 1 {
		refused(root, saved[:i], bough.ErrSnapshotDamaged)
		if flipped := bytes.Clone(saved); i != len("bough-snapshot ") {
			flipped[i] ^= 2
			refused(root, flipped, bough.ErrSnapshotDamaged)
		}
	}
	refused(root, bytes.Replace(saved, []byte(" 2 "), []byte(" 3 "), 1), bough.ErrSnapshotVersion)
	refused(bough.Sequence(bough.Script("n := 1"), act("Other", "R")), saved, bough.ErrSnapshotOtherTree)
	refused(root.With("_description", "editors' notes do not count"), saved, nil)
	refused(root, bytes.ReplaceAll(saved, []byte("\n"), []byte("\r\n")), nil)
}

// sampleTree has every node that keeps state, each with some after two ticks.
// Its snapshots in testdata must open in every release: change none of them.
func sampleTree() *bough.Node {
	busy, long := func() *bough.Node { return act("Busy", "RRRS") }, 350*time.Millisecond
	never, skipped := bough.AlwaysFailure(), bough.AlwaysSuccess().SkipIf("true")
	return bough.ParallelAll(-1,
		bough.Script("list := '7;8;9'; n := 2; half := 0.5; word := 'dock'; step := 0"),
		bough.Sequence(act("Done", "S"), busy()),
		bough.ReactiveFallback(act("No", "F"), busy()),
		bough.ParallelCount(2, 2, bough.AlwaysSuccess(), never, busy()),
		bough.AsyncSequence(skipped, bough.AlwaysSuccess(), busy()),
		bough.SequenceWithMemory(bough.AlwaysSuccess(), busy()),
		bough.TryCatch(skipped, never, busy()),
		bough.Switch("{n}", []any{1, 2}, never, busy(), never),
		bough.Repeat(3, bough.Sequence(bough.RunOnce(act("Once", "S")), act("Round", "SRRS"))),
		bough.RetryUntilSuccessful(4, bough.Cooldown(long, bough.AlwaysFailure())),
		bough.Repeat(5, bough.ForceSuccess(bough.Cooldown(long, act("Shoot", "S")))),
		bough.ReactiveSequence(bough.Debounce(long, is("Near", "SF")), bough.Sleep(time.Second)),
		bough.Timeout(long, bough.Delay(time.Second, never)),
		bough.KeepRunningUntilFailure(bough.SkipUnlessUpdated("n", act("Fresh", "S"))),
		bough.SubTree("Sub", bough.Loop[int]("{list}", "{item}", bough.Script("@sum := item * scale"))).With("list", "{list}").With("scale", "10"),
		bough.UtilityFallback(never.Score(2), busy().Score(1)),
		bough.RandomFallback(never.Weight(1e9), busy()),
		bough.Action("Count", counting{name: "Count"}),
		nav2.PipelineSequence(nav2.RateController(3, act("Plan", "S")), nav2.NonblockingSequence(bough.ForceSuccess(never), busy())),
		nav2.RecoveryNode(2, act("Try", "FFFS"), nav2.RoundRobin(true, never, act("Fix", "SRRS"), never)),
		bough.Parallel(bough.SuccessOne, bough.FailureAll, nav2.SingleTrigger(act("Fire", "F")), busy()),
		nav2.PersistentSequence("{step}", bough.AlwaysSuccess(), busy()),
	)
}

func TestSnapshotSamplesOpen(t *testing.T) {
	for _, c := range []struct {
		file string
		root *bough.Node
	}{
		{"snapshot-v1.txt", sampleTree()},
		{"snapshot-v2.txt", sampleTree()},
		{"snapshot-v2.txt", bough.Sequence(sampleTree().Named("Edited"))},
	} {
		tree := compile(t, c.root)
		var steady world
		original := steady.start(tree)
		steady.step(original)
		steady.step(original)
		moved := world{tick: steady.tick}
		restored := moved.start(tree)
		check(t, restored.Restore(must(os.ReadFile("testdata/"+c.file))))
		equal(t, dropped(restored), "")
		for range 8 {
			equal(t, moved.step(restored)+entry(restored, "sum"), steady.step(original)+entry(original, "sum"))
		}
	}
}

func TestSnapshotKeepsAResultThatNoTickHasTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		pay := tripOf(func(_ context.Context, p *trip) error { calls.Add(1); p.Place = "till"; return nil })
		book := tripOf(func(context.Context, *trip) error { calls.Add(1); return bough.Permanent(errors.New("no such room")) })
		tree := compile(t, bough.ParallelAll(1, pay, bough.RetryWithBackoff(9, time.Second, book)))
		m, restored := tree.New(nil), tree.New(nil)
		must(m.Tick())
		synctest.Wait()
		check(t, restored.Restore(must(m.Snapshot())))
		equal(t, must(restored.Tick()), bough.Failure)
		mentions(t, must(restored.WhyFailed()).Err, "no such room")
		equal(t, entry(restored, "place"), "till")
		equal(t, calls.Load(), 2)
	})
}

// picks may begin only with an empty hand.
type picks struct{ holding *bool }

func (p picks) CanStart(bough.Tick, *world) bool   { return !*p.holding }
func (p picks) Start(bough.Tick, *world)           { *p.holding = true }
func (picks) Tick(bough.Tick, *world) bough.Status { return bough.Running }

func TestARestoredActionIsNotAskedAgainWhetherItCanStart(t *testing.T) {
	tree := compile(t, bough.Action("Pick", picks{new(bool)}))
	m := tree.New(nil)
	must(m.Tick())
	for range 2 {
		saved := must(m.Snapshot())
		m = tree.New(nil)
		check(t, m.Restore(saved))
	}
	equal(t, must(m.Tick()), bough.Running)
}
