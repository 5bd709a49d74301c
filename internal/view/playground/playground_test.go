package playground

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/view/viewer"
)

const guarded = `<ReactiveFallback>
<ReactiveSequence><Condition ID="Alarm"/><Action ID="Stop"/></ReactiveSequence>
<Action ID="Drive" left="{left}"/>
</ReactiveFallback>`

func treeFile(body string) string {
	return `<root BTCPP_format="4"><BehaviorTree ID="Main">` + body + `</BehaviorTree></root>`
}

type fixture struct {
	*testing.T
	viewer.Source
}

// open writes files, given as name and text, to a new working folder, and opens a playground there.
func open(t *testing.T, files Files, texts ...string) fixture {
	t.Chdir(t.TempDir())
	f := fixture{T: t}
	for pair := range slices.Chunk(texts, 2) {
		f.write(pair[0], pair[1])
	}
	var err error
	if f.Source, err = Open(files); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f fixture) write(name, text string) {
	os.MkdirAll(filepath.Dir(name), 0o755)
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		f.Fatal(err)
	}
}

func (f fixture) do(command string, q viewer.Request) any {
	f.Helper()
	answer, err := f.Commands[command](q)
	if err != nil {
		f.Fatal(err)
	}
	return answer
}

// tick plays the tick after the given one, with results given as leaf and status.
func (f fixture) tick(after int64, results ...string) {
	f.Helper()
	q := viewer.Request{Tick: after, Results: map[string]string{}}
	for pair := range slices.Chunk(results, 2) {
		q.Results[pair[0]] = pair[1]
	}
	f.do("tick", q)
}

// plays requires what a run did on each tick: its running actions, else its status.
func (f fixture) plays(run int, want string) {
	f.Helper()
	var ticks []string
	recording := f.Scene("").Runs[run].Recording
	for i := range recording.Range().To {
		frame := recording.Frame(i)
		ticks = append(ticks, frame.Trace.Status.String())
		for _, n := range frame.Trace.Program.Nodes() {
			if len(n.Children) == 0 && frame.Nodes[n.Index].Running {
				ticks[i] = n.Label()
			}
		}
	}
	if got := strings.Join(ticks, " "); got != want {
		f.Errorf("played %q, want %q; problems: %v", got, want, f.Scene("").Problems)
	}
}

func (f fixture) rows(after int64) []rowState {
	return f.do("inputs", viewer.Request{Tick: after}).(inputs).Rows
}

// hasRows requires the switches after a tick. Those of places go by their asides.
func (f fixture) hasRows(after int64, want string) {
	f.Helper()
	var got []string
	for _, r := range f.rows(after) {
		got = append(got, cmp.Or(r.Aside, r.Label)+"="+r.Result)
	}
	if strings.Join(got, " ") != want {
		f.Errorf("the rows are %q, want %q", got, want)
	}
}

func (f fixture) hasProblem(want string, places ...int) {
	f.Helper()
	problems := f.Scene("").Problems
	problems = slices.DeleteFunc(slices.Clone(problems), func(p viewer.Problem) bool { return p.Severity != "error" })
	if len(problems) != 1 || !strings.Contains(problems[0].Where+": "+problems[0].Text, want) || !slices.Equal(problems[0].Places, places) {
		f.Errorf("got %+v, want %q at %v", problems, want, places)
	}
}

// save downloads a run into its tree's folder, and requires that it passes as a test.
func (f fixture) save(run, folder string) *bttest.Scenario {
	f.Helper()
	file := f.do("scenario", viewer.Request{Run: run}).(download)
	s, err := bttest.Parse(filepath.Join(folder, file.Name), []byte(file.Text))
	var root *bough.Node
	if err == nil {
		root, err = bttest.Real[any]{}.Load(s)
	}
	if err == nil {
		err = bttest.Real[any]{}.Check(f.Context(), root, s)
	}
	if err != nil {
		f.Fatalf("%v\n%s", err, file.Text)
	}
	return s
}

