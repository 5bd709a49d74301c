package btcpp_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/btcpp"
	"github.com/bough/bough/internal/btcpp/reenact"
	"github.com/bough/bough/internal/view/calls"
)

// reasonsOf explains the halts of leaves in a trace, and the tree's failure.
func reasonsOf(trace *bough.Trace) (reasons []string) {
	for i, e := range trace.Events {
		if e.Kind == bough.Halt && len(trace.Node(e).Children) == 0 || e.Node == 0 && e.Status == bough.Failure {
			reasons = append(reasons, trace.Why(i).Text)
		}
	}
	return reasons
}

// story returns a recording's reasons, and its leaves' calls, such as "Drive start R".
func story(r *btrecord.Recording) (reasons, made []string) {
	var reader calls.Reader
	for frame := range r.Frames(r.Range()) {
		reasons = append(reasons, reasonsOf(frame.Trace)...)
		for _, call := range reader.Read(frame.Trace) {
			if text := call.Node.Label() + " " + call.Kind.String(); call.OfLeaf() && call.Kind == bough.Halt {
				made = append(made, text)
			} else if call.OfLeaf() {
				made = append(made, text+" "+call.Status.String()[:1])
			}
		}
	}
	return reasons, made
}

// longRuns keeps where leaves began to run, and how that ended.
func longRuns(made []string) []string {
	return slices.DeleteFunc(slices.Clone(made), func(call string) bool {
		return !strings.HasSuffix(call, "halt") && strings.Contains(call, " start ") != strings.HasSuffix(call, "R")
	})
}

// assemble reads transitions such as "120,3,1": microseconds since the last, uid and status.
func assemble(t *testing.T, xml, transitions string) (*btcpp.Tree, *btrecord.Recording) {
	t.Helper()
	tree, err := btcpp.ReadTree([]byte(xml), nil)
	if err != nil {
		t.Fatal(err)
	}
	out := btrecord.NewImporter(1000)
	assembler, now := btcpp.NewAssembler(tree, out, nil), int64(1e15)
	for word := range strings.FieldsSeq(transitions) {
		if word == "rest" {
			assembler.Rest(now)
			continue
		}
		var after, uid, status int64
		fmt.Sscanf(word, "%d,%d,%d", &after, &uid, &status)
		now += after
		transition, err := tree.Transition(now, uid, status)
		if err != nil {
			t.Fatal(err)
		}
		assembler.Add(transition)
	}
	assembler.Close()
	return tree, out.Recording()
}

type randomCase struct {
	Tree, Transitions string
	Leaves            map[string]string
	Calls             []string
}

