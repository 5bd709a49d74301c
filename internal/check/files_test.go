package check

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/nav2"
)

func writeFiles(t testing.TB, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPaths(t *testing.T) {
	const dead = `<Fallback><AlwaysSuccess/><A/></Fallback>`
	writeFiles(t, map[string]string{
		"ws/a.xml":         inRoot(`<include path="sub/dead.XML"/><BehaviorTree ID="First"><SubTree ID="Dead"/></BehaviorTree>`),
		"ws/b.xml":         inRoot(`<BehaviorTree ID="Second"><SubTree ID="First"/></BehaviorTree>`),
		"ws/p.btproj":      inRoot(`<include path="a.xml"/>`),
		"ws/sub/dead.XML":  inRoot(`<BehaviorTree ID="Dead">` + dead + `</BehaviorTree>`),
		"ws/sub/cut.xml":   "<root>\n<BehaviorTree>",
		"ws/.old/dead.xml": inRoot(`<BehaviorTree>` + dead + `</BehaviorTree>`),
		"ws/package.xml":   `<package/>`,
		"ws/settings.xml":  `<root><speed/></root>`,
		"ros/launch.xml":   `<launch/>`,
		"two.xml":          inRoot(`<BehaviorTree ID="Fine"><A/></BehaviorTree><BehaviorTree ID="Dead">` + dead + `</BehaviorTree>`),
		"reads.xml":        inRoot(`<BehaviorTree><ScriptCondition code="speed > limit"/></BehaviorTree>`),
		"own.xml":          inRoot(`<BehaviorTree><Cooldown msec="1"><A/></Cooldown></BehaviorTree>`),
		"own_quiet.xml": inRoot(`<BehaviorTree><Cooldown msec="1" _description="nolint:btcpp-refuses">
			<A/></Cooldown></BehaviorTree>`),
	})
	absolute, _ := filepath.Abs("ws/sub/dead.XML")
	for _, c := range []struct {
		paths   string
		config  Config
		files   int
		want    []string
		refused string
	}{
		{paths: "ws", files: 5, want: []string{"ws/sub/cut.xml load", "ws/sub/dead.XML unreachable"}},
		{paths: "./ws/a.xml ws/a.xml " + absolute, files: 2, want: []string{"ws/sub/dead.XML unreachable"}},
		{paths: "ws/b.xml", files: 1, want: []string{"ws/b.xml load"}},
		{paths: "ws/b.xml", config: Config{Settings: load.Settings{Lib: []string{"ws"}}}, files: 1, want: []string{"ws/sub/dead.XML unreachable"}},
		{paths: "ws/settings.xml", files: 1, want: []string{"ws/settings.xml load"}},
		{paths: "two.xml", files: 1, want: []string{"two.xml unreachable"}},
		{paths: "two.xml", config: Config{Settings: load.Settings{Main: "Fine"}}, files: 1},
		{paths: "two.xml", config: Config{Settings: load.Settings{Main: "Gone"}}, files: 1, want: []string{"two.xml load"}},
		{paths: "reads.xml own.xml", files: 2},
		{paths: "reads.xml", config: Config{Inputs: []string{"speed"}}, files: 1, want: []string{"reads.xml unwritten-key"}},
		{paths: "reads.xml", config: Config{Inputs: []string{"speed", "limit"}}, files: 1},
		{paths: "own.xml own_quiet.xml", config: Config{Portable: true}, files: 2, want: []string{"own.xml btcpp-refuses"}},
		{paths: "ws/package.xml two.xml", files: 1, want: []string{"two.xml unreachable"}, refused: "ws/package.xml:1: not a tree file"},
		{paths: "ros", refused: "ros: the folder holds no tree file"},
		{paths: "gone.xml", refused: "gone.xml: no such file"},
		{paths: "two.xml", config: Config{Settings: load.Settings{Lib: []string{"gone"}}}, refused: "gone: no such file"},
	} {
		findings, files, err := Paths(strings.Fields(c.paths), always(c.config))
		var got []string
		for _, f := range findings {
			got = append(got, f.Pos.File+" "+f.Rule)
		}
		if len(files) != c.files || !slices.Equal(got, c.want) || (err != nil) != (c.refused != "") || !strings.Contains(fmt.Sprint(err), c.refused) {
			t.Errorf("%s %+v: got %d files, %v, %v", c.paths, c.config, len(files), findings, err)
		}
	}
}

func TestASlipFromALibsNodeIsFound(t *testing.T) {
	writeFiles(t, map[string]string{
		"lib/nodes.xml": inRoot(`<TreeNodesModel><Action ID="FollowPath"/></TreeNodesModel>`),
		"t.xml":         inRoot(`<BehaviorTree><FolowPath/></BehaviorTree>`),
	})
	findings, _, err := Paths([]string{"t.xml"}, always(Config{Settings: load.Settings{Lib: []string{"lib"}}}))
	if err != nil || len(findings) != 1 || !strings.Contains(findings[0].Message, `did you mean "FollowPath"`) {
		t.Errorf("got %v and %v", findings, err)
	}
}

func TestPortableToVersion3(t *testing.T) {
	writeFiles(t, map[string]string{
		"old.xml": `<root><BehaviorTree><SequenceStar><Plan path="route"/></SequenceStar></BehaviorTree>
			<TreeNodesModel><Action ID="Plan"><output_port name="path"/></Action></TreeNodesModel></root>`,
		"own.xml": `<root><BehaviorTree><ReactiveFallback recheck_guards="true"><A/></ReactiveFallback></BehaviorTree></root>`,
		"new.xml": inRoot(`<BehaviorTree><A/></BehaviorTree>`),
	})
	for release, want := range map[nav2.Release][]string{
		nav2.Humble: {"new.xml btcpp-refuses", "own.xml btcpp-refuses"},
		nav2.Jazzy:  {"old.xml btcpp-refuses", "old.xml load", "old.xml output-literal", "own.xml btcpp-refuses"},
	} {
		findings, _, err := Paths([]string{"."}, always(Config{Portable: true, Settings: load.Settings{Nav2: release}}))
		var got []string
		for _, f := range findings {
			got = append(got, f.Pos.File+" "+f.Rule)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v and %v", release, findings, err)
		}
	}
}
