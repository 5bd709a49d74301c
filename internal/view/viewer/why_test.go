package viewer

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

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

func watched(t *testing.T, root *bough.Node) (*bough.Instance, *btrecord.Recorder) {
	tree, err := bough.Compile[any](root)
	if err != nil {
		t.Fatal(err)
	}
	recorder := btrecord.NewRecorder(100)
	return tree.New(nil, bough.Explain(), bough.WithListener(recorder.Record)), recorder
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
			if !slices.Contains(lines, reason{tick, "failure", want.Text, 0, want.Because.Index}) {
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
