package btxml_test

import (
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

func TestVersion3(t *testing.T) {
	for _, test := range []struct{ body, want string }{
		{`<Root><Control ID="SequenceStar"><A to="${goal}"/></Control></Root>`, "SequenceWithMemory[A(to={goal})]"},
		{`<RetryUntilSuccesful num_attempts="2"><A/></RetryUntilSuccesful>`, "RetryUntilSuccessful(num_attempts=2)[A]"},
		{`<Parallel success_threshold="-1" failure_threshold="1"><A/></Parallel>`, "Parallel(success_count=-1 failure_count=1)[A]"},
		{`<ParallelNode threshold="1"><A/></ParallelNode>`, "Parallel(success_count=1 failure_count=-1)[A]"},
		{`<SubTree ID="S" name="n" a="b" c="${d}" e="0.5" __shared_blackboard="false"/>`, "S:n(a={b} c={d} e=0.5)[X]"},
		{`<SubTree ID="S" a="b" __shared_blackboard="True"/>`, "S(_autoremap=true)[X]"},
		{`<SubTreePlus ID="S" a="b" c="{d}" __autoremap="1"/>`, "S(a=b c={d} _autoremap=1)[X]"},
		{`<Sequence><S a="b"/><Action ID="S"/></Sequence>`, "Sequence[S(a={b})[X] S[X]]"},
		{`<SetBlackboard output_key="{k}" value="{v}"/>`, "SetBlackboard(output_key=k value={v})"},
		{`<RoundRobin><A/></RoundRobin>`, "RoundRobin(wrap_around=true)[A]"},
		// Without a format, but version 4 by what they hold.
		{`<SubTree ID="S" a="b" c="{d}"/>`, "S(a=b c={d})[X]"},
		{`<SubTree ID="S" a="b" _skipIf="done"/>`, "S(a=b _skipIf=done)[X]"},
	} {
		doc := readText(t, v3(tree("Main", test.body), tree("S", "<X/>")), btxml.Main("Main"))
		wantTree(t, doc, test.want)
		upgraded, _ := written(t, doc)
		wantTree(t, readText(t, upgraded), test.want)
	}
}

func TestVersion4IsLeftAlone(t *testing.T) {
	wantTree(t, readText(t, v4(tree("S", "<X/>"),
		tree("Main", `<RoundRobin><SubTree ID="S" a="b"/><S to="${goal}"/><SetBlackboard output_key="{k}"/></RoundRobin>`))),
		"RoundRobin[S(a=b)[X] S(to=${goal}) SetBlackboard(output_key={k})]")
}

func TestVersion3TreeMayShareALeafsID(t *testing.T) {
	wantTree(t, readText(t, v3(tree("Dock", `<Sequence><Dock/></Sequence>`))), "Sequence[Dock]")
}

func TestVersion3IgnoresSubTreeModels(t *testing.T) {
	doc := readText(t, v3(tree("Main", `<SubTree ID="S" given="k"/>`), tree("S", "<X/>"), models(`<SubTree ID="S">
		<input_port name="__shared_blackboard" default="false"/><input_port name="given"/>
		<input_port name="demanded"/><input_port name="defaulted" default="1"/></SubTree>`)))
	wantTree(t, doc, "S(given={k})[X]")
	upgraded, _ := written(t, doc)
	wantTree(t, readText(t, upgraded), "S(given={k})[X]")
}

func TestVersion3SharesKeysWithAnUnderscore(t *testing.T) {
	text := v3(tree("Main", `<SubTree ID="S" __shared_blackboard="true"/>`), tree("S", `<SetBlackboard output_key="_k" value="v"/>`))
	upgraded, _ := written(t, readText(t, text))
	for _, text := range []string{text, upgraded} {
		loaded, err := btxml.Load[int](files{"main.xml": text}.fs(), "main.xml", nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, n := range loaded.Nodes()[1:] {
			if owner, _ := n.Entry("_k"); owner != nil {
				t.Errorf("_k is the subtree's own in\n%s", text)
			}
		}
	}
}

func TestSequenceStarThatMayBeHalted(t *testing.T) {
	const star = "<SequenceStar><A/><B/></SequenceStar>"
	doc := readText(t, v3(tree("Main", "<ReactiveSequence>"+star+call("S")+"</ReactiveSequence>"), tree("S", star)))
	wantLines(t, doc.Warnings, "main.xml:2: after a halt this SequenceStar")
}

func TestBlackboardCheck(t *testing.T) {
	for _, test := range []struct {
		check          string
		match, differ  any
		wantOnMismatch bough.Status
	}{
		{`Int value_A="{k}" value_B="1" return_on_mismatch="FAILURE"`, 1, 2, bough.Failure},
		{`Int value_A="1" value_B="{k}" return_on_mismatch="1"`, "1", "2", bough.Failure},
		{`Double value_A="{k}" value_B="0.50" return_on_mismatch="SUCCESS"`, 0.5, 0.6, bough.Success},
		{`String value_A="{k}" value_B="it's" return_on_mismatch="RUNNING"`, "it's", "its", bough.Running},
		{`String value_A="{k}" value_B="" return_on_mismatch="{answer}"`, "", "x", bough.Success},
		{`String value_A="{k}" value_B="1"`, "1", "1.0", bough.Failure},
		{`String value_A="{k}" value_B="1"`, 1, "one", bough.Failure},
		{`Bool value_A="{k}" value_B="1"`, true, false, bough.Failure},
		{`Bool value_A="{k}" value_B="False"`, "false", "true", bough.Failure},
	} {
		t.Run(test.check, func(t *testing.T) {
			var log []string
			work := bough.Poll("Work", func(int) bough.Status { log = append(log, "tick"); return bough.Running },
				func(int) { log = append(log, "halt") })
			tag := "BlackboardCheck" + strings.Fields(test.check)[0]
			text := v3(tree("Main", "<BlackboardCheck"+test.check+"><Work/></"+tag+">"))
			loaded, err := btxml.Load[int](files{"main.xml": text}.fs(), "main.xml", btxml.NewRegistry(work))
			if err != nil {
				t.Fatal(err)
			}
			instance := loaded.New(0)
			if err := instance.Blackboard().Set("answer", "SUCCESS"); err != nil {
				t.Fatal(err)
			}
			wants := []bough.Status{test.wantOnMismatch, bough.Running, test.wantOnMismatch}
			for i, value := range []any{nil, test.match, test.differ} {
				if err := instance.Blackboard().Set("k", value); err != nil {
					t.Fatal(err)
				}
				if got, err := instance.Tick(); got != wants[i] || err != nil {
					t.Errorf("with %v: got %v and %v, want %v", value, got, err, wants[i])
				}
			}
			if got := strings.Join(log, " "); got != "tick halt" {
				t.Errorf("the child got %q", got)
			}
		})
	}
}
