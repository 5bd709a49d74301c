package bttest_test

import (
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
)

func TestWritingASubtreesOwnEntries(t *testing.T) {
	dock := bough.SubTree("Dock", bough.ScriptCondition("isSet(n) && n > 1").Named("Big"))
	root := bough.Fallback(dock, dock, bough.SetBlackboard("copy", "{Dock/root}"))
	for text, want := range map[string]string{
		`blackboard: {Dock/n: 1, n: 5}`:                                  "Big:F Big:F SetBlackboard:F",
		`blackboard: {Dock/n: 2}`:                                        "Big:S",
		`blackboard: {"Fallback/Dock[2]/n": 2}`:                          "Big:F Big:S",
		`blackboard: {Dock/root: 2}`:                                     "Big:F Big:F SetBlackboard:S",
		"ticks: 2\nblackboard: {Dock/n: 2}\nwrites: {2: {Dock/n: null}}": "Big:S | Big:F Big:F SetBlackboard:F",
	} {
		if got, err := play(t, root, text); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
	if _, err := play(t, root, "\nblackboard: {Dock/m: 1}"); err == nil || !strings.Contains(err.Error(), `s.yaml:2: the subtree Fallback/Dock[1] has no entry "m"`) {
		t.Errorf("a misspelt entry gives %v", err)
	}
	bttest.Real[any]{}.RunTree(t, root, scenario(t, "writes: {1: {Dock/n: null}}\nexpect: {status: FAILURE}"))
}
