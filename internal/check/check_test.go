package check

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/nav2"
)

var registry = btxml.NewRegistry(nav2.Nodes()...)

// A comment "<!-- rule: pattern -->" expects one finding on its line.
var expectation = regexp.MustCompile(`<!-- ([a-z0-9-]+): (.*?) -->`)

func TestMarkedFindings(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.xml")
	untested := slices.Clone(ruleNames)
	for _, file := range files {
		findings, _, err := Paths([]string{file}, always(configFor(file)))
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(readFile(t, file), "\n") {
			for _, want := range expectation.FindAllStringSubmatch(line, -1) {
				untested = slices.DeleteFunc(untested, func(name string) bool { return name == want[1] })
				at := slices.IndexFunc(findings, func(f Finding) bool {
					return f.Pos.Line == i+1 && f.Rule == want[1] && regexp.MustCompile(want[2]).MatchString(f.Message)
				})
				if at < 0 {
					t.Errorf("%s:%d: missing %s", file, i+1, want[0])
				} else {
					findings = slices.Delete(findings, at, at+1)
				}
			}
		}
		for _, f := range findings {
			t.Errorf("unexpected %v", f)
		}
	}
	if len(untested) > 0 {
		t.Errorf("no file expects %v", untested)
	}
}

// configFor turns on the flags that a file's name holds.
func configFor(file string) Config {
	return Config{Registry: registry, Complete: strings.Contains(file, "complete"), Portable: strings.Contains(file, "portable")}
}

func always(config Config) func(*load.Project) Config {
	return func(*load.Project) Config { return config }
}

func TestEveryRuleIsDocumented(t *testing.T) {
	page := readFile(t, "../../docs/check.md")
	for _, name := range ruleNames {
		if !strings.Contains(page, "\n| `"+name+"` |") {
			t.Errorf("docs/check.md has no row for %s", name)
		}
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse(t testing.TB, trees string) *btxml.Document {
	t.Helper()
	doc, err := btxml.Read(fstest.MapFS{"t.xml": {Data: []byte(inRoot(trees))}}, "t.xml")
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func inRoot(trees string) string { return `<root BTCPP_format="4">` + trees + `</root>` }

func TestFindingsOnOneLineKeepTheirNodes(t *testing.T) {
	doc := parse(t, `<BehaviorTree ID="T"><Fallback><SubTree ID="Gone"/><Sleep/><AlwaysSuccess/><A/></Fallback></BehaviorTree>`)
	root, findings := Tree(doc, doc.Trees[0], Config{})
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprint(f.Rule, " ", slices.Index(root.Children, f.Node)))
	}
	if want := []string{"load 0", "load 1", "unreachable 2", "unreachable 3"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func document(doc *btxml.Document) []Finding { return newChecker(doc, Config{}).document() }

func TestCycleHidesNoOtherTree(t *testing.T) {
	findings := document(parse(t, `<BehaviorTree ID="Loop"><SubTree ID="Loop"/></BehaviorTree>
		<BehaviorTree ID="Caller"><SubTree ID="Loop"/></BehaviorTree>
		<BehaviorTree ID="Other"><Fallback><AlwaysSuccess/><A/></Fallback></BehaviorTree>`))
	if len(findings) != 2 || !strings.Contains(findings[0].Message, "Loop → Loop") || findings[1].Rule != "unreachable" {
		t.Errorf("got %v", findings)
	}
}

func TestFanOutIsReportedOnce(t *testing.T) {
	findings := document(parse(t, fanOut(17)))
	if len(findings) != 1 || findings[0].Rule != "unreachable" {
		t.Errorf("got %v", findings)
	}
	findings = document(parse(t, fanOut(60)))
	if len(findings) != 1 || !strings.Contains(fmt.Sprint(findings), "more than 1000000 nodes") {
		t.Errorf("got %v", findings)
	}
}

func TestEntriesThatAreNotFollowedAreNotReported(t *testing.T) {
	var trees strings.Builder
	trees.WriteString(`<BehaviorTree ID="Library"><Act`)
	const entries = 10_000
	for i := range entries {
		fmt.Fprintf(&trees, ` p%d="{k%[1]d}"`, i)
	}
	trees.WriteString(` _post="@nap := 1"/></BehaviorTree>`)
	for i := range followInFull/entries + 2 {
		fmt.Fprintf(&trees, `<BehaviorTree ID="T%d"><Sequence><SubTree ID="Library"/><Sleep msec="{nap}"/></Sequence></BehaviorTree>`, i)
	}
	if findings := newChecker(parse(t, trees.String()), Config{Inputs: []string{}}).document(); len(findings) > 0 {
		t.Errorf("got %v", findings)
	}
}

func TestFindingIsSafeForATerminal(t *testing.T) {
	doc := parse(t, "<BehaviorTree><Fallback><AlwaysSuccess/><A name='\x1b[2J&#10;'/></Fallback></BehaviorTree>")
	if text := document(doc)[0].String(); strings.ContainsAny(text, "\x1b\n") {
		t.Errorf("got %q", text)
	}
}

func FuzzDocument(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.xml")
	for _, file := range files {
		data, _ := os.ReadFile(file)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := btxml.Read(fstest.MapFS{"t.xml": {Data: data}}, "t.xml")
		if err != nil {
			return
		}
		for _, finding := range newChecker(doc, Config{Registry: registry, Portable: true}).document() {
			if finding.Pos.Line == 0 {
				t.Errorf("no line: %v", finding)
			}
		}
	})
}
