package btrecord_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
)

func outlineOf(t *testing.T, kind bough.Kind) *bough.Program {
	t.Helper()
	def := new(bough.Def)
	root := &bough.Node{ID: "Top", Kind: kind, Def: def, Children: []*bough.Node{{ID: "Plan", Def: def}, {ID: "Drive", Def: def}}}
	program, err := bough.Outline(root)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestImportedFramesAreReadBackWithTheirGapAndEntries(t *testing.T) {
	program, at := outlineOf(t, bough.KindControl), time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)
	im := btrecord.NewImporter(100)
	im.Begin(program, nil)
	im.Add(&bough.Trace{Status: bough.Running, Events: []bough.Event{{Node: 0, Kind: bough.Start}, {Node: 1, Kind: bough.Start}}}, at,
		[]btrecord.Entry{{Name: "goal", Value: "dock"}, {Name: "@site", Value: 7}})
	im.Begin(program, nil)
	im.Begin(program, []*bough.NodeInfo{program.Nodes()[0], program.Nodes()[2]})
	im.Add(&bough.Trace{Status: bough.Running}, at.Add(time.Second), nil)

	var file bytes.Buffer
	if _, err := im.Recording().WriteTo(&file); err != nil {
		t.Fatal(err)
	}
	r, err := btrecord.Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	if gaps := r.Gaps(); !slices.Equal(gaps, []btrecord.Range{{From: 1, To: 2}}) {
		t.Errorf("gaps %v", gaps)
	}
	var ticks []int64
	for f := range r.Frames(r.Range()) {
		ticks = append(ticks, f.Trace.Tick)
		if whole := r.Frame(f.Index); !slices.Equal(f.Nodes, whole.Nodes) || !slices.Equal(f.Blackboard, whole.Blackboard) {
			t.Errorf("in turn %+v, alone %+v", f, whole)
		}
	}
	if !slices.Equal(ticks, []int64{1, 3}) {
		t.Errorf("ticks %v", ticks)
	}
	first, last := r.Frame(0), r.Frame(2)
	if first.Trace.Tick != 1 || !first.Time.Equal(at) || first.Blackboard[0].Value != "dock" || first.Globals[0].Name != "site" {
		t.Errorf("first frame %+v", first)
	}
	if last.Trace.Tick != 3 || last.Nodes[1].Running || !last.Nodes[2].Running || len(last.Blackboard) > 0 {
		t.Errorf("last frame %+v", last)
	}
}

func TestAStreamHasEveryImportedFrameBeforeItIsClosed(t *testing.T) {
	programs := []*bough.Program{outlineOf(t, bough.KindControl), outlineOf(t, bough.KindUnknown)}
	var file bytes.Buffer
	w := btrecord.NewWriter(&file)
	defer w.Close()
	im := btrecord.NewImporter(10)
	im.StreamTo(w)
	for i := range 900 {
		if i%300 == 0 {
			w.Flush() // so that the frame after the gap has to wake the writer
			im.Begin(programs[i/300%2], nil)
		}
		im.Add(&bough.Trace{Status: bough.Running}, time.Unix(int64(i), 0), []btrecord.Entry{{Name: "i", Value: i}})
	}
	w.Flush()
	r, err := btrecord.Read(bytes.NewReader(file.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	var count int64
	for f := range r.Frames(r.Range()) {
		if f.Blackboard[0].Value != count || f.Trace.Tick != count+count/300+1 {
			t.Fatalf("frame %d is tick %d, with %v", count, f.Trace.Tick, f.Blackboard)
		}
		count++
	}
	if count != 900 || len(r.Gaps()) != 2 || w.Dropped() != 0 {
		t.Errorf("%d frames, %d dropped, and the gaps %v", count, w.Dropped(), r.Gaps())
	}
}

func TestNoCauseIsDrawnFromRulesThatAreNotKnown(t *testing.T) {
	events := []bough.Event{
		{Node: 0, Kind: bough.Resume}, {Node: 1, Kind: bough.Start}, {Node: 1, Kind: bough.Finish, Status: bough.Failure},
		{Node: 2, Kind: bough.Start}, {Node: 2, Kind: bough.Halt}, {Node: 0, Kind: bough.Finish, Status: bough.Failure},
	}
	trace := &bough.Trace{Program: outlineOf(t, bough.KindUnknown), Events: events}
	for event, want := range map[int]string{3: "Drive started", 4: "Drive was halted by Top", 5: "Top failed after Plan failed"} {
		if got := trace.Why(event).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	trace.Reasons = []bough.Reason{{Event: 4, Err: errors.New("nobody knows why")}}
	if got := trace.Why(4); got.Text != "Drive was halted: nobody knows why" || got.Because != nil {
		t.Errorf("got %v", got)
	}
}
