package bough_test

import (
	"errors"
	"maps"
	"reflect"
	"testing"

	"github.com/bough/bough"
)

type (
	gear    int
	parcel  struct{ Weight float64 }
	dock    struct{ Bay bay }
	bay     string
	reading struct{ Volts float32 }
)

func TestSnapshotRestoresEveryTypeThatTheTreeMentions(t *testing.T) {
	build := func() *bough.Instance {
		return compile(t, bough.Sequence(
			bough.SetBlackboard("dock", dock{"north"}),
			bough.Script("reading := measure()"),
			bough.Loop[parcel]("{parcels}", "{parcel}", bough.Sleep(period)),
		), bough.Enum("HIGH", gear(2)), bough.Func("measure", func() reading { return reading{12} })).New(nil)
	}
	m, restored := build(), build()
	for name, value := range map[string]any{
		"gear": gear(2), "parcels": []parcel{{1}, {2}}, "next": &parcel{3}, "bay": bay("south"),
		"grid": [][]float64{{1}}, "corner": [2]int{3, 4}, "names": map[[2]int][]gear{{1, 2}: {3}}, "mixed": []any{gear(1), new(5)},
	} {
		check(t, m.Blackboard().Set(name, value))
	}
	must(m.Tick())
	check(t, restored.Restore(must(m.Snapshot())))
	if got, want := maps.Collect(restored.Blackboard().All()), maps.Collect(m.Blackboard().All()); !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestSnapshotRefusesWhatRestoreWould(t *testing.T) {
	for _, value := range []any{parcel{1}, gear(1), []any{dock{}}, errors.New("jammed")} {
		_, m := start(t, bough.AlwaysSuccess())
		check(t, m.Blackboard().Set("load", value))
		_, err := m.Snapshot()
		mentions(t, err, `entry "load"`, "EntryOf")
	}
	_, m := start(t, bough.Action("Keep", keeper[any]{first: parcel{1}}))
	must(m.Tick())
	_, err := m.Snapshot()
	mentions(t, err, "Keep: field state", "parcel")

	_, restored := start(t, m.Program().Root())
	must(bough.EntryOf[parcel](m.Blackboard(), "load"))
	must(bough.EntryOf[parcel](restored.Blackboard(), "load"))
	check(t, restored.Restore(must(m.Snapshot())))
}

func TestSnapshotKeepsAPause(t *testing.T) {
	root := bough.Sequence(bough.Sleep(2*period), act("Drive", "R"))
	w, m := start(t, root)
	w.expect(t, m, "-> RUNNING")
	check(t, m.Pause())
	w, restored := start(t, root)
	check(t, restored.Restore(must(m.Snapshot())))
	w.expect(t, restored, "-> RUNNING", "-> RUNNING", "-> RUNNING")
	check(t, restored.Resume())
	w.expect(t, restored, "-> RUNNING", "Drive:R -> RUNNING")
}

type (
	creature interface{ hunger() int }
	wolf     struct{ Meals int }
	lamb     struct{ Meals int }
)

func (w *wolf) hunger() int { return -w.Meals }
func (l *lamb) hunger() int { return -l.Meals }

func TestSnapshotRefusesAnAgentOfAnotherTypeThatTheTreeTakes(t *testing.T) {
	m := must(bough.Compile[creature](bough.AlwaysSuccess())).New(new(wolf))
	check(t, must(bough.EntryOf[[]*lamb](m.Blackboard(), "prey")).Set([]*lamb{{}}))
	_, err := m.Snapshot()
	mentions(t, err, `"prey"`, "an agent")
}
