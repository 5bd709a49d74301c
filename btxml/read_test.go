package btxml_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

func TestIncludes(t *testing.T) {
	doc := files{
		"main.xml": v4(include("./트리/a.XML"), include(`트리\a.XML`), tree("Main", call("A")), tree("C", "<Own/>")),
		"트리/a.XML": v4(include("../b.xml"), tree("A", call("B"))),
		"b.xml":    v4(include("main.xml"), tree("B", call("C")), tree("C", "<Replaced/>")),
	}.read(t, btxml.Main("Main"))
	wantTree(t, doc, "A[B[C[Own]]]")
	wantLines(t, doc.Warnings, `main.xml:4: the tree "C" replaces the one at b.xml:3`)
	var listed []string
	for _, tree := range doc.Trees {
		listed = append(listed, fmt.Sprint(tree.ID, " ", tree.Included))
	}
	if got := strings.Join(listed, ", "); got != "Main false, C false, B true, C true, A true" {
		t.Error(got)
	}
}

func TestBadIncludes(t *testing.T) {
	doc := files{
		"main.xml": v4(include("gone.xml"), include("../up.xml"), include("/etc/hosts"), `<include ros_pkg="p" path="a.xml"/>`,
			include("secret"), include("dir"), "<include/>", include("dir/broken.xml"), tree("Main", "<A/>")),
		"secret":         "hunter2",
		"dir/broken.xml": "<root>\n<BehaviorTree>",
	}.read(t)
	root, err := resolveMain(doc, nil)
	wantLines(t, err, `main.xml:1: cannot include "gone.xml": file does not exist`, ":2: …outside", ":3: …outside", ":4: …outside",
		":5: …secret:1: not a tree file", ":6: …folder", ":7: …needs a path", ":8: …dir/broken.xml:2: <BehaviorTree> is never closed")
	if root == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v and %v", root, err)
	}
}

func TestIncludesOnDisk(t *testing.T) {
	shared := files{"abs.xml": v4(tree("Abs", "<A/>")), "share/pkg/bt/p.xml": v4(tree("Pkg", "<P/>")), "share/ament_index/resource_index/packages/pkg": ""}.save(t)
	unmarked := files{"share/pkg/bt/p.xml": v4(tree("Pkg", "<Stale/>"))}.save(t)
	t.Setenv("AMENT_PREFIX_PATH", unmarked+string(os.PathListSeparator)+shared)
	dir := files{
		"up.xml": v4(tree("Up", "<U/>")),
		"sub/main.xml": v4(include("../up.xml"), include(filepath.Join(shared, "abs.xml")), `<include ros_pkg="pkg" path="bt/p.xml"/>`,
			tree("Main", "<Sequence>"+call("Up")+call("Abs")+call("Pkg")+"</Sequence>")),
	}.save(t)
	wantTree(t, readFile(t, dir, "sub", "main.xml"), "Sequence[Up[U] Abs[A] Pkg[P]]")

	t.Setenv("AMENT_PREFIX_PATH", "")
	_, err := resolveMain(readFile(t, dir, "sub", "main.xml"), nil)
	wantLines(t, err, `main.xml:3: …"pkg" is not under AMENT_PREFIX_PATH`, `main.xml:4: unknown tree "Pkg"`)
}

func TestLib(t *testing.T) {
	lib := files{
		"lib/deep/a.XML":   v4(tree("A", call("Local")), tree("Local", "<IsOK/>"), tree("Same", "<S/>"), include("gone.xml")),
		"lib/b.xml":        v4(tree("Local", "<Other/>"), tree("Same", "<S/> <!-- a copy -->"), tree("Own", "<Lib/>")),
		"lib/p.btproj":     v4(models(`<Condition ID="IsOK"/>`)),
		"lib/package.xml":  "<package/>",
		"lib/broken.xml":   "<root>",
		"lib/.old/was.xml": v4(tree("A", "<Old/>")),
	}
	read := func(body string) *btxml.Document {
		lib["main.xml"] = v4(tree("Main", body), tree("Own", "<Mine/>"))
		return lib.read(t, btxml.Lib("lib"), btxml.Main("Main"))
	}
	doc := read("<Sequence>" + call("A") + call("Same") + call("Own") + "</Sequence>")
	wantTree(t, doc, "Sequence[A[Local[IsOK?]] Same[S] Own[Mine]]")
	if len(doc.Trees) != 2 || len(doc.Models) != 0 || len(doc.Warnings) != 0 {
		t.Errorf("the lib shows in %+v", doc)
	}
	_, err := resolveMain(read(call("Local")), nil)
	wantLines(t, err, "main.xml:1: …lib/b.xml:1 and lib/deep/a.XML:2 differ")
	_, err = resolveMain(read(call("Sane")), nil)
	wantLines(t, err, "lib/broken.xml:1: ", `main.xml:1: unknown tree "Sane"; did you mean "Same"?`)
	_, err = btxml.Read(lib.fs(), "main.xml", btxml.Lib("nowhere"))
	wantLines(t, err, "nowhere: file does not exist")
}