func TestTickingBranchingAndResetting(t *testing.T) {
	f := open(t, Files{Trees: []string{"a.xml"}}, "a.xml", treeFile(guarded))
	f.plays(0, "")
	f.tick(0)
	f.tick(1, "Alarm", "success")
	f.tick(2)
	f.plays(0, "Drive Stop Stop")
	f.hasRows(3, "Alarm=success Stop=running Drive=running")
	f.tick(1, "Alarm", "failure", "Drive", "failure")
	f.plays(0, "Drive FAILURE")
	if s := f.save("a.xml", "."); s.Ticks != 2 || s.Expect.Status != bough.Failure {
		t.Errorf("saved %+v", s)
	}
	f.do("reset", viewer.Request{})
	f.plays(0, "")
}

func TestAChoiceLeavesThePastOfAScriptByRunsAlone(t *testing.T) {
	f := open(t, Files{Scenario: "s.yaml"}, "a.xml", treeFile(guarded), "s.yaml", `
tree: a.xml
ticks: 6
leaves:
  Alarm: [F, F, S, F]
  Stop: R
  Drive: {runs: [[R], [R, {status: F, outputs: {left: 7}}], [S]]}`)
	f.plays(0, "Drive Drive Stop Drive FAILURE SUCCESS")
	f.tick(5, "Drive", "running")
	f.plays(0, "Drive Drive Stop Drive FAILURE Drive")
	if got := fmt.Sprint(f.save("a.xml", ".").Expect.Blackboard); got != "map[left:7]" {
		t.Errorf("the blackboard ends as %s", got)
	}
}

func TestAChoiceReachesOneLeaf(t *testing.T) {
	f := open(t, Files{Trees: []string{"a.xml"}, Scenario: "s.yaml"},
		"a.xml", treeFile(`<Fallback><Go/><Go name="again"/><Wait/><Wait/></Fallback>`),
		"s.yaml", "leaves: {Go: R, 'Fallback/Wait[1]': F}\nticks: 1")
	f.tick(1, "Go", "failure")
	f.tick(2, "again", "failure", f.rows(2)[3].Key, "running")
	f.plays(0, "Go again Wait")
}

func TestWrites(t *testing.T) {
	f := open(t, Files{Trees: []string{"a.xml"}}, "a.xml", treeFile(`<ScriptCondition code="n > 1"/>`))
	f.tick(0)
	f.hasProblem("a.xml:1", 0)
	f.do("tick", viewer.Request{Tick: 1, Write: "n: 1"}) // which plays tick 1 again
	f.do("tick", viewer.Request{Tick: 1, Write: "n: 2, m: two"})
	f.plays(0, "FAILURE SUCCESS")
	for _, q := range []viewer.Request{{Write: "n=3"}, {Write: "n:3"}, {Write: "n: [3"}, {Tick: -1}, {Tick: 4}, {Period: "5"}, {Period: "-1s"}, {ToTimer: true}, {Count: maxTicks + 1}} {
		if _, err := f.Commands["tick"](q); err == nil {
			t.Errorf("%+v is taken", q)
		}
	}
	f.plays(0, "FAILURE SUCCESS")
}

func TestTwoTreesShareTheirInputs(t *testing.T) {
	plain := strings.NewReplacer("ReactiveFallback", "Fallback", "Stop", "Brake").Replace(guarded)
	f := open(t, Files{Trees: []string{"old/a.xml", "new/a.xml"}}, "old/a.xml", treeFile(plain), "new/a.xml", treeFile(guarded))
	f.tick(0)
	f.tick(1)
	if got := f.Scene("").Differs; got != 0 {
		t.Errorf("they differ at %d", got)
	}
	f.tick(2, "Alarm", "success")
	f.plays(0, "Drive Drive Drive")
	f.plays(1, "Drive Drive Stop")
	if got := f.Scene("").Differs; got != 3 {
		t.Errorf("they differ at %d", got)
	}
	if got := f.save("new/a.xml", "new").Optional; !slices.Equal(got, []string{"Brake", "Stop"}) {
		t.Errorf("optional: %q", got)
	}
}

