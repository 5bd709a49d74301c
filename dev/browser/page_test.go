package browser

import (
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

// patience is long, since it matters only when a test fails or the machine is very busy.
var patience = flag.Duration("patience", 90*time.Second, "how long to wait for the page")

var lag = flag.Duration("lag", 0, "delay each of the page's requests and answers at random, by up to this long")

//go:embed steady.js
var steadyScript string

// preamble is the script that runs before each page's own.
func preamble() string { return fmt.Sprintf("%s\nsteady.lag = %d;", steadyScript, lag.Milliseconds()) }

// Page is one tab. Its methods end the test when they fail. Those that act wait until the
// page has drawn all that came before, and those that look wait for what they want to see.
type Page struct {
	t   *testing.T
	tab tab
}

// tab is what the tests need of a browser.
type tab interface {
	eval(expression string) (string, error)
	click(x, y float64) error
	// press types keys, with the special ones as in package kb.
	press(keys string) error
}

func lookFor(t *testing.T, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("this test drives a browser: put %s on PATH to run it", names[0])
	return ""
}

func (p *Page) check(doing string, err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%s: %v", doing, err)
	}
}

// Eval returns the value of a JavaScript expression as text.
func (p *Page) Eval(expression string) string {
	p.t.Helper()
	value, err := p.tab.eval("String(" + expression + ")")
	p.check(expression, err)
	return value
}

// Until waits for a JavaScript expression to have a value.
func (p *Page) Until(expression, want string) {
	p.t.Helper()
	for deadline := time.Now().Add(*patience); ; time.Sleep(20 * time.Millisecond) {
		if got := p.Eval(expression); got == want {
			return
		} else if time.Now().After(deadline) {
			p.t.Fatalf("%s\nis   %s\nwant %s", expression, got, want)
		}
	}
}

// Act evaluates an expression once the page has drawn the answers to all its requests.
func (p *Page) Act(expression string) {
	p.t.Helper()
	p.Until(fmt.Sprintf("!!document.body?.dataset.tick && steady.busy == 0 && (%s, true)", expression), "true")
}

// Shows waits until the elements that a selector finds have exactly these texts.
func (p *Page) Shows(selector string, texts ...string) {
	p.t.Helper()
	p.Until(fmt.Sprintf(`[...document.querySelectorAll(%s)].map(e => e.textContent).join(" | ")`, quote(selector)), strings.Join(texts, " | "))
}

// Marks waits until exactly these actions and conditions have a status.
func (p *Page) Marks(status string, labels ...string) {
	p.t.Helper()
	p.Shows(fmt.Sprintf(".node:is(.action, .condition)[data-status=%s] .label", status), labels...)
}

// aim says where to click an element, once it can be hit. The page may shift before the mouse gets
// there, so a press that misses is kept from the page, and noted.
const aim = `(selector => {
	if (steady.busy > 0) return false;
	const e = document.querySelector(selector);
	e?.scrollIntoView({block: "nearest"});
	const box = e?.getBoundingClientRect();
	window.point = box && [box.x + box.width / 2, box.y + box.height / 2];
	if (!box || e.matches(":disabled") || !e.contains(document.elementFromPoint(...point))) return false;
	window.missed = false;
	window.aiming = new AbortController();
	for (const type of ["pointerdown", "click"]) addEventListener(type, event => {
		missed ||= type == "pointerdown" && !event.target.closest(selector);
		if (missed) event.stopImmediatePropagation();
	}, {capture: true, signal: aiming.signal});
	return true;
})(%s)`

// Click clicks an element with the mouse.
func (p *Page) Click(selector string) {
	p.t.Helper()
	for missed := true; missed; missed = p.Eval("(aiming.abort(), missed)") == "true" {
		p.Until(fmt.Sprintf(aim, quote(selector)), "true")
		var x, y float64
		_, err := fmt.Sscanf(p.Eval("point"), "%g,%g", &x, &y)
		p.check("finding "+selector, err)
		p.check("clicking "+selector, p.tab.click(x, y))
	}
}

// Press types keys, with the special ones as in package kb.
func (p *Page) Press(keys string) {
	p.t.Helper()
	for _, key := range keys {
		p.Act("null")
		p.check("typing "+keys, p.tab.press(string(key)))
	}
}

// Burst presses keys, by their names, so fast that the page gets no answer between them.
func (p *Page) Burst(keys ...string) {
	p.t.Helper()
	names, _ := json.Marshal(keys)
	p.Act(fmt.Sprintf(`%s.map(key => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))`, names))
}

// Type clicks in a field, and types in place of what it holds.
func (p *Page) Type(selector, keys string) {
	p.t.Helper()
	p.Click(selector)
	p.Eval("document.activeElement.select()")
	p.Press(keys)
}

// At waits until a tick is drawn.
func (p *Page) At(tick int) {
	p.t.Helper()
	p.Until("document.body?.dataset.tick", strconv.Itoa(tick))
}

// Holds waits until the text of an element has some words in it.
func (p *Page) Holds(selector, words string) {
	p.t.Helper()
	p.Until(fmt.Sprintf(`(text => text?.includes(%[2]s) ? %[2]s : text)(document.querySelector(%[1]s)?.textContent)`, quote(selector), quote(words)), words)
}

// Counts waits until a selector finds so many elements.
func (p *Page) Counts(selector string, want int) {
	p.t.Helper()
	p.Until(fmt.Sprintf("document.querySelectorAll(%s).length", quote(selector)), strconv.Itoa(want))
}

// Sees waits until an element lies wholly within another on the screen.
func (p *Page) Sees(selector, frame string) {
	p.t.Helper()
	p.Until(fmt.Sprintf(`(([e, f]) => !!e && e.left >= f.left && e.right <= f.right && e.top >= f.top && e.bottom <= f.bottom + 1)(
		[%s, %s].map(s => document.querySelector(s)?.getBoundingClientRect()))`, quote(selector), quote(frame)), "true")
}

// Find selects the best match of a search, and leaves the field.
func (p *Page) Find(name string) {
	p.t.Helper()
	p.Counts(".pane:first-of-type .tree", 1)
	p.Type("#search", name+kb.Escape)
}

// Set gives an input or a list a value, as dragging or choosing would.
func (p *Page) Set(selector, value string) {
	p.t.Helper()
	p.Act(fmt.Sprintf(`["input", "change"].map(type => Object.assign(document.querySelector(%s), {value: %s}).dispatchEvent(new Event(type)))`,
		quote(selector), quote(value)))
}

func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}
