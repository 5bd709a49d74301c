package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// wards is a tree of 650 nodes or so, in which seven calls of a subtree each have a Dock.
func wards() string {
	body := `<Sequence><Undock/><DockAndWait/>`
	for ward := range 7 {
		body += fmt.Sprintf(`<Fallback name="Ward%d">`, ward)
		for bed := range 88 {
			body += fmt.Sprintf(`<Visit%d_%d number_of_retries_before_giving_up="3" error_code_id="{code}"/>`, ward, bed)
		}
		body += fmt.Sprintf(`<SubTree ID="Recharge" station="s%d"/></Fallback>`, ward)
	}
	return treeFile(body+"</Sequence>", "Recharge", `<Sequence><Dock at="{station}"/></Sequence>`)
}

const selectedNode = ".node:has(.selected)"

func TestFindingOneOfManyNamesakes(t *testing.T) {
	p := play(t, wards())
	p.Type("#search", "dock")
	p.Shows("#matches, #results button:is(:first-child, :nth-child(n+8)) b", "1 of 9", "Dock in Recharge station: s0", "DockAndWait", "Undock")
	p.Click("#results button:nth-child(5)")
	p.Shows("#path button", "Sequence", "Ward4", "Recharge", "Sequence")
	p.Sees(selectedNode, ".pane")
	p.Press("uu")
	p.Shows(selectedNode+" :is(.label, .detail)", "Recharge", "station: s4")
	p.Click("#path button:last-child")
	p.Shows(selectedNode+" .label", "Ward4")
	p.Sees(selectedNode, ".pane")
}

func TestANodeStaysInViewThroughPortsAndTurn(t *testing.T) {
	p := play(t, wards())
	p.Find("Visit5_40")
	for _, step := range [][2]string{{"Show or hide ports", ".right .action .detail"}, {"Grow downward or to the right", ".down"}} {
		p.Click(fmt.Sprintf("[title=%q]", step[0]))
		p.Until(fmt.Sprintf(`document.querySelectorAll(%q).length > 7 || !!document.querySelector(".down")`, step[1]), "true")
		p.Counts(".tree"+strings.Fields(step[1])[0], 1)
		p.Sees(selectedNode, ".pane")
	}
	// With nothing selected, it is what was in the middle that stays.
	p.Press(kb.Escape)
	p.Counts(selectedNode, 0)
	p.Click(`[title="Grow downward or to the right"]`)
	p.Counts(".tree.right", 1)
	p.Sees(`.node[data-place="504"]`, ".pane")
}

func TestALargeTreeOpensReadable(t *testing.T) {
	p := play(t, wards())
	p.Until(`document.querySelector(".label").getScreenCTM().a * 13 >= 11`, "true")
	p.choose("Undock: success")
	p.choose("DockAndWait: success")
	p.Act(`[...document.querySelectorAll('#inputs [aria-label^="Visit0_"][value=failure]')].map(button => button.click())`)
	p.Press("t")
	p.At(1)
	p.Until(`document.querySelector("#timeline").clientHeight >= 10 * 22`, "true")
	for _, name := range []string{"Visit0_80", "Visit3_1"} { // one that ran, and one that did not
		p.Find(name)
		p.Shows(".names [aria-current=true]", name)
		p.Sees(".names [aria-current=true]", "#timeline")
	}
	p.Holds(".names", "Dock in Recharge station: s0")
	p.Until(`[...document.querySelectorAll("#ports th")].map(th => {
		const words = document.createRange();
		words.selectNodeContents(th);
		return words.getClientRects().length;
	})`, "1,1")
	p.Sees("#ports", "aside")
}

func TestTheManualsPairOfTreesOpensWhole(t *testing.T) {
	t.Parallel()
	page := Open(t, startView(t, "../../examples/reactive/fallback.xml", "../../examples/reactive/reactive.xml"))
	page.At(0)
	page.Sees(".pane:last-child .tree", ".pane:last-child")
}
