package changes_test

import (
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/internal/explore/changes"
	"github.com/bough/bough/nav2"
)

func leaf(id string) *bough.Node { return &bough.Node{ID: id} }

var nodes = map[string]string{"InTurn": "Sequence", "Either": "Fallback"}

// nodesIn returns the stand-ins for the roots.
func nodesIn(roots ...*bough.Node) map[string]string {
	named := map[string]string{}
	for _, root := range roots {
		if nodes[root.ID] != "" {
			named[root.ID] = nodes[root.ID]
		}
	}
	return named
}

func TestEditsAreListedAndLevelledOut(t *testing.T) {
	a, b, c, d := leaf("A"), leaf("B"), leaf("C"), leaf("D")
	safe := &bough.Node{ID: "IsSafe", Kind: bough.KindCondition}
	for _, test := range []struct {
		before, after *bough.Node
		list, rest    string
	}{
		{bough.Sequence(a, b), bough.Sequence(a, b).With("_description", "x"), "", "as it is"},
		{bough.Sequence(a, b), bough.Sequence(a, c, b), "added C to Sequence", "same"},
		{bough.Sequence(a, bough.Inverter(bough.Fallback(c, d)), b), bough.Sequence(a, b), "removed Inverter[C, D] from Sequence", "same"},
		{bough.Sequence(a, b), bough.Sequence(a, bough.ForceSuccess(c), b), "added ForceSuccess[C] to Sequence", "same"},
		{bough.Sequence(a, b), bough.Sequence(a, bough.ForceFailure(c), b), "added ForceFailure[C] to Sequence", "different"},
		{bough.Fallback(a, b), bough.Fallback(a, bough.ForceSuccess(c), b), "added ForceSuccess[C] to Fallback", "different"},
		{bough.Sequence(a, b), bough.Sequence(a, bough.KeepRunningUntilFailure(c), b), "added KeepRunningUntilFailure[C] to Sequence", "different"},
		{bough.Sequence(a, b), bough.Sequence(a, bough.Repeat(bough.Forever, c), b), "added Repeat[C] to Sequence", "different"},
		{bough.Sequence(a, b), bough.Sequence(a, c.FailureIf("stuck"), b), "added C to Sequence", "different"},
		{bough.Fallback(a, b), bough.Fallback(a, c.SkipIf("quiet"), b), "added C to Fallback", "same"},
		{leaf("InTurn").Over(a, b), leaf("Either").Over(a, b), "renamed InTurn to Either", "as it is"},
		{bough.Sequence(a, b), bough.Sequence(a.Named("First"), leaf("E")), "renamed A to First (A); renamed B to E", "same"},
		{a.With("x", 1).With("y", 2), a.With("y", 3).With("z", "{k}"), `ports A: -x="1", y="2" -> "3", +z="{k}"`, "same"},
		{bough.Sequence(a, b, c, d), bough.Sequence(b, c, d, a), "moved A after D in Sequence", "as it is"},
		{bough.Sequence(a, bough.Fallback(b, c, d)), bough.Sequence(b, a, bough.Fallback(c, d)), "moved B to the start of Sequence", "as it is"},
		{bough.Sequence(a, b), bough.Sequence(a, bough.Inverter(b)), "added Inverter around B", "as it is"},
		{bough.Sequence(a, b), bough.ReactiveSequence(a, b.With("x", 1)), `replaced Sequence by ReactiveSequence; ports B: +x="1"`, "different"},
		{bough.Sequence(a, b), bough.Sequence(safe, a, c, b), "added IsSafe to Sequence; added C to Sequence", "different"},
		{bough.Sequence(a, b), bough.Sequence(a.Named("First").Urgent(), b), `renamed A to First (A); ports First: +_urgent="true"`, "different"},
		{nav2.RecoveryNode(1, a, b), nav2.RecoveryNode(2, a, bough.Sequence(b, c)), `ports RecoveryNode: number_of_retries="1" -> "2"; added Sequence around B; added C to Sequence`, "different"},
	} {
		edit := changes.Between(test.before, test.after)
		var list []string
		for _, change := range edit.List() {
			list = append(list, change.Verb+" "+change.Text)
		}
		rest := "as it is"
		if before, after, levelled := edit.Levelled(func(n *bough.Node) bool { return n.Kind == bough.KindCondition }, nodes); levelled {
			result, err := btverify.Diff(t.Context(), before, after, btverify.Options{Nodes: nodesIn(before, after)})
			if err != nil {
				t.Fatal(err)
			}
			rest = result.Summary()
		}
		if got := strings.Join(list, "; "); got != test.list || !strings.HasPrefix(rest, test.rest) {
			t.Errorf("got %q and %q, want %q and %q", got, rest, test.list, test.rest)
		}
	}
}
