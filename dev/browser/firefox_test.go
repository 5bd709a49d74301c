package browser

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// firefoxTab speaks WebDriver BiDi, which Firefox serves by itself.
type firefoxTab struct {
	t       *testing.T
	socket  *websocket.Conn
	context string
	calls   int
}

type object = map[string]any

// offline keeps Firefox from the network: all but loopback goes to a proxy that is not there.
const offline = `user_pref("network.proxy.type", 1);
user_pref("network.proxy.socks", "127.0.0.1");
user_pref("network.proxy.socks_port", 9);
user_pref("network.proxy.failover_direct", false);
user_pref("network.dns.disabled", true);`

// OpenInFirefox is [Open] for Firefox. The test fails if the page logs an error or a warning.
func OpenInFirefox(t *testing.T, address string) *Page {
	t.Helper()
	socket, _, err := websocket.Dial(t.Context(), startFirefox(t)+"/session", nil)
	tab := &firefoxTab{t: t, socket: socket}
	p := &Page{t, tab}
	p.check("reaching Firefox", err)
	t.Cleanup(func() { socket.CloseNow() })
	var created struct{ Context string }
	p.check("starting", tab.call("session.new", object{"capabilities": object{}}, nil))
	p.check("opening a tab", tab.call("browsingContext.create", object{"type": "tab"}, &created))
	tab.context = created.Context
	p.check("steadying the page", tab.call("script.addPreloadScript", object{"functionDeclaration": "() => {" + preamble() + "}", "contexts": []string{tab.context}}, nil))
	p.check("listening", tab.call("session.subscribe", object{"events": []string{"log.entryAdded"}, "contexts": []string{tab.context}}, nil))
	p.check("opening "+address, tab.call("browsingContext.navigate", object{"context": tab.context, "url": address, "wait": "complete"}, nil))
	return p
}

func startFirefox(t *testing.T) (address string) {
	path := lookFor(t, "firefox-esr", "firefox")
	profile, err := os.MkdirTemp("", "firefox")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(profile) }) // not t.TempDir, which fails if a process of Firefox still writes there
	writeViewed(t, profile, "user.js", offline)
	cmd := exec.CommandContext(t.Context(), path, "--headless", "--no-remote", "--window-size=1400,900", "--profile", profile, "--remote-debugging-port=0")
	cmd.Env = append(os.Environ(), "HOME="+profile, "TZ="+zone)
	printed, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cmd.Wait() })
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); ok {
			go io.Copy(io.Discard, printed)
			return address
		}
	}
	t.Fatal("Firefox ended before it listened")
	return ""
}

func (f *firefoxTab) call(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(f.t.Context(), *patience)
	defer cancel()
	f.calls++
	err := wsjson.Write(ctx, f.socket, object{"id": f.calls, "method": method, "params": params})
	for err == nil {
		var message struct {
			Type, Message string
			Params        struct{ Text string }
			Result        json.RawMessage
		}
		err = wsjson.Read(ctx, f.socket, &message)
		switch {
		case message.Type == "event":
			f.t.Errorf("the page's console: %s", message.Params.Text)
		case message.Type == "error":
			return fmt.Errorf("%s: %s", method, message.Message)
		case message.Type == "success" && result == nil:
			return nil
		case message.Type == "success":
			return json.Unmarshal(message.Result, result)
		}
	}
	return err
}

func (f *firefoxTab) eval(expression string) (string, error) {
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := f.call("script.evaluate", object{"expression": expression, "target": object{"context": f.context}, "awaitPromise": false}, &answer)
	if answer.ExceptionDetails != nil {
		err = fmt.Errorf("it throws %s", answer.ExceptionDetails.Text)
	}
	return answer.Result.Value, err
}

func (f *firefoxTab) perform(device string, actions ...object) error {
	return f.call("input.performActions", object{"context": f.context, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f *firefoxTab) click(x, y float64) error {
	return f.perform("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y)}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

var webDriverKeys = strings.NewReplacer(kb.Enter, "\uE007", kb.Escape, "\uE00C", kb.End, "\uE010", kb.Home, "\uE011")

func (f *firefoxTab) press(keys string) error {
	var actions []object
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform("key", actions...)
}

func TestThePageInFirefox(t *testing.T) {
	t.Parallel()
	tree := writeViewed(t, t.TempDir(), "patrol.xml", viewedTree)
	page := OpenInFirefox(t, startView(t, tree))
	page.Click("#play-many")
	page.Marks("running", "Drive")
	page.Click(`[aria-label="Alarm: success"]`)
	page.Type("#write", "battery: 20"+kb.Enter+kb.Escape)
	page.Shows(".headlines li, #blackboard .value", "Drive was halted because Alarm succeeded", "20")
	page.Counts(".lane .badge.halted", 1)

	page.Press("/Drive" + kb.Escape)
	page.Shows("#reasons .took", "", "after 1 s")
	page.Sees(".node:has(.selected)", ".pane")
	page.Press(kb.Home + "]")
	page.At(1)
	page.Press("]")
	page.At(11)
	page.Press("uf")
	page.Shows(".handle.folded", "+4")
	page.Click("#show-totals")
	page.Shows("#totals tbody :is(th, .halts)", "Stop", "0", "Drive", "1")

	writeViewed(t, filepath.Dir(tree), "patrol.xml", strings.ReplaceAll(viewedTree, `"Drive"`, `"Fly"`))
	page.Shows(".headlines li", "Fly was halted because Alarm succeeded")
}