func TestMainTree(t *testing.T) {
	a, b, callsA := tree("A", "<X/>"), tree("B", "<X/>"), tree("C", call("A"))
	for _, test := range []struct{ text, option, want string }{
		{v4("<BehaviorTree><X/></BehaviorTree>"), "", "BehaviorTree_0"},
		{`<root main_tree_to_execute=" B ">` + a + b + "</root>", "", "B"},
		{`<root main_tree_to_execute="B">` + a + b + "</root>", "A", "A"},
		{v4(a, callsA), "", "C"},
		{v4(include("b.xml"), a), "", "A"},
		{v4(include("b.xml")), "", "B"},
		{v4(a, b, callsA), "", `main.xml:1: no main_tree_to_execute is given; choose the main tree from "B", "C"`},
		{v4(a, tree("Patrol", "<X/>")), "Patorl", `main.xml:1: there is no tree "Patorl" to run; did you mean "Patrol"?`},
		{v4(a), "Other", `main.xml:1: there is no tree "Other" to run; the file has "A"`},
		{v4(), "", "main.xml:1: the file has no <BehaviorTree>"},
	} {
		main, err := files{"main.xml": test.text, "b.xml": v4(b)}.read(t, btxml.Main(test.option)).Main()
		got := fmt.Sprint(err)
		if err == nil {
			got = main.ID
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestModels(t *testing.T) {
	doc := readText(t, v4(models(`<Action ID="Go">
		<input_port name="to" type="Pose" default="{goal}">Where
			to go</input_port>
		<output_port name="error" description="Why not"/>
		<inout_port name="tries"/>
		<MetadataFields><Metadata color="red"/></MetadataFields>
	</Action><SubTree ID="Go"/><Action/>`), "<BehaviourTree/>"))
	want := []btxml.PortModel{
		{Name: "to", Direction: bough.Input, Type: "Pose", Default: "{goal}", Doc: "Where to go"},
		{Name: "error", Direction: bough.Output, Doc: "Why not"},
		{Name: "tries", Direction: bough.InputOutput},
	}
	if got := doc.Model("Go"); got.Kind != bough.KindAction || !reflect.DeepEqual(got.Ports, want) || doc.SubTreeModel("Go") != doc.Models[1] {
		t.Errorf("got %+v", got)
	}
	wantLines(t, doc.Warnings, ":7: <Action>…has no ID", `:8: <BehaviourTree> is ignored; did you mean "BehaviorTree"?`)
}

func TestUnreadableFiles(t *testing.T) {
	fsys := files{"empty.xml": "", "other.xml": "<launch/>", "big.xml": v4(strings.Repeat(" ", btxml.MaxFileSize))}.fs()
	for name, want := range map[string]string{"empty.xml": "empty", "other.xml": "not a tree", "big.xml": "limit of 16 MiB", "gone.xml": "does not exist"} {
		_, err := btxml.Read(fsys, name)
		wantLines(t, err, name+":…"+want)
		if _, ok := errors.AsType[bough.Errors](err); !ok || errors.Is(err, btxml.ErrNotTree) != (name == "empty.xml" || name == "other.xml") {
			t.Errorf("%s: got %#v", name, err)
		}
	}
}

func TestReadLibReadsOnce(t *testing.T) {
	dir := files{"a.xml": v4(tree("A", "<X/>"))}.save(t)
	lib, err := btxml.ReadLib(dir)
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		t.Fatal(err)
	}
	doc := readText(t, v4(tree("One", call("A")), tree("Two", call("A")), tree("Three", call("Gone"))), lib)
	roots, err := doc.ResolveAll(doc.Trees, nil)
	if outline(roots[0]) != "A[X]" || roots[0].Children[0] != roots[1].Children[0] || !errors.Is(err, btxml.ErrUnknownTree) {
		t.Errorf("got %v and %v", roots, err)
	}
}
