package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// chromium is started once, and each test has a window with a profile of its own in it.
var chromium struct {
	once sync.Once
	ctx  context.Context
	err  error
}

var closeChromium = func() {}

func startChromium(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Env("TZ="+zone),
		chromedp.DisableGPU, chromedp.WSURLReadTimeout(*patience),
		// Each window would else start processes to draw an address bar that nobody sees.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"),
		chromedp.Flag("host-resolver-rules", "MAP "+proxyName+" 127.0.0.1"),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	var ctx context.Context
	ctx, closeChromium = chromedp.NewExecAllocator(context.Background(), options...)
	chromium.ctx, _ = chromedp.NewContext(ctx)
	chromium.err = chromedp.Do(chromium.ctx)
}

// zone is the reader's, nine hours ahead of UTC.
const zone = "Asia/Seoul"

type chromiumTab struct{ ctx context.Context }

// Open opens an address in Chromium, or skips the test if there is none on PATH.
// The test fails if the page throws an exception or breaks its content security policy.
func Open(t *testing.T, address string) *Page {
	t.Helper()
	path := lookFor(t, "chromium", "chromium-browser", "google-chrome")
	chromium.once.Do(func() { startChromium(path) })
	if chromium.err != nil {
		t.Fatal(chromium.err)
	}
	ctx, closeTab := chromedp.NewContext(chromium.ctx, chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	p := &Page{t, chromiumTab{ctx}}
	p.check("opening a window", chromedp.Do(ctx, chromedp.EmulateViewport(1400, 900)))
	_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: preamble()})
	p.check("steadying the page", err)
	watchConsole(ctx, t)
	p.Do(chromedp.Navigate(address))
	return p
}

func watchConsole(ctx context.Context, t *testing.T) {
	var mu sync.Mutex
	var console []string
	messages := chromedp.Console(ctx)
	go func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			mu.Lock()
			console = append(console, fmt.Sprintf("%s: %s", m.Type, m.Text))
			mu.Unlock()
		}
	}()
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		if t.Failed() || slices.ContainsFunc(console, isFault) {
			t.Errorf("the page's console:\n%s", strings.Join(console, "\n"))
		}
	})
}

// isFault takes in the TypeErrors that the page catches as it draws.
func isFault(line string) bool {
	return strings.HasPrefix(line, string(chromedp.ConsoleException)) || strings.Contains(line, "Content Security Policy") || strings.Contains(line, "TypeError")
}

func (c chromiumTab) do(action chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(c.ctx, *patience)
	defer cancel()
	return chromedp.Do(ctx, action)
}

func (c chromiumTab) eval(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(c.ctx, *patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](expression))
}

func (c chromiumTab) click(x, y float64) error { return c.do(chromedp.MouseClickXY(x, y)) }
func (c chromiumTab) press(keys string) error  { return c.do(chromedp.KeyEvent(keys)) }

// Do does what only Chromium is asked to.
func (p *Page) Do(action chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	p.check("in Chromium", p.tab.(chromiumTab).do(action))
}

// Drag moves the mouse with its button held.
func (p *Page) Drag(fromX, fromY, toX, toY float64) {
	p.t.Helper()
	p.Act("null")
	p.Do(chromedp.DragAndDropXY(fromX, fromY, toX, toY))
}

// Download clicks an element, and waits for the file that it saves to be at path.
func (p *Page) Download(selector, path string) {
	p.t.Helper()
	ctx := p.tab.(chromiumTab).ctx
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: filepath.Dir(path), BrowserContextID: chromedp.FromContext(ctx).BrowserContextID,
	})
	p.check("allowing downloads", err)
	p.Click(selector)
	for deadline := time.Now().Add(*patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			return
		}
	}
	p.t.Fatalf("%s was not downloaded", path)
}
