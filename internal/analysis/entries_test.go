package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/nav2"
)

type drive struct {
	Goal    bough.In[string] `bt:"goal" default:"{target}"`
	Arrived bough.Out[bool]  `bt:"arrived"`
	Odo     bough.InOut[int] `bt:"odo"`
}

func (drive) Tick(bough.Tick, any) bough.Status { return bough.Success }

var accessNames = map[analysis.Access]string{
	analysis.Reads: "reads", analysis.Tests: "tests", analysis.Writes: "writes", analysis.Assigns: "assigns",
	analysis.ReadsAndWrites: "reads and writes", analysis.Unsets: "unsets", analysis.ReadsName: "takes a name from",
	analysis.ReadsScript: "takes a script from", analysis.Passes: "passes", analysis.Mentions: "mentions",
}

func TestEntries(t *testing.T) {
	own, unknown, leaf := bough.Action[any]("Drive", &drive{}), &bough.Node{ID: "Mystery"}, bough.AlwaysSuccess()
	for _, c := range []struct {
		node *bough.Node
		want string
	}{
		{own, "reads target"},
		{own.With("goal", " ").With("odo", "{=}"), "reads target, reads and writes odo"},
		{own.With("goal", "dock").With("arrived", "there"), "mentions dock, writes there"},
		{unknown.With("a", "{@x}").With("b", "y").With("_description", "{z}"), "passes @x, mentions y"},
		{bough.Sleep(0), ""},
		{bough.Sleep(0).With("msec", "{nap}"), "reads nap"},
		{bough.SetBlackboard("copy", "{source}"), "reads source, writes copy"},
		{bough.SetBlackboard("{name}", "text"), "takes a name from name"},
		{bough.UnsetBlackboard("old"), "unsets old"},
		{bough.WasEntryUpdated(" goal "), "reads goal"},
		{bough.SkipUnlessUpdated("{goal}", leaf), "reads goal"},
		{bough.Loop[int]("{items}", "{item}", leaf), "reads items, writes item"},
		{nav2.PersistentSequence("{step}", leaf), "reads and writes step"},
		{bough.Script("a := b; c = isSet(d)"), "reads b, tests d, writes a, assigns c"},
		{bough.Script("{source}"), "takes a script from source"},
		{bough.Script("a := "), ""},
		{bough.Script("n += step"), "reads step, reads n (inert), assigns n (inert)"},
		{bough.ScriptCondition("n += 1"), "reads n, assigns n"},
		{leaf.Post("n := 1").SkipIf("done").Score("worth"), "writes n (inert), reads done, reads worth"},
		{bough.SubTree("Inner", leaf).With("goal", "{target}").While("on"), "reads on"},
	} {
		var got []string
		for _, use := range analysis.Entries(c.node) {
			text := fmt.Sprint(accessNames[use.Access], " ", use.Key)
			if use.Inert {
				text += " (inert)"
			}
			got = append(got, text)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %s", outline(c.node), got, c.want)
		}
	}
}

func TestKeyOfAUsersPort(t *testing.T) {
	input, output := bough.Port{Name: "p", Direction: bough.Input, Default: "{usual}"}, bough.Port{Name: "p", Direction: bough.Output}
	for _, c := range []struct {
		port        bough.Port
		value, want string
	}{{input, "{a}", "a"}, {input, "", "usual"}, {input, "a", ""}, {output, "a", "a"}, {output, "", ""}} {
		if key, ok := analysis.Key(new(bough.Node), c.port, c.value); key != c.want || ok != (c.want != "") {
			t.Errorf("%+v set to %q: got %q, %t", c.port, c.value, key, ok)
		}
	}
}

func TestReservedAttributesAreTheEngines(t *testing.T) {
	n := bough.AlwaysSuccess().FailureIf("a").SuccessIf("a").SkipIf("a").While("a").OnSuccess("a").OnFailure("a").Post("a").OnHalted("a")
	n = n.Autoremap().With(facts.SharePrivate, true).Urgent().Score(1).Weight(1)
	var names []string
	for _, attr := range n.Attrs {
		names = append(names, attr.Name)
	}
	if !slices.Equal(names, facts.Reserved()) {
		t.Errorf("the engine has %v, and the facts %v", names, facts.Reserved())
	}
}
