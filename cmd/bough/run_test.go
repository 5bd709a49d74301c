package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// conformanceCase is a tree, what its leaves return, and the trace that must come of it.
type conformanceCase struct {
	Name, XML  string
	Ticks      int
	Period     string
	Blackboard map[string]json.RawMessage
	Leaves     map[string]string // a letter for each tick
	Trace      []struct {
		Status     string
		Events     []string
		Blackboard map[string]any
	}
}

func TestConformance(t *testing.T) {
	suites, _ := filepath.Glob("testdata/conformance/*.jsonl")
	if len(suites) == 0 {
		t.Fatal("no suites")
	}
	for _, suite := range suites {
		data, err := os.ReadFile(suite)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			var c conformanceCase
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			t.Run(c.Name, c.replay)
		}
	}
}

func (c conformanceCase) scenario() string {
	leaves := map[string][]string{}
	for name, letters := range c.Leaves {
		leaves[name] = strings.Split(letters, "")
	}
	scenario := map[string]any{"ticks": c.Ticks, "blackboard": c.Blackboard, "leaves": leaves}
	if c.Period != "" {
		scenario["period"] = c.Period
	}
	text, _ := json.Marshal(scenario)
	return string(text)
}

func (c conformanceCase) replay(t *testing.T) {
	dir := t.TempDir()
	stdout, stderr, code := callBough(t.Context(), "run", saveIn(t, dir, "tree.xml", c.XML), "--scenario", saveIn(t, dir, "s.json", c.scenario()), "--format", "jsonl")
	lines := slices.Collect(strings.Lines(stdout))
	if code > 1 || len(lines) != len(c.Trace) {
		t.Fatalf("exit code %d after %d of %d ticks: %s", code, len(lines), len(c.Trace), stderr)
	}
	letters := map[string]string{"SUCCESS": " S", "FAILURE": " F", "RUNNING": " R", "SKIPPED": " K"}
	for i, want := range c.Trace {
		var got struct {
			Status     string
			Events     []struct{ Node, Event, Status string }
			Blackboard map[string]any
		}
		if err := json.Unmarshal([]byte(lines[i]), &got); err != nil {
			t.Fatal(err)
		}
		var events []string
		for _, e := range got.Events {
			if _, scripted := c.Leaves[e.Node]; scripted {
				events = append(events, e.Node+" "+e.Event+letters[e.Status])
			}
		}
		if got.Status != want.Status || !slices.Equal(events, want.Events) {
			t.Fatalf("tick %d: %s %q, want %s %q", i+1, got.Status, events, want.Status, want.Events)
		}
		for key, value := range want.Blackboard {
			if !closeTo(got.Blackboard[key], value) {
				t.Fatalf("tick %d: %s is %v, want %v", i+1, key, got.Blackboard[key], value)
			}
		}
	}
}

// closeTo takes a bool for 1 or 0, as BehaviorTree.CPP's recorded values do.
func closeTo(got, want any) bool {
	if number, ok := want.(float64); ok {
		if truth, isBool := got.(bool); isBool {
			return truth == (number == 1)
		}
		f, ok := got.(float64)
		return ok && math.Abs(f-number) <= 1e-9*max(1, math.Abs(number))
	}
	return got == want
}

func saveIn(t testing.TB, dir, name, text string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// BenchmarkCommand times whole commands, files read included, on a checklist that is ticked ten times.
func BenchmarkCommand(b *testing.B) {
	for _, nodes := range []int{10, 1000, 100_000} {
		var tree, leaves strings.Builder
		for i := range nodes / 3 {
			fmt.Fprintf(&tree, "<Fallback><Condition ID=\"C%d\"/><Action ID=\"A%d\"/></Fallback>\n", i, i)
			fmt.Fprintf(&leaves, "  C%d: [S, F]\n", i)
		}
		dir := b.TempDir()
		file := saveIn(b, dir, "t.xml", `<root BTCPP_format="4"><BehaviorTree ID="T"><ReactiveSequence>`+tree.String()+"</ReactiveSequence></BehaviorTree></root>")
		scenario := saveIn(b, dir, "s.yaml", "tree: t.xml\nticks: 10\nexpect: {status: SUCCESS}\nleaves:\n"+leaves.String())
		for _, args := range [][]string{{"run", "--scenario", scenario}, {"show", file}, {"test", scenario}} {
			b.Run(fmt.Sprintf("%s/%d", args[0], nodes), func(b *testing.B) {
				for b.Loop() {
					if code := execute(b.Context(), args, nil, io.Discard, io.Discard); code != 0 {
						b.Fatalf("exit code %d", code)
					}
				}
			})
		}
	}
}
