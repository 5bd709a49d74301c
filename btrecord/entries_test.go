package btrecord_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
)

func TestEntriesThatComeAndGoDoNotPileUp(t *testing.T) {
	const ticks = 30_000
	tree, err := bough.Compile[any](bough.AlwaysSuccess())
	if err != nil {
		t.Fatal(err)
	}
	recorder := btrecord.NewRecorder(10)
	m := tree.New(nil, bough.WithListener(recorder.Record))
	for i := range ticks {
		m.Blackboard().Set(fmt.Sprint("order", i-1), nil)
		m.Blackboard().Set(fmt.Sprint("order", i), i)
		m.Tick()
	}
	var file bytes.Buffer
	recording := recorder.Recording()
	if _, err := recording.WriteTo(&file); err != nil || file.Len() > ticks/2 {
		t.Errorf("ten ticks take %d bytes: %v", file.Len(), err)
	}
	last := recording.Frame(ticks - 1)
	var got string
	for _, entry := range last.Blackboard {
		got += fmt.Sprintf("%s=%v ", entry.Name, entry.Value)
	}
	if want := "order29998=<nil> order29999=29999 "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
