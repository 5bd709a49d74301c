package btxml_test

import (
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

func written(t *testing.T, doc *btxml.Document) (string, bough.Errors) {
	t.Helper()
	var text strings.Builder
	notes, err := doc.Write(&text)
	if err != nil {
		t.Fatal(err)
	}
	return text.String(), notes
}

func writtenTree(t *testing.T, id string, root *bough.Node) (string, bough.Errors) {
	t.Helper()
	var text strings.Builder
	notes, err := btxml.Write(&text, id, root)
	if err != nil {
		t.Fatal(err)
	}
	return text.String(), notes
}

func TestWrittenTreeReadsBack(t *testing.T) {
	isOK, act := bough.If("IsOK", yes), bough.Remote("Act")
	asCondition := *act
	asCondition.Kind = bough.KindCondition
	dock := bough.SubTree("Dock", bough.Timeout(time.Second, bough.Remote("Go home")))
	root := bough.Fallback(
		&asCondition,
		bough.ReactiveSequence(isOK.Named("순찰 <\"&>\n\t\x1b"), act.With("to", "{goal}").With("n", 3).SkipIf("a && b < 2")),
		dock.With("speed", 0.5), dock.Named("again"), bough.SubTree("Dock", bough.Timeout(time.Second, bough.Remote("Go home"))),
		bough.Remote("SubTree"),
	)
	text, notes := writtenTree(t, "Main", root)
	wantLines(t, notes, "a control character in a name")
	doc := readText(t, text)
	wantTree(t, doc, outline(root))
	if len(doc.Trees) != 2 {
		t.Errorf("got %d trees", len(doc.Trees))
	}
}

func TestDifferentSubTreesOfOneIDAreKeptApart(t *testing.T) {
	text, _ := writtenTree(t, "Main", bough.Sequence(
		bough.SubTree("S", bough.AlwaysSuccess()), bough.SubTree("S", bough.AlwaysFailure()), bough.SubTree("Main", bough.AlwaysFailure())))
	wantTree(t, readText(t, text), "Sequence[S[AlwaysSuccess] S_2[AlwaysFailure] Main_2[AlwaysFailure]]")
}

func TestWriteRefusesWhatAFileCannotHold(t *testing.T) {
	act := bough.Remote("Act")
	var text strings.Builder
	_, err := btxml.Write(&text, "Main", bough.Sequence(
		act.With("f", yes), act.With(`a"b`, "1"), act.With("z", "\x00"), act.Named("n").With("name", "m"), nil))
	wantLines(t, err, "Act: the value of f has no text form", "Act: …cannot be the name", "Act: …NUL", "n: …twice", "Sequence: a child is nil")
	if text.Len() > 0 {
		t.Errorf("wrote %s", &text)
	}
}

func TestNotes(t *testing.T) {
	doc := readText(t, v4(tree("Main", `<Selector>
		<Parallel success_policy="SUCCESS_ONE"><A/></Parallel>
		<ReactiveFallback recheck_guards="true"><A _skipIf="isSet(x)" recheck_guards="its own port"/></ReactiveFallback>
		<Script code="x := f(1)"/><Script code="x := 1"/>
		<SubTree ID="a b" name="n"/><SubTree ID="a b" name="n"/>
		<ReactiveSequence><Condition ID="Is it"/><SubTree ID="A"/></ReactiveSequence>
	</Selector>`), tree("a b", "<A/>"), tree("A", "<A/>")))
	root, err := resolveMain(doc, nil)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{":1: Selector is an extension", ":2: success_policy", ":3: recheck_guards", ":3: isSet in _skipIf", ":4: the call of f in code",
		`:5: …second SubTree named "n"`, ":6: …under a ReactiveSequence"}
	ofTrees := []string{`" " in a tree's ID`, `the ID of a node, "A"`}
	_, notes := written(t, doc)
	wantLines(t, notes, append(want, ofTrees...)...)
	_, notes = writtenTree(t, "Main", root)
	wantLines(t, notes, append(ofTrees, want...)...)
}

func TestUpgradeKeepsCommentsAndMetadata(t *testing.T) {
	got, notes := written(t, readText(t, `<!-- Licence -->
<root>
	<BehaviorTree _description="Patrol">
		<ReactiveSequence _collapsed="true">
			<Condition ID="IsOK"/> <!-- first -->
			<!-- then -->
			<SequenceStar><Action ID="Go"/></SequenceStar>
		</ReactiveSequence>
	</BehaviorTree>
	<TreeNodesModel><Action ID="Go"><MetadataFields><Metadata color="red"/></MetadataFields></Action></TreeNodesModel>
	<!-- more -->
	<TreeNodesModel><Action ID="Stop"/></TreeNodesModel>
</root>`))
	wantLines(t, notes)
	const want = `<?xml version="1.0" encoding="UTF-8"?>
<!-- Licence -->
<root BTCPP_format="4">
  <BehaviorTree _description="Patrol" ID="BehaviorTree_0">
    <ReactiveSequence _collapsed="true">
      <IsOK/> <!-- first -->
      <!-- then -->
      <SequenceWithMemory>
        <Action ID="Go"/>
      </SequenceWithMemory>
    </ReactiveSequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Go">
      <MetadataFields>
        <Metadata color="red"/>
      </MetadataFields>
    </Action>
    <!-- more -->
    <Action ID="Stop"/>
    <Condition ID="IsOK"/>
  </TreeNodesModel>
</root>
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestPortabilityOfTheXMLItself(t *testing.T) {
	file := v4(tree("Main", "<A/>"))
	for text, want := range map[string][]string{
		"\n<?xml version='1.0'?><!-- a -- b -->" + file + "<Notes>a</Notes>\n": nil,
		"<!-- licence -->\n<?xml version='1.0'?>" + file:                       {":2: …anywhere but at the top"},
		file + "\nnotes":   {":2: …what follows </root>"},
		file + "\n<Notes>": {":2: …what follows </root>"},
	} {
		wantLines(t, readText(t, text, btxml.Verbatim()).Portability(), want...)
	}
}
