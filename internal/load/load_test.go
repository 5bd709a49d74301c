package load

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load/fault"
)

func TestStrongerSettingsWinAndPathsAreTheirFiles(t *testing.T) {
	elsewhere := t.TempDir()
	written := Settings{Tree: `..\a.xml`, Main: "A", Lib: []string{"lib", elsewhere}, Nodes: map[string]string{"X": "Sequence", "Y": "Sequence"}}
	flags := Settings{Main: "B", Lib: []string{"mine"}, Nodes: map[string]string{"X": "Fallback"}}
	want := Settings{
		Tree: filepath.Join("robot", "a.xml"), Main: "B",
		Lib:   []string{"mine", filepath.Join("robot", "tests", "lib"), elsewhere},
		Nodes: map[string]string{"X": "Fallback", "Y": "Sequence"},
	}
	if got := flags.Over(written.WrittenIn("robot/tests/s.yaml")); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if written.Lib[0] != "lib" || written.Nodes["X"] != "Sequence" {
		t.Errorf("the settings were changed to %v", written)
	}
}

func TestAMissingSubtreeHidesNoOtherFault(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.xml")
	text := strings.Join([]string{
		`<root BTCPP_format="4"><BehaviorTree ID="A"><Sequence>`,
		`<SubTree ID="Gone" goal="{goal}"/>`,
		`<Mine speed="2" _skipIf="1 +"/>`,
		`<Known order="any"><Mine speed="2"/></Known>`,
		`<Unknown><Mine/></Unknown>`,
		`<Inverter/>`,
		`</Sequence></BehaviorTree></root>`,
	}, "\n")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := Loader{Settings: Settings{Tree: path, Nodes: map[string]string{"Known": "Fallback"}}}.Load()
	var lines []int
	for _, e := range fault.List(err) {
		lines = append(lines, e.Pos.Line)
	}
	if want := []int{2, 3, 6}; !slices.Equal(lines, want) {
		t.Errorf("want a fault on each of the lines %v, got\n%v", want, err)
	}
}

func TestAScriptByTicksCountsCallsWithinEachTick(t *testing.T) {
	script := Script[string]{Ticks: [][]string{{"a", "b"}, {"c"}, {"d", "e"}}}
	var got string
	for _, tick := range []int{1, 1, 1, 3, 4, 4} {
		got += script.Next(new(Cursor), tick, true)
	}
	if got != "abbdde" {
		t.Error(got)
	}
}

func TestLeavesThatShareAScriptByRunsEachKeepTheirRun(t *testing.T) {
	script := Script[string]{Runs: [][]string{{"a", "b"}, {"c", "d"}}}
	var left, right Cursor
	got := script.Next(&left, 1, true) + script.Next(&right, 1, true) +
		script.Next(&left, 2, false) + script.Next(&right, 2, false) +
		script.Next(&left, 3, false) + script.Next(&right, 3, true)
	if got != "acbdbc" {
		t.Error(got)
	}
}

func TestACacheReadsAProjectAndEachListOfLibsOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	save := func(name, id, body string) {
		os.MkdirAll(filepath.Dir(name), 0o777)
		os.WriteFile(name, []byte(`<root BTCPP_format="4"><BehaviorTree ID="`+id+`">`+body+`</BehaviorTree></root>`), 0o666)
	}
	save("main.xml", "Main", `<Sequence><SubTree ID="A"/><SubTree ID="B"/></Sequence>`)
	save("shared/a.xml", "A", "<Leaf/>")
	save("mine/b.xml", "B", "<Leaf/>")
	os.WriteFile(ProjectFile, []byte("lib: shared"), 0o666)
	cache := NewCache()
	loads := func(cache *Cache, libs ...string) bool {
		_, err := Loader{Settings: Settings{Tree: "main.xml", Cache: cache}, Overrides: []btxml.Option{btxml.Lib(libs...)}}.Load()
		return err == nil
	}
	if !loads(cache, "mine") || loads(cache) {
		t.Fatal("a tree must see its own lib folders, and no other tree's")
	}
	os.RemoveAll("shared")
	if !loads(cache, "mine") {
		t.Error("the cache read the files again")
	}
	if loads(nil, "mine") {
		t.Error("without a cache, the files were not read again")
	}
}

func TestPathsCoverWhatLiesBeneathThem(t *testing.T) {
	here, _ := os.Getwd()
	set := PathsOf("build", filepath.Join(here, "a", "old.xml"))
	for path, want := range map[string]bool{"build": true, "build/x/y.xml": true, "a/old.xml": true, "a/../build/z": true, "builder": false, "a": false, ".": false} {
		if set.Cover(path) != want {
			t.Errorf("%s: got %t", path, !want)
		}
	}
}
