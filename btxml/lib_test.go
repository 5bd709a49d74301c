package btxml_test

import (
	"maps"
	"testing"

	"github.com/bough/bough/btxml"
)

func TestAnIncludeOfAnInstalledFileIsFoundInTheLib(t *testing.T) {
	sources := files{
		"src/dock/trees/part.xml":  v4(tree("Part", "<Dock/>")),
		"src/clean/trees/part.xml": v4(tree("Part", "<Clean/>")),
		"src/clean/bt/sweep.xml":   v4(tree("Part", "<Sweep/>")),
	}
	read := func(include string) *btxml.Document {
		all := maps.Clone(sources)
		all["main.xml"] = v4(include, tree("Main", call("Part")))
		return all.read(t, btxml.Lib("src"))
	}
	for include, want := range map[string]string{
		include("/home/ana/ws/install/dock/share/dock/trees/part.xml"): "Part[Dock]",
		include("../../install/clean/share/clean/trees/part.xml"):      "Part[Clean]",
		`<include ros_pkg="clean" path="trees/part.xml"/>`:             "Part[Clean]",
		`<include ros_pkg="dock" path="config/part.xml"/>`:             "Part[Dock]",
	} {
		doc := read(include)
		wantTree(t, doc, want)
		wantLines(t, doc.Warnings)
	}

	moved := read(include("../old/sweep.xml"))
	wantTree(t, moved, "Part[Sweep]")
	wantLines(t, moved.Warnings, `"../old/sweep.xml" is not there, so src/clean/bt/sweep.xml is included`)

	misspelt := read(`<include ros_pkg="claen" path="trees/sweep.xml"/>`)
	wantLines(t, misspelt.Warnings, `"trees/sweep.xml" is not there, so src/clean/bt/sweep.xml is included`)

	_, err := resolveMain(read(include("/opt/trees/part.xml")), nil)
	wantLines(t, err, "have both src/clean/trees/part.xml and src/dock/trees/part.xml", "differ")
	_, err = resolveMain(read(include("sweep.xml")), nil)
	wantLines(t, err, `cannot include "sweep.xml"`, "differ")
}

func TestRivalTreesStopOnlyAFileThatNeedsTheirID(t *testing.T) {
	read := func(body string) *btxml.Document {
		return files{
			"main.xml":        v4(tree("Main", body)),
			"lib/a/grip.xml":  v4(tree("Grip", "<Old/>")),
			"lib/b/grip.xml":  v4(tree("Grip", "<New/>")),
			"lib/b/fetch.xml": v4(include("grip.xml"), tree("Fetch", call("Grip"))),
			"lib/walk.xml":    v4(tree("Walk", "<Step/>"), tree("Unused", call("Grip"))),
		}.read(t, btxml.Lib("lib"))
	}
	wantTree(t, read(call("Walk")), "Walk[Step]")
	wantTree(t, read(call("Fetch")), "Fetch[Grip[New]]")
	_, err := resolveMain(read(call("Grip")), nil)
	wantLines(t, err, `the trees "Grip" at lib/a/grip.xml:1 and lib/b/grip.xml:1 differ`)
}

func TestOfRivalTreesTheOneBesideItsCallerWins(t *testing.T) {
	lib := files{
		"main.xml":      v4(tree("Main", "<Sequence>"+call("Grip")+call("Grip")+"</Sequence>")),
		"grip.xml":      v4(tree("Grip", "<New/>")),
		"attic/old.xml": v4(tree("Grip", "<Old/>")),
	}
	doc := lib.read(t, btxml.Lib("."))
	wantTree(t, doc, "Sequence[Grip[New] Grip[New]]")
	wantLines(t, doc.Warnings, `main.xml:1: "Grip" is taken from this folder, at grip.xml:1, though the one at attic/old.xml:1 differs`)

	lib["other.xml"] = v4(tree("Grip", "<Other/>"))
	_, err := resolveMain(lib.read(t, btxml.Lib(".")), nil)
	wantLines(t, err, "grip.xml:1 and other.xml:1 differ", "differ")
}

func TestPalettesThatDisagreeLeaveTheReleaseInDoubt(t *testing.T) {
	doc := files{
		"main.xml":    v4(tree("Main", "<RoundRobin><A/></RoundRobin>")),
		"lib/new.xml": v4(models(`<Control ID="RoundRobin"><input_port name="wrap_around"/></Control>`)),
		"lib/old.xml": v4(models(`<Control ID="RoundRobin"/>`)),
	}.read(t, btxml.Lib("lib"))
	wantTree(t, doc, "RoundRobin[A]")
}

func TestMainsAreTheTreesThatNoOtherCalls(t *testing.T) {
	mains, err := readText(t, v4(tree("A", call("B")), tree("B", "<X/>"), tree("C", "<X/>"))).Mains()
	if err != nil || len(mains) != 2 || mains[0].ID != "A" || mains[1].ID != "C" {
		t.Errorf("got %v and %v, want A and C", mains, err)
	}
}