func TestEachTreePlaysItsVariant(t *testing.T) {
	f := open(t, Files{Trees: []string{"b.xml", "a.xml"}, Scenario: "s.yaml"}, "a.xml", treeFile(guarded), "b.xml", treeFile(guarded), "s.yaml", `
tree: a.xml
ticks: 2
leaves: {Alarm: F, Drive: R, Gone: S}
optional: [Gone]
variant: {tree: b.xml, ticks: 2, leaves: {Alarm: [S, F], Stop: R, Drive: F}}`)
	f.plays(0, "Stop FAILURE")
	f.plays(1, "Drive Drive")
	f.tick(2, "Drive", "success")
	f.plays(0, "Stop FAILURE SUCCESS")
	f.plays(1, "Drive Drive SUCCESS")
	for _, name := range []string{"a.xml", "b.xml"} {
		if s := f.save(name, "."); s.Variant != nil {
			t.Errorf("the run of %s is saved with a variant that lacks its choices", name)
		}
	}
}

func TestAChoiceLeavesEachTreeItsOwnPast(t *testing.T) {
	f := open(t, Files{Trees: []string{"a.xml", "b.xml"}, Scenario: "s.yaml"},
		"a.xml", treeFile(`<Drive/>`), "b.xml", treeFile(`<Sequence><Wait/><Drive/></Sequence>`),
		"s.yaml", "ticks: 2\nleaves: {Wait: [R, S], Drive: {runs: [[R, F]]}}")
	f.tick(2, "Drive", "success")
	f.plays(0, "Drive FAILURE SUCCESS")
	f.plays(1, "Wait Drive SUCCESS")
}

func TestALeafThatNoTreeHasIsAProblem(t *testing.T) {
	f := open(t, Files{Trees: []string{"a.xml"}, Scenario: "s.yaml"}, "a.xml", treeFile(guarded), "s.yaml", "leaves:\n  Drivve: R")
	f.hasProblem(`s.yaml:2: the tree has no leaf "Drivve"`)
	f.write("s.yaml", "leaves: {Drive: R, Alarm: F}\nticks: 2")
	f.plays(0, "Drive Drive")
}

func TestReloadingKeepsTheInputs(t *testing.T) {
	f := open(t, Files{Trees: []string{"a.xml"}}, "a.xml", treeFile(guarded))
	f.tick(0)
	f.tick(1, "Alarm", "success", "Stop", "running")

	f.write("a.xml", "<root>\n<")
	f.hasProblem("a.xml:2")
	f.plays(0, "Drive Stop")

	f.write("a.xml", treeFile(strings.Replace(guarded, `<Action ID="Stop"/>`, "\n<Inverter/>", 1)))
	f.hasProblem("a.xml:3: Inverter", 3)

	f.write("a.xml", treeFile(strings.NewReplacer("ReactiveSequence", "Sequence", "Stop", "Brake").Replace(guarded)))
	f.plays(0, "Drive Brake")
	if problems := f.Scene("").Problems; len(problems) != 1 || !strings.HasSuffix(problems[0].Text, "[stale-guard]") || len(problems[0].Places) != 1 {
		t.Errorf("got %+v", problems)
	}
}

func TestWarningsDoNotCrowdOutAnError(t *testing.T) {
	stale := strings.Repeat(strings.Replace(guarded, "ReactiveSequence", "Sequence", 2), 250)
	f := open(t, Files{Trees: []string{"a.xml"}}, "a.xml", treeFile("<Sequence>"+stale+"\n<Inverter/></Sequence>"))
	if problems := f.Scene("").Problems; len(problems) < 2 || problems[0].Severity != "error" {
		t.Errorf("got %+v", problems[:min(2, len(problems))])
	}
}

func TestLibFilesAreWatchedAndSaved(t *testing.T) {
	part := func(leaf string) string { return strings.Replace(treeFile("<"+leaf+"/>"), "Main", "Part", 1) }
	f := open(t, Files{Trees: []string{"trees/a.xml"}, Flags: load.Settings{Lib: []string{"lib"}}}, "trees/a.xml", treeFile(`<SubTree ID="Part"/>`), "lib/part.xml", part("Walk"))
	f.tick(0)
	f.write("lib/part.xml", part("Gallop"))
	f.plays(0, "Gallop")
	if got := f.save("a.xml", "trees").Lib; !slices.Equal(got, []string{"../lib"}) {
		t.Errorf("lib: %q", got)
	}
}

