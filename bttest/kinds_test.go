package bttest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
)

func TestKindsGiveScriptedLeavesTheHandover(t *testing.T) {
	drive := (&bough.Node{ID: "Drive"}).With("error", "{error}")
	tree := bough.ReactiveFallback(bough.Sequence(&bough.Node{ID: "Danger"}, &bough.Node{ID: "Stop"}), drive)
	const common = "ticks: 3\nleaves:\n  Danger: [F, S]\n"
	for name, text := range map[string]string{
		"with none, the start comes first": `  Drive: R
expect: {ticks: {2: {events: [Danger SUCCESS, Stop SUCCESS, halt Drive]}}}`,
		"a halt hook takes a result, and writes": `  Drive: [R, {status: R, outputs: {error: 3}}]
kinds: {Drive: polled, Danger: condition}
expect: {ticks: {2: {status: S, blackboard: {error: 3}}}}`,
		"outside work is waited for": `  Drive: [R, R, F]
kinds: {Drive: outside, Danger: condition}
expect: {ticks: {2: R, 3: S}}`,
		"and gives its outputs": `  Drive: {status: S, outputs: {error: 0}}
  ReactiveFallback/Sequence/Danger: F
kinds: {Drive: outside}
expect: {ticks: {1: R, 2: {status: S, blackboard: {error: 0}}}}`,
		"or publishes them as it runs": `  Drive: {status: [{status: R, outputs: {error: 1}}]}
  ReactiveFallback/Sequence/Danger: F
kinds: {Drive: outside}
expect: {ticks: {2: {status: R, blackboard: {error: 1}}}}`,
		"a refusal disturbs nothing": `  Drive: R
  Stop: F
kinds: {Drive: polled, Stop: instant+ask}
expect: {never: [halt Drive]}`,
		"a start hook needs no condition": `  Drive: R
  Stop: F
kinds: {Drive: polled, Stop: polled+start}
expect: {order: [halt Drive, start Drive]}`,
	} {
		s, err := bttest.Parse("s.yaml", []byte(common+text))
		if err == nil {
			err = bttest.Real[any]{}.Check(t.Context(), tree, s)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWrongKindsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"kinds: {Drive: poled}": `s.yaml:1: a kind is one of condition, instant`,
		"kinds: {Driv: polled}": `s.yaml:1: the tree has no leaf with the name or ID "Driv"; did you mean "Drive"?`,
	} {
		s, err := bttest.Parse("s.yaml", []byte(text))
		if err == nil {
			_, err = bttest.NewPlayer(&bough.Node{ID: "Drive"}, s)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestInputsAreSeenOnEveryKindOfLeaf(t *testing.T) {
	drive := (&bough.Node{ID: "Drive"}).With("speed", "2").With("goal", "{goal}")
	for _, kind := range []string{"condition", "instant", "instant+start+ask", "polled", "polled+start", "polled+ask", "outside"} {
		for speed, want := range map[string]string{"2": "<nil>", "3": "at start 1 of Drive, its port speed is 2, want 3"} {
			text := fmt.Sprintf("ticks: 1\nblackboard: {goal: dock}\nkinds: {Drive: %s}\nexpect: {inputs: {Drive: {goal: dock, speed: %s}}}", kind, speed)
			s, err := bttest.Parse("s.yaml", []byte(text))
			if err == nil {
				err = bttest.Real[any]{}.Check(t.Context(), drive, s)
			}
			if got := strings.ReplaceAll(fmt.Sprint(err), `"`, ""); !strings.Contains(got, want) {
				t.Errorf("%s: got %s, want %s", kind, got, want)
			}
		}
	}
}
