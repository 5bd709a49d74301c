package render

import (
	"slices"
	"testing"

	"github.com/bough/bough"
)

func TestNamesakesAreToldApart(t *testing.T) {
	leaf := func(id string) *bough.Node { return &bough.Node{ID: id} }
	visit := bough.SubTree("Visit", leaf("Drive"))
	root := bough.Sequence(
		leaf("Go").With("speed", 1).With("to", "a"), leaf("Go").With("speed", 1).With("to", "b"),
		visit.With("room", "hall"), visit.With("room", "lab"),
		bough.Fallback(leaf("Wait"), leaf("Wait")).Named("Rest"), leaf("Wait"), leaf("Alone"),
	)
	want := []string{"", "to: a", "to: b", "room: hall", "in Visit room: hall", "room: lab", "in Visit room: lab", "", "in Rest #1", "in Rest #2", "", ""}
	if got := Of("", root).Asides(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
