package explore_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/internal/explore"
)

// sensing is an action with an output to each of the entries e0, e1 and so on.
func sensing(outputs int) *bough.Node {
	var ports []bough.DynamicPort
	for i := range outputs {
		name := fmt.Sprint("e", i)
		ports = append(ports, bough.DynamicPort{Name: name, Direction: bough.Output, Default: "{" + name + "}"})
	}
	return bough.Dynamic("Sense", ports, nil)
}

func TestACoarseSearchDoesNotBranchOnEachOutput(t *testing.T) {
	const outputs = 12
	children := []*bough.Node{sensing(outputs)}
	for i := range outputs {
		children = append(children, bough.ScriptCondition(fmt.Sprintf("e%d > 0", i)))
	}
	explore.Impatiently(func() {
		result, err := btverify.Verify(t.Context(), bough.ReactiveSequence(children...), btverify.Options{MaxStates: 20})
		if err != nil || result.Verdict != btverify.Proved {
			t.Errorf("got %v, %v", result, err)
		}
	})
}

func TestACoarseSearchSeesAnEntryBothSetAndCleared(t *testing.T) {
	twice := func(reader *bough.Node) *bough.Node {
		return bough.Sequence(sensing(1), bough.Inverter(sensing(1)), reader)
	}
	for want, root := range map[btverify.Verdict]*bough.Node{
		btverify.Errored: bough.Sequence(sensing(1), bough.KeepRunningUntilFailure(bough.Fallback(sensing(1), bough.ScriptCondition("e0 > 0")))),
		btverify.Refuted: twice(bough.Switch("{e0}", []any{1, 2}, bare("A"), bare("B"), bare("B"))),
	} {
		claim := btverify.Always("true")
		if want == btverify.Refuted {
			claim = btverify.Never("ticked('A')")
		}
		explore.Impatiently(func() {
			result, err := btverify.Verify(t.Context(), root, btverify.Options{Domains: map[string][]any{"e0": {1}}}, claim)
			if err != nil || result.Verdict != want {
				t.Errorf("got %v, %v; want %v", result, err, want)
			}
		})
	}
}

func TestAClearedEntryIsFoundInAWideTree(t *testing.T) {
	// Each tick may end in any of 256 states, and the search may keep only a few ticks' worth of them.
	var flips []*bough.Node
	first := map[string]any{}
	for i := range 8 {
		name := fmt.Sprint("n", i)
		first[name] = 0
		flip := bough.Script(fmt.Sprintf("%[1]s := (%[1]s == 0 ? 1 : %[1]s == 1 ? 2 : %[1]s == 2 ? 3 : 0)", name))
		flips = append(flips, bough.ForceSuccess(bough.Sequence(bare("C"), flip)))
	}
	decide := &bough.Node{ID: "Decide"}
	root := bough.Sequence(bough.ScriptCondition("mode != 'off'"), bough.Sequence(flips...), decide.With("mode", "{mode}"))
	explore.Briefly(func() {
		result, err := btverify.Verify(t.Context(), root, btverify.Options{Blackboard: first, MaxStates: 2000})
		if err != nil || result.Err == nil || !strings.Contains(result.Err.Error(), `"mode" has no value`) {
			t.Errorf("got %v, %v", result, err)
		}
	})
}
