package render

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
)

func patrol() Tree {
	low := &bough.Node{ID: "IsLow", Kind: bough.KindCondition}
	drive := (&bough.Node{ID: "Drive"}).Named("go_home").With("goal", "{dock}").With("_description", "for editors")
	return Of("Patrol", bough.ReactiveFallback(bough.Inverter(low), bough.SubTree("Dock", bough.Sequence(drive))))
}

const hostile = "<script>\"a\" & 'b' \\N `c` %%{x}%% $$y$$ _z_ \x1b[31m\n\uffff"

func hostileTree() Tree {
	return Of(hostile, (&bough.Node{ID: "Say"}).Named(hostile).With("<p>", `"]\`))
}

func draw(t *testing.T, format func(io.Writer, ...Tree) error, trees ...Tree) string {
	t.Helper()
	var out strings.Builder
	if err := format(&out, trees...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// svgTexts returns what a picture says, and fails if it is not XML or has a strange element.
func svgTexts(t *testing.T, svg string) (texts []string) {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(svg))
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		switch start, _ := token.(xml.StartElement); start.Name.Local {
		case "text":
			texts = append(texts, "")
			decoder.DecodeElement(&texts[len(texts)-1], &start)
		case "", "svg", "style", "g", "rect", "path", "title":
		default:
			t.Fatalf("a %s element", start.Name.Local)
		}
	}
}

func TestSVG(t *testing.T) {
	want := []string{"R?", "ReactiveFallback", "◇", "Inverter", "IsLow", "⊞", "Dock", "→", "Sequence", "go_home", "Drive", "goal: {dock}"}
	if got := svgTexts(t, draw(t, SVG, patrol())); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSVGKeepsNamesText(t *testing.T) {
	name := "<script>\"a\" & 'b' \\N `c` %%{x}%% $$y$$ _z_ \\x1b[31m\\n\\uffff"
	got := svgTexts(t, draw(t, SVG, hostileTree(), patrol()))
	if want := []string{name, name, "Say", `<p>: "]\`, "Patrol"}; !slices.Equal(got[:5], want) {
		t.Errorf("got %q", got)
	}
}

func TestMermaid(t *testing.T) {
	want := `flowchart TD
  n0("R? ReactiveFallback")
  n1{{"◇ Inverter"}}
  n0 --> n1
  n2(["IsLow"])
  n1 --> n2
  n3[["⊞ Dock"]]
  n0 --> n3
  n4("→ Sequence")
  n3 --> n4
  n5["go_home<br>Drive<br>goal#58; {dock}"]
  n4 --> n5
`
	if got := draw(t, Mermaid, patrol()); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestMermaidKeepsNamesText(t *testing.T) {
	want := `  n0["#60;script#62;#34;a#34; #38; #39;b#39; #92;N #96;c#96; #37;#37;{x}#37;#37; #36;#36;y#36;#36; #95;z#95; ` +
		`#92;x1b#91;31m#92;n#92;uffff<br>Say<br>#60;p#62;#58; #34;#93;#92;"]` + "\n"
	if got := draw(t, Mermaid, hostileTree()); got != "flowchart TD\n"+want {
		t.Errorf("got\n%s", got)
	}
}

func TestDOT(t *testing.T) {
	got := draw(t, DOT, patrol(), hostileTree())
	for _, want := range []string{
		`label="Patrol";`,
		`n2 [label="IsLow", shape=ellipse];`,
		`n5 [label="go_home\nDrive\ngoal: {dock}", shape=box];`,
		`n4 -> n5;`,
		`n6 [label="<script>\"a\" &amp; 'b' \\N ` + "`c`" + ` %%{x}%% $$y$$ _z_ \\x1b[31m\\n\\uffff\nSay\n<p>: \"]\\", shape=box];`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}

func TestDOTWrapsALineThatGraphvizCouldNotRead(t *testing.T) {
	const length = 9000
	got := draw(t, DOT, Among(nil, "Long", &bough.Node{ID: strings.Repeat("가", length)}))
	if strings.Count(got, "가") != length || strings.Contains(got, strings.Repeat("가", dotLineLength+1)) {
		t.Errorf("the name is cut short, or is not wrapped:\n%.4000s", got)
	}
}

func TestMermaidKeepsItsKeywordsOutOfNames(t *testing.T) {
	if got := mermaidText("go direction LR"); got != "go direction#32;LR" {
		t.Errorf("got %s", got)
	}
}

func TestManyShortPortsShareLines(t *testing.T) {
	n := (&bough.Node{ID: "Servo"}).With("label", "mid").With("at", 30).With("code", strings.Repeat("가", 40))
	want := []string{"label: mid · at: 30", "code: " + strings.Repeat("가", 24) + "…"}
	if got := faceOf(n).details; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestATreeAmongOthersIsDrawnOnce(t *testing.T) {
	tree := Among(map[string]bool{"Dock": true}, "Patrol", patrol().Places[0].Node)
	if len(tree.Places) != 4 || tree.Places[3].Node.ID != "Dock" {
		t.Errorf("got %d nodes", len(tree.Places))
	}
}