// played returns the reasons that bough gives when it runs the case itself.
func (c randomCase) played(t *testing.T, root *bough.Node) (reasons []string) {
	statuses := map[rune]bough.Status{'S': bough.Success, 'F': bough.Failure, 'R': bough.Running}
	s := &bttest.Scenario{Ticks: 12, Leaves: map[string]bttest.Leaf{}}
	for name, letters := range c.Leaves {
		var results []bough.Status
		for _, letter := range letters {
			results = append(results, statuses[letter])
		}
		s.Leaves[name] = bttest.ByTick(results...)
	}
	player, err := bttest.NewPlayer(root, s)
	if err == nil {
		_, err = player.Play(t.Context(), func(trace *bough.Trace) error {
			reasons = append(reasons, reasonsOf(trace)...)
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return reasons
}

func TestLogsOfRandomTreesTellWhatHappenedAndWhy(t *testing.T) {
	data, err := os.ReadFile("testdata/random.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range slices.Collect(bytes.Lines(data)) {
		var c randomCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		tree, recording := assemble(t, c.Tree, c.Transitions)
		reasons, made := story(recording)
		if got, want := longRuns(made), longRuns(c.Calls); !slices.Equal(got, want) {
			t.Errorf("line %d: the log tells of\n%q\nand the program saw\n%q", i+1, got, want)
		}
		if want := c.played(t, tree.Program.Root()); !slices.Equal(reasons, want) {
			t.Errorf("line %d: the log gives\n%q\nand a run gives\n%q", i+1, reasons, want)
		}
		result, err := reenact.Of(t.Context(), recording, reenact.Options{Foreign: true})
		if err != nil || result.Difference != nil || len(result.Scripted) > 0 {
			t.Errorf("line %d: its scenario: %+v, %v", i+1, result, err)
		}
	}
}

func TestReasonsInRealLogs(t *testing.T) {
	delivery := []string{"Drive was halted because IsBlocked succeeded", "Stop was halted because IsBlocked failed", "ReactiveFallback failed because Drive failed"}
	for name, want := range map[string][]string{
		"timeout.btlog":    {"Drive was halted because Timeout ran out of time", "ReactiveSequence failed because Stop failed"},
		"threaded.btlog":   {"Drive was halted because L2 failed", "ReactiveSequence failed because L2 failed"},
		"opaque.btlog":     {"Drive was halted by Patience", "Sequence failed because Patience failed"},
		"blocking.btlog":   {"Drive was halted because IsClear failed", "Sequence failed because IsClear failed"},
		"cleanup.btlog":    {"Drive was halted because IsBlocked succeeded"},
		"guards.btlog":     {"Drive was halted because Drive was skipped by its _skipIf or _while", "Sequence failed because Precondition failed"},
		"version4.6.btlog": delivery,
		"version4.6.db3":   delivery,
	} {
		recording := open(t, "testdata/"+name).Runs[0].Recording
		if got, _ := story(recording); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestANodeThatResetsItselfBeforeItReturnsIsNotHalted(t *testing.T) {
	recording := open(t, "testdata/recovery.btlog").Runs[0].Recording
	reasons, _ := story(recording)
	if last := reasons[len(reasons)-1]; last != "NavigateRecovery failed because Follow failed" {
		t.Error(last)
	}
	for frame := range recording.Frames(recording.Range()) {
		if frame.Trace.Between {
			t.Errorf("the tree is halted after tick %d", frame.Trace.Tick)
		}
	}
}

func TestNoCauseIsMadeUp(t *testing.T) {
	const guarded = `<ReactiveSequence _uid="1"><IsSafe _uid="2"/><Drive _uid="3"/></ReactiveSequence>`
	const starts = "0,1,1 1,2,2 1,3,1 1,2,0 "
	const unknown = "Drive was halted: the log does not say why"
	timed := func(msec string) string { return `<Timeout _uid="1" msec="` + msec + `"><Drive _uid="2"/></Timeout>` }
	for _, c := range []struct{ tree, transitions, want string }{
		{guarded, starts + "9000,2,3 1,2,0 1,3,0 1,1,3 1,1,0", "Drive was halted because IsSafe failed"},
		{guarded, starts + "9000,2,3 1,2,0 900000,3,0 1,1,3 1,1,0", "Drive was halted because IsSafe failed"}, // it was slow to stop
		{guarded, starts + "9000,2,2 1,2,0 1,3,0 1,1,0", "Drive was halted because the tree was halted"},
		{guarded, starts + "9000,2,2 1,3,0", unknown},
		{strings.ReplaceAll(guarded, "ReactiveSequence", "Mine"), starts + "9000,2,3 1,2,0 1,3,0 1,1,3 1,1,0", "Drive was halted by Mine"},
		{`<Sequence _uid="1"><Timeout _uid="2" msec="5"><Drive _uid="3"/></Timeout></Sequence>`, "0,1,1 1,2,1 1,3,1 5000,3,0 5000,2,0 1,1,0", "Drive was halted: Timeout ran out of time"},
		{timed("5"), "0,1,1 1,2,1 5000,2,0", "Drive was halted: Timeout ran out of time"},
		{timed("60000"), "0,1,1 1,2,1 5000,2,0 5000,1,0", "Drive was halted because the tree was halted"}, // the program was held up
		{timed("{limit}"), "0,1,1 1,2,1 5000,2,0 5000,1,3", "Drive was halted because Timeout ran out of time"},
		// These logs end in the middle of a halt of the whole tree.
		{timed("60000"), "0,1,1 1,2,1 5000,2,0", unknown},
		{timed("{limit}"), "0,1,1 1,2,1 5000,2,0", unknown},
		{`<Sequence _uid="1"><Drive _uid="2" _while="x"/></Sequence>`, "0,1,1 1,2,1 5000,2,0", unknown},
		{`<Mine _uid="1"><Drive _uid="2"/></Mine>`, "0,1,1 1,2,1 5000,2,0", unknown},
		// Either the guard halted Drive, or Lift was slow to stop.
		{`<Parallel _uid="1"><Drive _uid="2" _while="x"/><Lift _uid="3"/></Parallel>`, "0,1,1 1,2,1 1,3,1 5000,2,0 5000,3,0 1,1,0", unknown},
	} {
		_, recording := assemble(t, `<root><BehaviorTree ID="M">`+c.tree+`</BehaviorTree></root>`, c.transitions)
		if got, _ := story(recording); len(got) == 0 || got[0] != c.want {
			t.Errorf("%s: got %q, want %q", c.transitions, got, c.want)
		}
	}
}

func TestADelayEndsWhenItsChildIsSkipped(t *testing.T) {
	const xml = `<root><BehaviorTree ID="M"><Sequence _uid="1">
		<Delay _uid="2" delay_msec="5"><Drive _uid="3" _while="x"/></Delay><Lift _uid="4"/></Sequence></BehaviorTree></root>`
	for drive, ticks := range map[string]int64{"9000,3,1 9000,3,0 1": 4, "9000": 3} { // it is halted, or never starts
		_, recording := assemble(t, xml, "0,1,1 1,2,1 "+drive+",4,1 9000,4,3 1,2,0 1,4,0 1,1,3 1,1,0")
		if got, _ := story(recording); recording.Range().To != ticks || !slices.Contains(got, "Sequence failed because Lift failed") {
			t.Errorf("%s: %d ticks, with %q", drive, recording.Range().To, got)
		}
	}
}

func TestARestDoesNotPartAHaltFromItsCause(t *testing.T) {
	const xml = `<root><BehaviorTree ID="M"><ReactiveSequence _uid="1"><IsSafe _uid="2"/>
		<Parallel _uid="3"><Drive _uid="4"/><Lift _uid="5"/></Parallel></ReactiveSequence></BehaviorTree></root>`
	_, recording := assemble(t, xml, "0,1,1 1,2,2 1,3,1 1,4,1 1,5,1 1,2,0 rest 9000,2,3 1,2,0 rest 900000,4,0 rest 900000,5,0 1,3,0 1,1,3 1,1,0")
	want := []string{"Drive was halted because IsSafe failed", "Lift was halted because IsSafe failed", "ReactiveSequence failed because IsSafe failed"}
	if got, _ := story(recording); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// FuzzTransitions gives any transitions at all to real trees. Whatever comes of them must be a sound recording.
func FuzzTransitions(f *testing.F) {
	data, err := os.ReadFile("testdata/random.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	var trees []*btcpp.Tree
	for line := range bytes.Lines(data) {
		var c randomCase
		json.Unmarshal(line, &c)
		odd := strings.NewReplacer("<Do2 ", "<Do2 _while='x' ", "ForceSuccess", "Timeout", "AsyncFallback", "Mine", "<Inverter ", "<Inverter _skipIf='x' ")
		tree, err := btcpp.ReadTree([]byte(odd.Replace(c.Tree)), nil)
		if err != nil {
			f.Fatal(err)
		}
		noise := make([]byte, 2000)
		rand.NewChaCha8([32]byte{byte(len(trees))}).Read(noise)
		f.Add(uint8(len(trees)), noise)
		trees = append(trees, tree)
	}
	f.Fuzz(func(t *testing.T, which uint8, noise []byte) {
		tree, out := trees[int(which)%len(trees)], btrecord.NewImporter(len(noise)+1)
		assembler, now := btcpp.NewAssembler(tree, out, nil), int64(0)
		for ; len(noise) >= 2; noise = noise[2:] {
			now += int64(noise[1]>>7) * 5000
			assembler.Add(btcpp.Transition{At: now, Node: int32(int(noise[0]) % len(tree.Program.Nodes())), Status: btcpp.Status(noise[1] % 5)})
			if noise[1] == 255 {
				assembler.Rest(now)
			}
		}
		assembler.Close()
		var file bytes.Buffer
		out.Recording().WriteTo(&file)
		recording, err := btrecord.Read(&file)
		if err != nil {
			t.Fatal(err)
		}
		for frame := range recording.Frames(recording.Range()) {
			for i := range frame.Trace.Events {
				frame.Trace.Why(i)
			}
		}
		reenact.Of(t.Context(), recording, reenact.Options{Foreign: true})
	})
}
