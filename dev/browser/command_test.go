package browser

import (
	"bufio"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const viewedTree = `<root BTCPP_format="4"><BehaviorTree ID="Main">
<ReactiveFallback>
  <ReactiveSequence><Condition ID="Alarm"/><Action ID="Stop"/></ReactiveSequence>
  <Action ID="Drive"/>
</ReactiveFallback>
</BehaviorTree></root>`

func writeViewed(t *testing.T, dir, name, text string) string {
	path := filepath.Join(dir, name)
	draft := path + ".draft" // so that no reader finds half a file
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(draft, []byte(text), 0o644), os.Rename(draft, path)); err != nil {
		t.Fatal(err)
	}
	return path
}

// command is the path of the bough command, which TestMain builds.
var command string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "bough")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if out, err := exec.Command("go", "-C", "../..", "build", "-o", dir, "./cmd/bough").CombinedOutput(); err != nil {
		log.Panicf("%v: %s", err, out)
	}
	command = filepath.Join(dir, "bough")
	m.Run()
	closeChromium()
}

// callBough runs a command line to its end.
func callBough(t *testing.T, args ...string) (stdout, stderr string, code int) {
	var out, errs strings.Builder
	cmd := exec.CommandContext(t.Context(), command, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// startView runs "bough view" until the test ends, and returns the address that it prints.
func startView(t *testing.T, args ...string) string {
	cmd := exec.CommandContext(t.Context(), command, append([]string{"view", "--no-open"}, args...)...)
	cmd.Stderr = t.Output()
	printed, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cmd.Wait() })
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatal("no address was printed")
	}
	return strings.TrimSpace(address)
}

func TestAPlaygroundRunSavesAndReplays(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	tree, saved := writeViewed(t, dir, "patrol.xml", viewedTree), filepath.Join(dir, "patrol.played.yaml")
	page := Open(t, startView(t, tree))
	page.Shows("#inputs .link", "Alarm", "Stop", "Drive")
	page.Click("#play-tick")
	page.Marks("running", "Drive")
	page.Click(`[aria-label="Alarm: success"]`)
	page.Set("#write", "battery: 20")
	page.Press("tt")
	page.Shows("#total", "of 3")
	page.Download("#play-save", saved)

	if stdout, stderr, code := callBough(t, "test", saved); code != 0 {
		t.Errorf("bough test: %s%s", stdout, stderr)
	}
	recording := filepath.Join(dir, "patrol.rec")
	trace, stderr, _ := callBough(t, "run", tree, "--scenario", saved, "--format", "jsonl", "--record", recording)
	if ticks := strings.Split(trace, "\n"); len(ticks) != 4 || !strings.HasSuffix(ticks[1], `{"node":"Drive","event":"halt"}],"blackboard":{"battery":20}}`) {
		t.Errorf("bough run: %s%s", trace, stderr)
	}

	page = Open(t, startView(t, recording))
	page.Marks("running", "Drive")
	page.Press(kb.ArrowRight)
	page.Marks("halted", "Drive")
	page.Shows(`#blackboard [data-change="added"] .value`, "20")
}

func TestThePlaygroundFollowsItsFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	page := Open(t, startView(t, writeViewed(t, dir, "patrol.xml", viewedTree)))
	page.Shows(".node.action .label", "Stop", "Drive")

	const hostile = `<script>"\&amp;`
	writeViewed(t, dir, "patrol.xml", strings.ReplaceAll(viewedTree, `"Drive"`, `"&lt;script>&quot;\&amp;amp;"`))
	page.Shows(".node.action .label, #inputs .link", "Stop", hostile, "Alarm", "Stop", hostile)

	writeViewed(t, dir, "patrol.xml", strings.ReplaceAll(viewedTree, `<Action ID="Drive"/>`, "<Inverter/>"))
	page.Shows(".node:has(.problem .error) .label", "Inverter")
	page.Shows("#problems .link", "patrol.xml:4")
}

func TestADiffCounterexampleSideBySide(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	plain := writeViewed(t, dir, "plain.xml", strings.ReplaceAll(viewedTree, "ReactiveFallback", "Fallback"))
	reactive, run := writeViewed(t, dir, "reactive.xml", viewedTree), filepath.Join(dir, "run.yaml")
	if stdout, stderr, code := callBough(t, "diff", plain, reactive, "--counterexample", run); code != 1 {
		t.Fatalf("bough diff: %s%s", stdout, stderr)
	}
	page := Open(t, startView(t, plain, reactive, "--scenario", run))
	page.Shows("#differs", "They differ at tick 2")
	page.Shows(".pane:last-child .condition[data-status=success] .label", "Alarm")
	page.Shows(".pane:not(:last-child) .condition[data-status] .label")
}
