package browser

import (
	"bufio"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// holdingProgram serves actions that run until they are halted.
const holdingProgram = `import bough
leaves = bough.Leaves()
leaves.set(goal="home")
for leaf in ("Drive", "Dock", "Unload"):
    leaves.action(leaf, pausable=True)(lambda call: call.sleep())
leaves.serve()
`

func TestAnOperatorSteersALiveRun(t *testing.T) {
	t.Parallel()
	python, dir := lookFor(t, "python3"), t.TempDir()
	writeTree := func(driving string) string {
		return writeViewed(t, dir, "mission.xml", `<root BTCPP_format="4"><BehaviorTree ID="Main">
			<ReactiveFallback><Dock _failureIf="goal != 'dock'" _while="goal == 'dock'"/><Sequence>`+driving+`</Sequence></ReactiveFallback></BehaviorTree></root>`)
	}
	client, _ := filepath.Abs("../../examples/python")
	run := exec.CommandContext(t.Context(), command, "run", writeTree(`<Drive/>`), "--view", ":0", "--operate",
		"--start-timeout", "1m", "--grace", "1m", "--leaves", python+" -B "+writeViewed(t, dir, "robot.py", holdingProgram))
	run.Env = append(run.Environ(), "PYTHONPATH="+client)
	stderr, _ := run.StderrPipe()
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	notes := bufio.NewReader(stderr)
	first, _ := notes.ReadString('\n')
	page := Open(t, strings.TrimSpace(strings.TrimPrefix(first, "viewer: ")))
	page.Marks("running", "Drive")

	writeTree(`<Unload/>`)
	page.Click("#reload")
	page.Holds(`#outcome[data-outcome="refused"]`, "Drive: ")
	writeTree(`<Unload name="&lt;b>First"/><Drive/>`)
	page.Click("#reload")
	page.Holds(`#outcome[data-outcome="done"]`, "<b>First: it is new here")
	page.Shows(".node.action .label", "Dock", "<b>First", "Drive")
	page.Marks("running", "Drive")
	page.Click("#start-over")
	page.Shows("#start-over", "Really?")
	page.Click("#start-over")
	page.Marks("running", "<b>First")

	page.Click("#pause")
	page.Shows("#pause", "Resume")
	page.Type("#entry-name", "goal")
	page.Type("#entry-value", "dock"+kb.Enter)
	page.Shows("#outcome li", `Wrote goal = "dock".`)
	page.Marks("running", "<b>First")
	page.Click("#step")
	page.Marks("running", "Dock")

	page.Click("#cancel")
	page.Shows("#cancel", "Really?")
	page.Click("#cancel")
	page.Shows("#outcome li", "Cancelled.")
	rest, _ := io.ReadAll(notes)
	if run.Wait(); run.ProcessState.ExitCode() != 1 || !strings.Contains(string(rest), "cancelled by the operator") {
		t.Errorf("%v: %s", run.ProcessState, rest)
	}
}
