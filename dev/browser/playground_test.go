package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// treeFile has a main tree, and others as their IDs and bodies.
func treeFile(body string, others ...string) string {
	text := `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">` + body + "</BehaviorTree>\n"
	for i := 0; i < len(others); i += 2 {
		text += fmt.Sprintf("<BehaviorTree ID=%q>%s</BehaviorTree>\n", others[i], others[i+1])
	}
	return text + "</root>"
}

// playground is a page that is open on tree.xml in a folder of its own.
type playground struct {
	*Page
	dir string
}

func play(t *testing.T, text string, flags ...string) playground {
	t.Parallel()
	dir := t.TempDir()
	page := Open(t, startView(t, append(flags, writeViewed(t, dir, "tree.xml", text))...))
	page.At(0)
	return playground{page, dir}
}

func (p playground) edit(text string) { writeViewed(p.t, p.dir, "tree.xml", text) }

func (p playground) choose(choice string) {
	p.t.Helper()
	p.Click(fmt.Sprintf("[aria-label=%q]", choice))
}

// save downloads the run, requires that it passes as a test, and returns its text.
func (p playground) save() string {
	p.t.Helper()
	path := filepath.Join(p.dir, "tree.played.yaml")
	p.Download("#play-save", path)
	text, _ := os.ReadFile(path)
	if stdout, stderr, code := callBough(p.t, "test", path); code != 0 {
		p.t.Errorf("bough test: %s%s\n%s", stdout, stderr, text)
	}
	return string(text)
}

func TestLettingTimePass(t *testing.T) {
	p := play(t, treeFile(`<Sequence><Sleep msec="30000"/><Drive/></Sequence>`))
	p.Press("t")
	p.Shows("#time-left", "30 s")
	p.Type("#count", "4"+kb.Enter)
	p.Shows("#time-left, #total", "29.6 s", "of 5")
	p.Type("#period", "2"+kb.Enter)
	p.Holds("#toast", "with its unit")
	p.Type("#period", "2s"+kb.Enter)
	p.Shows("#time-left, #time, #toast:not([hidden])", "27.6 s", "2.400 s")
	p.Click("#play-timer")
	p.Marks("success", "Sleep")
	p.Shows("#timer:not([hidden]), #total, #time", "of 7", "30.000 s")
	p.Press("t")
	p.Shows("#time", "32.000 s")
	p.save()
}

func TestDroppedChoicesStayDropped(t *testing.T) {
	p := play(t, viewedTree)
	p.Press("tt")
	p.choose("Alarm: success")
	p.Press("t")
	p.Marks("running", "Stop")
	p.Press(kb.Home)
	p.At(0)
	p.choose("Drive: success")
	p.Press("ttt")
	p.At(3)
	p.Marks("success", "Drive")
	if text := p.save(); !strings.Contains(text, "Alarm: FAILURE") {
		t.Errorf("the alarm is saved as more than a failure:\n%s", text)
	}
}

func TestWritingOneEntryAfterAnotherIntoAnError(t *testing.T) {
	p := play(t, treeFile(`<Script code="sum := a + b + c"/>`))
	p.Type("#write", "a: 1"+kb.Enter+kb.Escape)
	p.Holds(".headlines", `"b"`)
	p.Press(kb.Home)
	p.At(0)
	p.Type("#write", "b: 2, typo: 0"+kb.Enter)
	p.Holds(".headlines", `"c"`)
	p.Shows("#next-tick", "1, again")
	p.Click(`[aria-label="Do not write typo"]`)
	p.Type("#write", "c: 4"+kb.Enter)
	p.Shows("#blackboard :is(th, .value), #total", "a", "1", "b", "2", "c", "4", "sum", "7", "of 1")
}

func TestLookingBackWhileTicksWaitAndUndoing(t *testing.T) {
	p := play(t, viewedTree)
	p.Press("tt")
	p.At(2)
	p.Burst(append(slices.Repeat([]string{"t"}, 8), "Home")...) // so that no tick is played before Home is pressed
	p.Shows("#total", "of 10")
	p.At(0)
	p.Press("t")
	p.Shows("#total", "of 1")
	p.Click("#play-undo")
	p.Shows("#total", "of 10")
}

