package bough_test

import (
	"fmt"
	"testing"

	"github.com/bough/bough"
)

func TestWatcherReportsEachChangeOnce(t *testing.T) {
	b := bough.NewBlackboard()
	watcher := b.Watch()
	for i, step := range []struct {
		name  string
		value any
		want  string
	}{
		{"a", 1, "0 a 1"},
		{"a", 1, ""},
		{"a", 1.0, "0 a 1"},
		{"b", []int{2}, "1 b [2]"},
		{"b", []int{2}, "1 b [2]"},
		{"a", nil, "0 a <nil>"},
		{"a", nil, ""},
	} {
		b.Set(step.name, step.value)
		got := ""
		for _, change := range watcher.Changes() {
			got += fmt.Sprintf("%d %s %v", change.Index, change.Name, change.Value())
		}
		if got != step.want {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}
