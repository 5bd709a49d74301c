package viewer

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
)

func randomTree(r *rand.Rand, depth int) *bough.Node {
	if depth == 0 {
		results := []bough.Status{bough.Running, bough.Running, bough.Failure, bough.Success}
		return bough.Poll(fmt.Sprint("Leaf", r.IntN(1000)), func(any) bough.Status { return results[r.IntN(4)] }, nil)
	}
	a, b := randomTree(r, depth-1), randomTree(r, r.IntN(depth))
	return []*bough.Node{bough.Sequence(a, b), bough.Fallback(a, b), bough.TryCatch(a, b), bough.ParallelAll(1, a, b), bough.Inverter(a)}[r.IntN(5)]
}

func watched(t *testing.T, root *bough.Node, options ...bough.Option) (*bough.Instance, *btrecord.Recorder) {
	tree, err := bough.Compile[any](root)
	if err != nil {
		t.Fatal(err)
	}
	recorder := btrecord.NewRecorder(100)
	return tree.New(nil, append(options, bough.Explain(), bough.WithListener(recorder.Record))...), recorder
}

func TestThePageSaysWhatWhyFailedSays(t *testing.T) {
	late := 0
	for seed := range uint64(300) {
		m, recorder := watched(t, randomTree(rand.New(rand.NewPCG(seed, 0)), 3))
		for tick := int64(1); tick <= 20; tick++ {
			if status, _ := m.Tick(); status != bough.Failure {
				continue
			}
			want, _ := m.WhyFailed()
			lines := Run{Recording: recorder.Recording()}.frame(tick).Headlines
			if !slices.Contains(lines, reason{Tick: tick, Status: "failure", Text: want.Text, Because: want.Because.Index}) {
				t.Fatalf("seed %d, tick %d: got %+v, want %s", seed, tick, lines, want)
			}
			late += strings.Count(want.Text, "earlier tick")
		}
	}
	if late == 0 {
		t.Error("no failure had its cause in an earlier tick")
	}
}

func TestAHaltedActionsPanicIsAHeadline(t *testing.T) {
	m, recorder := watched(t, bough.Go("Drive", func(_ any, ctx context.Context) error {
		<-ctx.Done()
		panic("no brakes")
	}))
	m.Tick()
	err := errors.Join(m.Halt(), m.Wait(t.Context()))
	lines := Run{Recording: recorder.Recording()}.frame(1).Headlines
	if err == nil || len(lines) != 2 || lines[1].Text != err.Error() {
		t.Errorf("got %+v for the error %v", lines, err)
	}
}

func TestCleanupAfterTheLastTickIsShownToItsEnd(t *testing.T) {
	const release = 2
	polls := 0
	m, recorder := watched(t, bough.TryCatch(
		bough.Poll("Carry", func(any) bough.Status { return bough.Running }, nil),
		bough.Poll("Release", func(any) bough.Status {
			polls++
			if polls < 20 {
				return bough.Running
			}
			return bough.Success
		}, nil),
	).With("catch_on_halt", true), bough.WithClock(func() time.Time { return time.Unix(0, 0) }))
	m.Tick()
	m.Halt()
	for range 20 {
		m.Settle()
	}
	run := Run{Recording: recorder.Recording()}
	f := run.frame(1)
	if fmt.Sprint(f.Marks) != "[{0 halted []} {1 halted []} {2 success []}]" {
		t.Errorf("the marks are %+v", f.Marks)
	}
	if want := []reason{remark(1, "halted", "The tree was halted after this tick")}; !slices.Equal(f.Headlines, want) {
		t.Errorf("the headlines are %+v", f.Headlines)
	}
	same(t, said(run, 1, release), "1: Release started because TryCatch was halted", "1: Release succeeded (0 ms)")
}

func TestEntriesAreListedByOwner(t *testing.T) {
	tree, err := bough.Compile[any](bough.Sequence(bough.Script("n := 1"), bough.SubTree("Sub", bough.Script("n := 2; @n := 3"))))
	if err != nil {
		t.Fatal(err)
	}
	recorder := btrecord.NewRecorder(1)
	tree.New(nil, bough.WithGlobals(bough.NewBlackboard()), bough.WithListener(recorder.Record)).Tick()
	want := []entry{{"", "n", "1", "", "added", false}, {"Globals", "n", "3", "", "added", false}, {"Sequence/Sub", "n", "2", "", "added", false}}
	if got := (Run{Recording: recorder.Recording()}).frame(1).Blackboard; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestOfManySubtreesOnlyThoseThatRanAreListed(t *testing.T) {
	call := bough.SubTree("Sub", bough.ScriptCondition("n > 0")).With("n", 1)
	m, recorder := watched(t, bough.Fallback(slices.Repeat([]*bough.Node{call}, 201)...))
	m.Tick()
	if got := (Run{Recording: recorder.Recording()}).frame(1).Blackboard; len(got) != 1 || got[0].Owner != "Fallback/Sub[1]" {
		t.Errorf("got %+v", got)
	}
}

func TestPortsShowTheEntriesThatTheyMean(t *testing.T) {
	drive := bough.Action("Drive", anyPorts{}).With("to", "{goal}").With("speed", "{=}").With("far", "{far}").With("at", "{nowhere}").With("plain", "1")
	call := bough.SubTree("Go", drive.SkipIf("goal == 'x' || speed > 9")).With("goal", "dock").With("speed", "{pace}").With("far", "{@goal}")
	root := bough.Sequence(bough.Script("goal := 'kitchen'; pace := 2; @goal := 'moon'"), call)
	m, recorder := watched(t, root, bough.WithGlobals(bough.NewBlackboard()))
	if _, err := m.Tick(); err != nil {
		t.Fatal(err)
	}
	run := Run{Recording: recorder.Recording()}
	values := func(place int) (texts []string) {
		for _, port := range run.inspect(1, run.keyAt(1, place)).Ports {
			for _, e := range port.Entries {
				texts = append(texts, port.Name+":"+e.Name+"="+e.Value)
			}
		}
		return texts
	}
	same(t, values(3), `to:="dock"`, "speed:=2", `far:="moon"`, "at:=", `_skipIf:goal="dock"`, "_skipIf:speed=2")
	same(t, values(2), "speed:=2", `far:="moon"`)
}

type anyPorts struct{ Ports bough.AnyPorts }

func (anyPorts) Tick(bough.Tick, any) bough.Status { return bough.Running }
