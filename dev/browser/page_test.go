package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

// patience is long, since it matters only when a test fails or the machine is very busy.
const patience = 90 * time.Second

// Page is one tab. Its methods end the test when they fail.
type Page struct {
	t   *testing.T
	ctx context.Context

	mu      sync.Mutex
	console []string
}

// Open starts Chromium at an address, or skips the test if there is none on PATH.
// The test fails if the page throws an exception or breaks its content security policy.
func Open(t *testing.T, address string) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(find(t)),
		chromedp.DisableGPU, chromedp.WindowSize(1400, 900), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	p := &Page{t: t, ctx: ctx}
	p.check("starting Chromium", chromedp.Do(ctx))
	p.watchConsole()
	p.do("opening "+address, chromedp.Navigate(address))
	return p
}

func find(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("this test drives a browser: put chromium on PATH to run it")
	return ""
}

func (p *Page) watchConsole() {
	messages := chromedp.Console(p.ctx)
	go func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			p.mu.Lock()
			p.console = append(p.console, fmt.Sprintf("%s: %s", m.Type, m.Text))
			p.mu.Unlock()
		}
	}()
	p.t.Cleanup(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.t.Failed() || slices.ContainsFunc(p.console, isFault) {
			p.t.Errorf("the page's console:\n%s", strings.Join(p.console, "\n"))
		}
	})
}

func isFault(line string) bool {
	return strings.HasPrefix(line, string(chromedp.ConsoleException)) || strings.Contains(line, "Content Security Policy")
}

func (p *Page) check(doing string, err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%s: %v", doing, err)
	}
}

func (p *Page) do(doing string, action chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	p.check(doing, chromedp.Do(ctx, action))
}

// Eval returns the value of a JavaScript expression as text.
func (p *Page) Eval(expression string) string {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+expression+")"))
	p.check(expression, err)
	return value
}

// Until waits for a JavaScript expression to have a value.
func (p *Page) Until(expression, want string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if got := p.Eval(expression); got == want {
			return
		} else if time.Now().After(deadline) {
			p.t.Fatalf("%s\nis   %s\nwant %s", expression, got, want)
		}
	}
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

// Click waits until an element can be hit, and clicks it with the mouse.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.Until(fmt.Sprintf(`(e => {
		e?.scrollIntoView({block: "nearest"});
		const box = e?.getBoundingClientRect();
		window.aim = box && [box.x + box.width / 2, box.y + box.height / 2];
		return !!box && e.contains(document.elementFromPoint(...aim));
	})(document.querySelector(%s))`, quote(selector)), "true")
	var x, y float64
	_, err := fmt.Sscanf(p.Eval("aim"), "%g,%g", &x, &y)
	p.check("finding "+selector, err)
	p.do("clicking "+selector, chromedp.MouseClickXY(x, y))
}

// Drag moves the mouse with its button held.
func (p *Page) Drag(fromX, fromY, toX, toY float64) {
	p.t.Helper()
	p.do("dragging", chromedp.DragAndDropXY(fromX, fromY, toX, toY))
}

// Press types keys, with the special ones as in package kb.
func (p *Page) Press(keys string) {
	p.t.Helper()
	p.do("typing "+keys, chromedp.KeyEvent(keys))
}

// Set gives an input or a list a value, as dragging or choosing would.
func (p *Page) Set(selector, value string) {
	p.t.Helper()
	p.Eval(fmt.Sprintf(`["input", "change"].map(type => Object.assign(document.querySelector(%s), {value: %s}).dispatchEvent(new Event(type)))`,
		quote(selector), quote(value)))
}

// Download clicks an element, and waits for the file that it saves to be at path.
func (p *Page) Download(selector, path string) {
	p.t.Helper()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: filepath.Dir(path),
	})
	p.check("allowing downloads", err)
	p.Click(selector)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			return
		}
	}
	p.t.Fatalf("%s was not downloaded", path)
}

func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}