func TestAnUnknownDecoratorIsNamedAndSavedAsPassingThrough(t *testing.T) {
	f := open(t, Files{Trees: []string{"a.xml"}}, "a.xml", treeFile(`<Gate><Walk/></Gate>`))
	f.tick(0)
	f.plays(0, "Walk")
	if problems := f.Scene("").Problems; len(problems) != 1 || !strings.Contains(problems[0].Text, "Gate is unknown") {
		t.Errorf("problems: %v", problems)
	}
	f.save("a.xml", ".")

	f.write("bough.yaml", "nodes: {Gate: Inverter}")
	f.write("a.xml", treeFile(`<Gate><AlwaysSuccess/></Gate>`))
	f.plays(0, "FAILURE")
}

// leafEvents returns what each leaf did on each tick of the first run.
func (f fixture) leafEvents() (ticks []string) {
	recording := f.Scene("").Runs[0].Recording
	for frame := range recording.Scan(recording.Range()) {
		ticks = append(ticks, fmt.Sprint(frame.Time.UnixMilli(), frame.Events))
	}
	return ticks
}

func TestNoChoiceChangesThePastAndEveryRunSaves(t *testing.T) {
	const tree = `<ReactiveFallback><Sequence><Condition ID="Near"/><Go to="a"/><Condition ID="Near"/></Sequence>
<Timeout msec="450"><Sequence><Go to="b"/><Sleep name="Go" msec="100"/><Go to="c"/></Sequence></Timeout></ReactiveFallback>`
	const scenario = `{tree: a.xml, ticks: 6, leaves: {Near: [F, [S, F], [F, S], S, F], Go: {runs: [[R, S], [S], [R, F], [F], [R, R, S]]}}}`
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		f := open(t, []Files{{Scenario: "s.yaml"}, {Trees: []string{"a.xml"}}}[seed%4/3], "a.xml", treeFile(tree), "s.yaml", scenario)
		for range 8 {
			before := f.leafEvents()
			after := r.IntN(len(before) + 1)
			row := f.rows(int64(after))[r.IntN(len(f.rows(0)))]
			result := []string{"success", "failure", "running"}[r.IntN(3)]
			if row.Condition && result == "running" {
				continue
			}
			q := viewer.Request{Tick: int64(after), Count: r.Int64N(4), Results: map[string]string{row.Key: result}, Period: []string{"", "", "70ms"}[r.IntN(3)]}
			f.do("tick", q)
			if got := f.leafEvents(); !slices.Equal(got[:after], before[:after]) {
				t.Fatalf("seed %d: %+v changes the past from\n%q to\n%q", seed, q, before, got)
			}
			if at := slices.IndexFunc(f.rows(int64(after)), func(s rowState) bool { return s.Key == row.Key }); f.rows(int64(after))[at].Result != result {
				t.Fatalf("seed %d: %+v is not what its row shows", seed, q)
			}
		}
		f.save("a.xml", ".")
	}
}

func TestTwoTreesShareTheSwitchOfAPlace(t *testing.T) {
	f := open(t, Files{Trees: []string{"a.xml", "b.xml"}},
		"a.xml", treeFile(`<Sequence><Go to="a"/><Go to="b"/><Stop/></Sequence>`), "b.xml", treeFile(`<Sequence><Go to="b"/><Beep/></Sequence>`))
	f.hasRows(0, "Go=running to: a=running to: b=running Stop=running Beep=running")
	f.tick(0, f.rows(0)[2].Key, "success")
	f.plays(0, "Go")
	f.plays(1, "Beep")
}

func TestAConditionsNewPlaceHasItsAnswers(t *testing.T) {
	f := open(t, Files{Trees: []string{"a.xml"}}, "a.xml", treeFile(guarded))
	f.tick(0)
	f.tick(1, "Alarm", "success")
	f.write("a.xml", treeFile(`<ReactiveSequence><Condition ID="Alarm"/>`+guarded+`</ReactiveSequence>`))
	f.plays(0, "FAILURE Stop")
}

