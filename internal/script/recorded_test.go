package script

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// TestRecorded replays scripts whose results were recorded from
// BehaviorTree.CPP 4.10.0: some statements, then a condition.
func TestRecorded(t *testing.T) {
	data, err := os.ReadFile("testdata/recorded.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct {
			Script     string
			Truth      bool
			Blackboard map[string]any
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		w := newWorld(t)
		s := w.compile(t, c.Script)
		if truth, err := s.Test(w.slots); err != nil || truth != c.Truth {
			t.Errorf("%s is %v, %v", c.Script, truth, err)
		}
		for name, want := range c.Blackboard {
			v := w.entry(name).Load()
			if f, ok := v.Number(); ok && f != want || !ok && v.Any() != want {
				t.Errorf("%s left %s = %v, want %v", c.Script, name, v, want)
			}
		}
	}
}