func TestGivingASubtreesEntryAndALeafsOutput(t *testing.T) {
	p := play(t, treeFile(`<Sequence><Plan path="{route}"/><SubTree ID="Dock"/></Sequence>`, "Dock", `<ScriptCondition code="battery > 20"/>`))
	p.Shows("#inputs label:not([hidden])")
	p.Click("#inputs .link")
	p.Type(`[aria-label="Plan: path"]`, "a;b")
	p.choose("Plan: success")
	p.Type("#write", "battery: 30"+kb.Enter)
	p.Marks("success", "Plan", "ScriptCondition")
	p.Shows("#blackboard :is(caption, th, .value)", "route", `"a;b"`, "Sequence/Dock", "battery", "30")
	p.Type("#write", "Dock/battery: 5"+kb.Enter)
	p.Marks("failure", "ScriptCondition")
	p.save()
}

func TestEachPlaceHasItsSwitch(t *testing.T) {
	p := play(t, treeFile(`<Sequence><Sleep name="Wait" msec="100"/><Wait/><GoTo goal="a"/><GoTo goal="b"/><GoTo goal="c"/></Sequence>`))
	p.Shows("#inputs .link", "Wait", "GoTo all 3", "goal: a", "goal: b", "goal: c")
	p.choose("Wait: success")
	p.choose("GoTo goal: a: success")
	p.Press("t")
	p.Shows("#time-left", "100 ms")
	p.Press("t")
	p.Shows(".node[data-status=running].action .detail", "goal: b")
	p.choose("GoTo: success")
	p.choose("GoTo goal: c: failure")
	p.Press("t")
	p.Shows(".node[data-status=failure].action .detail", "goal: c")
	p.save()
}

func TestEditsKeepTheTickSelectionFoldsAndChoices(t *testing.T) {
	const rest = `<Sequence name="Rest"><Sit/><Sigh/></Sequence>`
	p := play(t, treeFile(`<Sequence><Go name="out"/><Go name="back"/>`+rest+`</Sequence>`))
	p.Press("t")
	p.choose("out: success")
	p.Press("ttt")
	p.At(4)
	p.Find("Rest")
	p.Press("f" + kb.ArrowLeft)
	p.Shows(".handle.folded", "+2")
	p.Find("back")
	stays := func(selected string) {
		t.Helper()
		p.Shows(".node:has(.selected) .label, .node:has(.folded) .label", selected, "Rest")
		p.Marks("running", selected)
		p.At(3)
	}
	stays("back")

	p.edit("<root><")
	p.Holds("#problems", "from before this change")
	p.edit(treeFile(`<Sequence><Inverter/></Sequence>`))
	p.At(0)
	p.edit(treeFile(`<Sequence><Go name="out"/><Go name="back"/>` + rest + `</Sequence>`))
	stays("back")
	p.edit(treeFile(`<Sequence><AlwaysSuccess/><Go name="leave"/><Go name="home"/>` + rest + `</Sequence>`))
	stays("home")
}

func TestAMissingIncludeArrivesInASubfolder(t *testing.T) {
	p := play(t, viewedTree)
	writeViewed(t, p.dir, "parts/other.txt", "")
	p.edit(strings.Replace(treeFile(`<SubTree ID="Part"/>`), "</root>", `<include path="parts/deep/part.xml"/></root>`, 1))
	p.Holds("#problems", "part.xml")
	writeViewed(t, p.dir, "parts/deep/part.xml", `<root BTCPP_format="4"><BehaviorTree ID="Part"><Walk/></BehaviorTree></root>`)
	p.Shows(".node.action .label, #problems li", "Walk")
}

func TestSavingGivesATestThatPassesOrAMessage(t *testing.T) {
	text := treeFile(`<Sequence><Drive/><Script code="a := missing"/></Sequence>`)
	p := play(t, text)
	p.choose("Drive: success")
	p.Press("t")
	p.At(1)
	p.Click("#play-save")
	p.Holds("#toast", "nothing was saved: the first tick ends in an error")

	p.Press("ztt")
	p.At(2)
	p.choose("Drive: success")
	p.Press("t")
	p.At(3)
	p.save()
	p.Holds("#toast", "Saved up to tick 2")

	p.edit("<root><")
	p.Holds("#problems", "from before this change")
	p.Click("#play-save")
	p.Holds("#toast", "nothing was saved: fix the errors")
}
