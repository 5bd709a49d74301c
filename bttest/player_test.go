package bttest_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/view/calls"
)

func file(body string) string {
	return `<root BTCPP_format="4" main_tree_to_execute="T"><BehaviorTree ID="T">` + body +
		`</BehaviorTree><BehaviorTree ID="a/b"><AlwaysSuccess/></BehaviorTree></root>`
}

func tree(t testing.TB, body string) *bough.Node {
	t.Helper()
	doc, err := btxml.Read(fstest.MapFS{"t.xml": {Data: []byte(file(body))}}, "t.xml")
	if err != nil {
		t.Fatal(err)
	}
	root, err := doc.Resolve(doc.Tree("T"), nil)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func scenario(t testing.TB, text string) *bttest.Scenario {
	t.Helper()
	s, err := bttest.Parse("s.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// play returns each leaf's results, with X for a halt, and a bar between ticks.
func play(t *testing.T, root *bough.Node, text string) (string, error) {
	player, err := bttest.NewPlayer(root, scenario(t, text))
	if err != nil {
		return "", err
	}
	var ticks []string
	var reader calls.Reader
	_, err = player.Play(t.Context(), func(trace *bough.Trace) error {
		var results []string
		for _, call := range reader.Read(trace) {
			if call.OfLeaf() {
				results = append(results, fmt.Sprintf("%s:%c", call.Node.Label(), "XSFRK"[call.Status]))
			}
		}
		ticks = append(ticks, strings.Join(results, " "))
		return nil
	})
	return strings.Join(ticks, " | "), err
}

func TestPlay(t *testing.T) {
	for _, c := range []struct{ name, tree, scenario, want string }{
		{"by tick, the last repeating", `<A/>`, "ticks: 4\nleaves: {A: [r, Failure, S]}", "A:R | A:F | A:S | A:S"},
		{"until it finishes", `<A/>`, "leaves: {A: [R, R, F, S]}", "A:R | A:R | A:F"},
		{"by start", `<A/>`, "ticks: 6\nleaves: {A: {runs: [[R, F], [S], [R, S]]}}", "A:R | A:F | A:S | A:R | A:S | A:R"},
		{"a halt ends a run", `<ReactiveSequence><C/><A/></ReactiveSequence>`, "ticks: 3\nleaves: {C: [S, F, S], A: {runs: [[R, S], [F]]}}", "C:S A:R | C:F A:X | C:S A:F"},
		{"by call within a tick", `<Sequence><C/><C/><C/></Sequence>`, "ticks: 3\nleaves: {C: [S, [S, F]]}", "C:S C:S C:S | C:S C:F | C:S C:F"},
		{"path, then name, then ID", `<Fallback><A/><A name="n"/><A name="m"/><A/></Fallback>`, `leaves: {A: F, n: K, "Fallback/A[2]": S}`, "A:F n:K m:F A:S"},
		{"default", `<Fallback><A/><AlwaysSuccess/></Fallback>`, "default: F", "A:F AlwaysSuccess:S"},
		{"a script wins over a built-in", `<Sequence><Sleep wait="long"/><Timeout/></Sequence>`, "leaves: {Sleep: S, Timeout: F}", "Sleep:S Timeout:F"},
		{"a path reaches one call of a subtree", `<Sequence><SubTree ID="a/b"/><SubTree ID="a/b"/></Sequence>`, `leaves: {"Sequence/a/b[2]/AlwaysSuccess": F}`, "AlwaysSuccess:S AlwaysSuccess:F"},
		{"a condition stays one", `<ReactiveFallback recheck_guards="true"><Sequence><Condition ID="C"/><A/></Sequence></ReactiveFallback>`, "leaves: {C: [S, F], A: R}", "C:S A:R | C:F A:X"},
		{"names that look like other things", `<Sequence><yes/><A name="1"/><null/><A name="1.0"/></Sequence>`, "default: F\nleaves: {yes: S, 1: S, null: S, 1.0: K}", "yes:S 1:S null:S 1.0:K"},
		{"the clock", `<Sleep msec="500"/>`, "period: 250 ms", "Sleep:R | Sleep:R | Sleep:S"},
		{"writes", `<ScriptCondition code="n == 10"/>`, "ticks: 3\nblackboard: {n: 010}\nwrites: {2: {'@n': 2}}", "ScriptCondition:S | ScriptCondition:F | ScriptCondition:F"},
		{"outputs on success", `<Fallback><A o="{n}"/><ScriptCondition code="n == 1"/></Fallback>`, "ticks: 3\nblackboard: {n: 0}\nleaves: {A: {status: [F, S, F], outputs: {o: 1}}}", "A:F ScriptCondition:F | A:S | A:F ScriptCondition:S"},
		{"outputs of one call", `<Fallback><A o="{n}"/><ScriptCondition code="n == 7"/></Fallback>`, "leaves: {A: [{status: F, outputs: {o: 7}}]}", "A:F ScriptCondition:S"},
		{"a list feeds a loop", `<LoopInt queue="{q}" value="{v}"><ScriptCondition code="v &lt; 2"/></LoopInt>`, "blackboard: {q: [1, 2]}", "ScriptCondition:S | ScriptCondition:F"},
		{"a stand-in keeps its guards", `<Fallback><Odd k="1" _failureIf="true"><A/></Odd><Odd><B/><C/></Odd></Fallback>`, "nodes: {Odd: Fallback}", "B:S"},
		{"choices", `<RandomFallback><A/><B/><C/></RandomFallback>`, "ticks: 2\ndefault: F\nchoices: {RandomFallback: [3, 1, 2, 3]}", "C:F A:F B:F | B:F C:F A:F"},
		{"anchors and merges", `<Sequence><A/><B/></Sequence>`, "leaves: {<<: {A: &s [S], B: F}, B: *s}", "A:S B:S"},
	} {
		if got, err := play(t, tree(t, c.tree), c.scenario); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestChoicesOverrideScoresFromGo(t *testing.T) {
	score := bough.ScoreOf(func(any) float64 { return 1 })
	root := bough.UtilityFallback(bough.AlwaysSuccess().Score(score), bough.AlwaysFailure())
	if got, err := play(t, root, "ticks: 2\nchoices: {UtilityFallback: 2}"); got != "AlwaysFailure:F AlwaysSuccess:S | AlwaysSuccess:S" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSeedDecidesTheDraws(t *testing.T) {
	root := tree(t, `<RandomFallback><A/><B/><C/></RandomFallback>`)
	var runs []string
	for _, seed := range []string{"1", "1", "2"} {
		run, _ := play(t, root, "ticks: 30\nseed: "+seed)
		runs = append(runs, run)
	}
	if runs[0] != runs[1] || runs[0] == runs[2] {
		t.Errorf("seeds 1, 1 and 2 gave %q", runs)
	}
}

func TestAScenarioMustFitItsTree(t *testing.T) {
	for _, c := range []struct{ tree, scenario, want string }{
		{`<Drive/>`, "\nleaves: {Driv: S}", `s.yaml:2: the tree has no leaf "Driv"; did you mean "Drive"?`},
		{`<Sequence><A/><A/></Sequence>`, "leaves: {Sequence/A: S}", `did you mean "Sequence/A[1]"?`},
		{`<Sequence><A/></Sequence>`, "leaves: {Sequence: S}", `no leaf "Sequence"`},
		{`<A o="1"/>`, "leaves: {A: {outputs: {o: 1}}}", `does not connect a port "o"`},
		{`<Gate><A/></Gate>`, "controls: {Gate: tick 2}", "Gate has no child 2"},
		{`<A/>`, "nodes: {Odd: Sequence}", `no control node "Odd"`},
		{`<Odd><A/><B/></Odd>`, "nodes: {Odd: Inverter}", "takes one child"},
		{`<A/>`, "choices: {A: 1}", "no RandomFallback"},
		{`<RandomFallback><A/><B/></RandomFallback>`, "choices: {RandomFallback: 3}", "chooses child 3"},
		{`<A/>`, "ticks: 5\nperiod: 2000000h", "tick 2 is over 200 years"},
	} {
		if _, err := play(t, tree(t, c.tree), c.scenario); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: got %v, want %q", c.tree, c.scenario, err, c.want)
		}
	}
}

func TestPlayHaltsTheTreeAtTheEnd(t *testing.T) {
	var between []bool
	listen := bough.WithListener(func(trace *bough.Trace) { between = append(between, trace.Between) })
	player, err := bttest.NewPlayer(tree(t, `<A/>`), &bttest.Scenario{Default: bough.Running}, listen)
	if err != nil {
		t.Fatal(err)
	}
	stop := errors.New("stop")
	if _, err := player.Play(t.Context(), func(*bough.Trace) error { return stop }); !errors.Is(err, stop) || !slices.Equal(between, []bool{false, true}) {
		t.Errorf("got %v, and traces between ticks %v", err, between)
	}
}
