package reenact

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/btcpp"
	"github.com/bough/bough/internal/load"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func logged(t *testing.T, path string) *btrecord.Recording {
	return must(btcpp.Open(t.Context(), path)).Runs[0].Recording
}

func treeOf(xml string) *bough.Node {
	if !strings.HasPrefix(xml, "<root") {
		xml = `<root BTCPP_format="4"><BehaviorTree ID="M">` + xml + `</BehaviorTree></root>`
	}
	doc := must(btxml.ReadText("t.xml", xml))
	return must(doc.Resolve(must(doc.Main()), load.Registry()))
}

// recorded plays a scenario, and returns the last frames of its recording as a file gives them.
func recorded(t *testing.T, tree *bough.Node, scenario string, frames int) *btrecord.Recording {
	recorder := btrecord.NewRecorder(frames)
	player := must(bttest.NewPlayer(tree, must(bttest.Parse("", []byte(scenario))), bough.WithListener(recorder.Record)))
	must(player.Play(t.Context(), nil))
	var file bytes.Buffer
	must(recorder.WriteTo(&file))
	return must(btrecord.Read(&file))
}

// alike returns the result for a recording, and requires that the tree does as it says.
func alike(t *testing.T, r *btrecord.Recording, o Options) *Result {
	t.Helper()
	result := must(Of(t.Context(), r, o))
	if result.Difference != nil {
		t.Fatalf("%+v", result.Difference)
	}
	return result
}

func TestRealLogsArePlayedAgainWithTheTreesOwnCode(t *testing.T) {
	for _, name := range []string{"timeout", "threaded", "opaque", "blocking", "cleanup", "guards", "recovery", "version4.6"} {
		t.Run(name, func(t *testing.T) {
			if result := alike(t, logged(t, "../testdata/"+name+".btlog"), Options{Foreign: true}); len(result.Scripted) > 0 {
				t.Errorf("%q have scripts", result.Scripted)
			}
		})
	}
}

func TestValuesAreGuessedWhereGuardsNeedThem(t *testing.T) {
	result := alike(t, logged(t, "../testdata/guards.btlog"), Options{Foreign: true})
	if writes := result.Scenario.Writes[2]; writes["battery"] != 75.0 || writes["goal"] != "kitchen" {
		t.Errorf("before tick 2 it writes %v", writes)
	}
	if !slices.Equal(result.Guessed, []string{"battery", "goal", "mode"}) {
		t.Errorf("guessed %q", result.Guessed)
	}
}

func TestOnlyAnUnknownNodeThatDidMoreThanPassThroughHasAScript(t *testing.T) {
	controls := alike(t, logged(t, "../testdata/opaque.btlog"), Options{Foreign: true}).Scenario.Controls
	if watchdog, listed := controls["Watchdog"]; !listed || watchdog.Ticks != nil || controls["Patience"].Ticks == nil {
		t.Errorf("%+v", controls)
	}
}

func TestItSaysWhereTheRobotDidWhatTheTreeDoesNotAllow(t *testing.T) {
	const path = "../../../examples/logs/delivery"
	r, xml := logged(t, path+".btlog"), string(must(os.ReadFile(path+".xml")))
	alike(t, r, Options{Tree: treeOf(xml)})
	for edit, want := range map[[2]string]Difference{
		{"ReactiveFallback", "Fallback"}:  {Tick: 2, Recorded: "IsBlocked failed", Instead: "the tree returned RUNNING"},
		{`msec="1000"`, `msec="250"`}:     {Tick: 50, Recorded: "Drive succeeded", Instead: "Drive was halted"},
		{`<PickGoal goal="{goal}"/>`, ""}: {Tick: 1, Recorded: "PickGoal succeeded", Instead: "Drive started"},
	} {
		got := must(Of(t.Context(), r, Options{Tree: treeOf(strings.ReplaceAll(xml, edit[0], edit[1]))})).Difference
		if got == nil || got.Tick != want.Tick || got.Recorded != want.Recorded || got.Instead != want.Instead {
			t.Errorf("%q: got %+v, want %+v", edit, got, want)
		}
	}
}

func TestRepeatedTicksAreLeftOutUnlessTheTreeCountsThem(t *testing.T) {
	const script = "{ticks: 500, leaves: {Drive: RUNNING}}"
	if played := alike(t, recorded(t, treeOf(`<ReactiveSequence><IsSafe/><Drive/></ReactiveSequence>`), script, 1000), Options{}).Played; played != 2 {
		t.Errorf("it plays %d ticks", played)
	}
	if played := alike(t, recorded(t, treeOf(`<Sequence><Repeat num_cycles="8"><Beep/></Repeat><Drive/></Sequence>`), script, 1000), Options{}).Played; played != 19 {
		t.Errorf("with a Repeat it plays %d ticks", played)
	}
}

func TestRecordedEntriesAreWrittenUnlessTheTreeWritesThem(t *testing.T) {
	tree := treeOf(`<ReactiveSequence><Script code="seen := level"/><ScriptCondition code="seen > 5"/><Drive/></ReactiveSequence>`)
	result := alike(t, recorded(t, tree, "{blackboard: {level: 9}, writes: {3: {level: 2}}, leaves: {Drive: RUNNING}}", 100), Options{})
	s := result.Scenario
	if len(s.Blackboard) != 1 || s.Writes[3]["level"] != int64(2) || len(result.Guessed)+len(result.Scripted) > 0 {
		t.Errorf("%+v in %+v", s, result)
	}
}

func TestANodeWhoseEntriesCannotBeGuessedGetsAScript(t *testing.T) {
	tree := treeOf(`<Sequence><Count n="{n}"/><Repeat num_cycles="{n}"><Beep/></Repeat></Sequence>`)
	r := recorded(t, tree, "leaves: {Count: {outputs: {n: 3}}}", 100)
	bare := btrecord.NewImporter(100)
	bare.Begin(r.Frame(0).Trace.Program, nil)
	for frame := range r.Frames(r.Range()) {
		bare.Add(frame.Trace, frame.Time, nil)
	}
	if scripted := alike(t, bare.Recording(), Options{}).Scripted; !slices.Equal(scripted, []string{"Repeat"}) {
		t.Errorf("%q have scripts", scripted)
	}
}

func TestATickChoosesOneRunOfTheTree(t *testing.T) {
	r := recorded(t, treeOf(`<Sequence><Drive/></Sequence>`), "{ticks: 9, leaves: {Drive: [R, S, R, R, F, R, S]}}", 100)
	result := alike(t, r, Options{Tick: 4})
	if result.First != 3 || result.Last != 5 || result.Scenario.Expect.Status != bough.Failure {
		t.Errorf("%+v", result)
	}
	if _, err := Of(t.Context(), r, Options{Tick: 10}); err == nil {
		t.Error("tick 10 was found")
	}
}

func TestARunThatBeganBeforeItsRecordingIsJoined(t *testing.T) {
	tree := treeOf(`<Sequence><Inverter><IsLost/></Inverter><Fallback><Plan/><Parallel><Beep/><Drive/></Parallel></Fallback><Dock/></Sequence>`)
	r := recorded(t, tree, "leaves: {IsLost: F, Plan: F, Drive: [R, R, R, R, S], Dock: F}", 3)
	if result := alike(t, r, Options{}); !result.Joined || result.First != 3 || result.Played != 4 {
		t.Errorf("%+v", result)
	}
}
