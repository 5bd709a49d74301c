package handover

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough/internal/analysis/facts"
)

var kinds = map[string]Node{
	"RF":  {Facts: &facts.Node{Flow: facts.InOrder, While: facts.Failure, Reactive: true}},
	"RS":  {Facts: &facts.Node{Flow: facts.InOrder, While: facts.Success, Reactive: true}},
	"F":   {Facts: &facts.Node{Flow: facts.InOrder, While: facts.Failure}},
	"S":   {Facts: &facts.Node{Flow: facts.InOrder, While: facts.Success}},
	"P":   {Facts: &facts.Node{Flow: facts.SideBySide}, Concurrent: true},
	"if":  {Facts: &facts.Node{}, Role: Condition},
	"do":  {Facts: &facts.Node{}, Role: Instant},
	"run": {Facts: &facts.Node{}, Role: Polled, Holds: true},
	"ask": {Facts: &facts.Node{}, Role: Polled, Holds: true, Guarded: true},
	"go":  {Facts: &facts.Node{}, Role: Outside, Holds: true},
}

// parse reads a tree such as "RF[ RS[ if run ] run ]". Its nodes are numbered from 0, as they are written.
func parse(text string) (tree Tree) {
	var open []int
	for word := range strings.FieldsSeq(text) {
		if word == "]" {
			tree[open[len(open)-1]].End, open = len(tree), open[:len(open)-1]
			continue
		}
		name, isParent := strings.CutSuffix(word, "[")
		if isParent {
			open = append(open, len(tree))
		}
		tree = append(tree, kinds[name])
		tree[len(tree)-1].End = len(tree)
	}
	return tree
}

func TestRivals(t *testing.T) {
	for _, c := range []struct{ why, tree, want string }{
		{"a condition chooses an action", "RF[ RS[ if run ] run ]", "3 halts 4-4"},
		{"an instant one too", "RF[ S[ if do ] run ]", "3 halts 4-4"},
		{"with no condition, an action is its own guard", "RF[ run run ]", ""},
		{"unless it asks first", "RF[ ask run ]", "1 halts 2-2"},
		{"a step that lets the running action go on", "RS[ S[ if do ] run ]", ""},
		{"a failed condition chooses a long action", "RS[ F[ if run ] run ]", "3 halts 4-4"},
		{"a condition outside the child has chosen nothing in it", "S[ if RF[ run run ] ]", ""},
		{"rivals nest", "RF[ RF[ S[ if run ] run ] do run ]", "4 halts 5-5, 4 halts 6-7, 5 halts 6-7"},
		{"a plain node has none", "F[ S[ if run ] run ]", ""},
	} {
		var got []string
		for action, rival := range Rivals(parse(c.tree)) {
			for ; rival != nil; rival = rival.Outer {
				got = append(got, fmt.Sprintf("%d halts %d-%d", action, rival.First, rival.End-1))
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: %s gave %q, want %q", c.why, c.tree, got, c.want)
		}
	}
}

func TestStarved(t *testing.T) {
	for tree, want := range map[string][]Starvation{
		"RS[ go go ]":                 {{0, 1, 2}},
		"RF[ go go ]":                 {{0, 1, 2}},
		"RS[ if S[ do go ] S[ go ] ]": {{0, 4, 6}},
		"RS[ F[ if go ] go ]":         nil,
		"RS[ do go ]":                 nil,
		"RS[ go if ]":                 nil,
		"S[ go go ]":                  nil,
	} {
		if got := Starved(parse(tree)); !slices.Equal(got, want) {
			t.Errorf("%s gave %v, want %v", tree, got, want)
		}
	}
}

func TestLedgerKeepsLanesApartWhileTheirForkRuns(t *testing.T) {
	const left, inner, right, after = 2, 4, 5, 6
	lanes, forks := Lanes(parse("S[ P[ go P[ go go ] ] go ]"))
	var ledger Ledger
	expect := func(want ...int) {
		t.Helper()
		blocked := slices.DeleteFunc([]int{left, inner, right, after}, func(n int) bool { return !ledger.Blocks(lanes[n]) })
		if !slices.Equal(blocked, want) {
			t.Fatalf("%v are blocked, want %v", blocked, want)
		}
	}
	expect()
	claim := ledger.Add(lanes[inner])
	expect(inner, after)
	ledger.End(forks[3])
	expect(inner, right, after)
	ledger.End(forks[1])
	expect(left, inner, right, after)

	// What is halted in the fork's next run is kept apart again, and the older work is not.
	later := ledger.Add(lanes[left])
	expect(left, inner, right, after)
	ledger.Remove(claim)
	expect(left, after)
	ledger.Remove(later)
	expect()
	if !ledger.Empty() {
		t.Error("the ledger is not empty")
	}
}

func TestCleanupWaitsForWorkUnderWayAndNotForOtherCleanupThatIsOwed(t *testing.T) {
	var ledger Ledger
	halted, first, second := ledger.Add(nil), ledger.Owe(nil), ledger.Owe(nil)
	steps := []struct {
		change  func()
		delayed bool
	}{
		{func() {}, true},
		{func() { ledger.Remove(halted) }, false},
		{func() { ledger.Begin(&first) }, true},
		{func() { ledger.Remove(first) }, false},
	}
	for i, step := range steps {
		step.change()
		if ledger.Delays(second) != step.delayed || !ledger.Blocks(nil) {
			t.Fatalf("after step %d, delayed is %v and blocked is %v", i, ledger.Delays(second), ledger.Blocks(nil))
		}
	}
}

func TestAttemptsOutlastTheWrapOfTheirBeat(t *testing.T) {
	attempts := Attempts{255, 254, FirstBeat, 0}
	attempts.Wrap()
	for i, want := range []bool{true, false, false, false} {
		if FirstBeat.Follows(attempts[i]) != want {
			t.Errorf("attempt %d counts as the last tick's: %v", i, !want)
		}
	}
}