func TestWritesFollowTheirSubtree(t *testing.T) {
	text := func(name string) string {
		return `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main"><Sequence name="` + name + `">
<SubTree ID="Dock"/><SubTree ID="Dock"/></Sequence></BehaviorTree>
<BehaviorTree ID="Dock"><Fallback><ScriptCondition code="n > 1"/><Charge/></Fallback></BehaviorTree></root>`
	}
	f := open(t, Files{Trees: []string{"a.xml"}}, "a.xml", text("Old"))
	f.do("tick", viewer.Request{Write: "n: 5"})
	f.do("tick", viewer.Request{Tick: 1, Write: "Old/Dock[2]/n: 0"})
	f.write("a.xml", text("Renamed"))
	f.plays(0, "SUCCESS Charge")
	f.save("a.xml", ".")
	f.do("tick", viewer.Request{Tick: 1, Unwrite: []string{"Old/Dock[2]/n"}})
	f.plays(0, "SUCCESS SUCCESS")
}

func TestOfManyPlacesOnlyThoseInUseAreListed(t *testing.T) {
	f := open(t, Files{Trees: []string{"a.xml"}}, "a.xml", treeFile("<Sequence>"+strings.Repeat("<Go/>", 40)+"</Sequence>"))
	f.hasRows(0, "Go=running")
	run := f.Scene("").Runs[0]
	selected := f.do("inputs", viewer.Request{Node: run.Keys.Of(run.Tree)[30]}).(inputs).Rows[1]
	f.tick(0, "Go", "success", selected.Key, "failure")
	f.hasRows(1, "Go= #30=failure")
	f.plays(0, "FAILURE")
}

// twoCalls has two calls of a subtree that reads its own battery. The second has an awkward name.
const twoCalls = `<root BTCPP_format="4" main_tree_to_execute="Main">
<BehaviorTree ID="Main"><Sequence><SubTree ID="Go"/><SubTree ID="Go" name="Step 2: out, back"/></Sequence></BehaviorTree>
<BehaviorTree ID="Go"><Sequence><AlwaysSuccess/><ScriptCondition code="battery > @least"/></Sequence></BehaviorTree></root>`

func TestATicksErrorIsOnTheNodeThatMetIt(t *testing.T) {
	f := open(t, Files{Trees: []string{"tree.xml"}}, "tree.xml", twoCalls)
	f.do("tick", viewer.Request{Write: "Sequence/Go/battery: 30, least: 20"})
	if got := f.Scene("").Problems[0]; !slices.Equal(got.Places, []int{8}) {
		t.Errorf("got %+v, want it on the second call's condition", got)
	}
}

func TestEverySuggestedEntryCanBeWritten(t *testing.T) {
	f := open(t, Files{Trees: []string{"tree.xml"}}, "tree.xml", twoCalls)
	if _, err := f.Commands["tick"](viewer.Request{Write: "Og/battery: 30"}); err == nil {
		t.Error("a misspelt subtree was taken")
	}
	typed := `@least: 20, note: "a<b", odd: .nan`
	for _, key := range f.do("inputs", viewer.Request{}).(inputs).Entries {
		if key != "least" {
			typed += ", " + key + ": 30"
		}
	}
	f.do("tick", viewer.Request{Write: typed})
	f.plays(0, "SUCCESS")
	f.do("scenario", viewer.Request{Run: "tree.xml"})
	shown := fmt.Sprint(f.do("inputs", viewer.Request{}).(inputs).Writes)
	if !strings.Contains(shown, `note: "a<b"`) || !strings.Contains(shown, "odd: NaN") {
		t.Errorf("the writes are shown as %s", shown)
	}
}

func TestAChoiceThatChangesNothingIsNotSaved(t *testing.T) {
	f := open(t, Files{Trees: []string{"tree.xml"}}, "tree.xml", treeFile(guarded))
	f.tick(0)
	f.tick(1, "Drive", "running")
	if text := f.do("scenario", viewer.Request{Run: "tree.xml"}).(download).Text; !strings.Contains(text, "  Drive: RUNNING\n") {
		t.Errorf("saved as:\n%s", text)
	}
}
