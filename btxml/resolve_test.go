package btxml_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

func yes(int) bool { return true }

func TestKindsAndDefs(t *testing.T) {
	isOK, sleep := bough.If("IsOK", yes), bough.If("Sleep", yes)
	doc := readText(t, v4(tree("Main", `<Action ID=" Sequence ">
		<Action ID="IsOK"/><Sleep/><Condition ID="Tagged"/><Action ID="Modelled"/><AlwaysFailure/><Mystery/></Action>`),
		models(`<Condition ID="Modelled"/><Action ID="AlwaysFailure"/>`)))
	root, err := resolveMain(doc, btxml.NewRegistry(isOK, sleep.With("_description", "preset")))
	if err != nil {
		t.Fatal(err)
	}
	if got := outline(root); got != "Sequence[IsOK? Sleep?(_description=preset) Tagged? Modelled? AlwaysFailure Mystery]" {
		t.Error(got)
	}
	for i, want := range []*bough.Def{isOK.Def, sleep.Def, nil, nil, btxml.NewRegistry().Lookup("AlwaysFailure"), nil} {
		if n := root.Children[i]; n.Def != want || n.Pos != (bough.Pos{File: "main.xml", Line: 2}) {
			t.Errorf("%s: got %+v at %s", n.ID, n.Def, n.Pos)
		}
	}
	if root.Kind != bough.KindControl || root.Children[5].Kind != bough.KindUnknown {
		t.Errorf("got kinds %s and %s", root.Kind, root.Children[5].Kind)
	}
}

func TestSubTreeDefaults(t *testing.T) {
	read := func(attrs string) *btxml.Document {
		return readText(t, v4(tree("Main", `<SubTree ID="S" `+attrs+`/>`), tree("S", "<A/>"),
			models(`<SubTree ID="S"><input_port name="speed" default="2"/><output_port name="result"/></SubTree>`)))
	}
	wantTree(t, read(`result="{r}"`), "S(result={r} speed=2)[A]")
	wantTree(t, read(`result="{r}" speed="3"`), "S(result={r} speed=3)[A]")
	wantTree(t, read(`_autoremap="True"`), "S(_autoremap=True)[A]")
	_, err := resolveMain(read(""), nil)
	wantLines(t, err, `main.xml:1: the call of "S" must set the port "result", which has no default at main.xml:3`)
}

func TestLoadReportsEverythingAtOnce(t *testing.T) {
	text := v4(include("gone.xml"), tree("Main", `<Sequenze>
		<IsOk port="1"/>
		<SubTree ID="Dokc"/>
		<Inverter/>
		<Sleep msecs="1"/>
		<Action _skipIf="1 +"/>
		<Dock/>
		<SubTree ID="Dock"/><SubTree ID="Dock"/>
	</Sequenze>`), tree("Dock", ""))
	_, err := btxml.Load[int](files{"main.xml": text}.fs(), "main.xml", btxml.NewRegistry(bough.If("IsOK", yes)))
	wantLines(t, err,
		"main.xml:1: cannot include",
		`main.xml:2: unknown node "Sequenze"; did you mean "Sequence"?`,
		`main.xml:3: unknown node "IsOk"; did you mean "IsOK"?`,
		`main.xml:4: unknown tree "Dokc"; did you mean "Dock"?`,
		"main.xml:5: …Inverter",
		"main.xml:6: …msec",
		"main.xml:6: …msec",
		"main.xml:7: <Action> needs an ID",
		"main.xml:7: …_skipIf",
		`main.xml:8: unknown node "Dock"; to call the tree of that name, write <SubTree ID="Dock"/>`,
		`main.xml:11: the tree "Dock" must hold exactly one node, and holds 0`)
}

func TestSketchOnlyWarns(t *testing.T) {
	doc := readText(t, v4(include("gone.xml"), tree("Main", `<Inverter>
		<Unknown/><Unknown/><Declared/><Action ID="Tagged"/>
		<SubTree ID="Gone"/></Inverter><Second/>`), models(`<Action ID="Declared"/><Action ID="Second"/>`)))
	root, warnings, err := doc.Sketch(doc.Trees[0], nil)
	if err != nil || outline(root) != "BehaviorTree[Inverter[Unknown Unknown Declared Tagged Gone] Second]" {
		t.Fatalf("got %s and %v", outline(root), err)
	}
	wantLines(t, warnings, ":1: cannot include", ":2: …exactly one", ":2: Inverter…5", `:3: unknown node "Unknown"`, `:4: unknown tree "Gone"`)
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string {
		return v4(tree("Main", strings.Repeat("<Inverter>", depth-1)+"<AlwaysSuccess/>"+strings.Repeat("</Inverter>", depth-1)))
	}
	series := func(count, calls int) string {
		trees := []string{tree(fmt.Sprint("T", count), "<AlwaysSuccess/>")}
		for i := range count {
			trees = append(trees, tree(fmt.Sprint("T", i), "<Sequence>"+strings.Repeat(call(fmt.Sprint("T", i+1)), calls)+"</Sequence>"))
		}
		return v4(trees...)
	}
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"at the depth limit":  {nested(bough.MaxDepth), nil},
		"just too deep":       {nested(bough.MaxDepth + 1), []string{"main.xml:1: …too deep…1000"}},
		"far too deep":        {nested(100_000), []string{"main.xml:1: …too deep…1000"}},
		"a long chain":        {series(5000, 1), []string{"main.xml:…too deep…1000"}},
		"doubling many times": {series(100, 2), []string{"main.xml:…nodes"}},
		"calls itself":        {v4(tree("A", call("A"))), []string{`main.xml:1: the tree "A" calls itself: A → A`}},
		"a longer cycle":      {v4(tree("A", call("B")), tree("B", call("C")), tree("C", call("B"))), []string{"main.xml:3: …B → C → B"}},
		"all in a cycle":      {v4(tree("A", call("B")), tree("B", call("A"))), []string{"main.xml:2: …A → B → A"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := btxml.Load[int](files{"main.xml": test.text}.fs(), "main.xml", nil)
			wantLines(t, err, test.want...)
		})
	}
}
