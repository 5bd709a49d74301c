package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough/internal/btcpp"
)

const (
	deliveryLog  = "../../examples/logs/delivery.btlog"
	deliveryTree = "../../examples/logs/delivery.xml"
	runsLog      = "../../internal/btcpp/testdata/runs.db3"
)

// expectBough runs a command line, and requires an exit code and some texts in what it prints.
func expectBough(t *testing.T, code int, args []string, texts ...string) (stdout string) {
	t.Helper()
	stdout, stderr, got := callBough(t.Context(), args...)
	if got != code {
		t.Errorf("%q: exit code %d, want %d\n%s%s", args, got, code, stdout, stderr)
	}
	for _, text := range texts {
		if !strings.Contains(stdout+stderr, text) {
			t.Errorf("%q does not print %q:\n%s%s", args, text, stdout, stderr)
		}
	}
	return stdout
}

func TestReplayPrintsARecordingAsItsRunDid(t *testing.T) {
	recording := filepath.Join(t.TempDir(), "run.btrec")
	for _, format := range []string{"jsonl", "text"} {
		run := expectBough(t, 0, []string{"run", "testdata/replay.xml", "--ticks", "7", "--format", format, "--record", recording})
		expectBough(t, 0, []string{"replay", recording, "--format", format}, run, "rounds")
	}
}

func TestReplayPrintsEachRunOfADatabase(t *testing.T) {
	expectBough(t, 1, []string{"replay", runsLog}, "run 1: ", "SUCCESS after 67 ticks", "run 3: ", "Drive was halted by Patience")
	if out := expectBough(t, 0, []string{"replay", runsLog, "--run", "1", "--summary"}, "\nOutward/Timeout/Drive  "); strings.Contains(out, "after") {
		t.Errorf("a summary has a trace:\n%s", out)
	}
	for line := range strings.Lines(expectBough(t, 1, []string{"replay", runsLog, "--format", "jsonl"})) {
		if !json.Valid([]byte(line)) {
			t.Fatalf("%q is no JSON", line)
		}
	}
}

func TestAHaltOfTheWholeTreeIsPrintedAndPartsTheScenarios(t *testing.T) {
	real, _ := os.ReadFile(deliveryLog)
	data := real[:bytes.Index(real, []byte("</root>\n"))+len("</root>\n")+8]
	starts, halted := []byte{1, 1, 2, 1, 3, 2, 4, 1, 3, 0}, []byte{4, 0, 2, 0, 1, 0} // uids and statuses
	for moment, changes := range [][]byte{starts, halted, starts} {
		for change := range slices.Chunk(changes, 2) {
			data = append(data, 0, 0, byte(moment), 0, 0, 0, change[0], 0, change[1])
		}
	}
	path := filepath.Join(t.TempDir(), "robot.btlog")
	os.WriteFile(path, data, 0o644)
	expectBough(t, 0, []string{"replay", path}, "tick 2: Stop was halted because the tree was halted")
	expectBough(t, 0, []string{"replay", path, "--save-scenario", path + ".yaml"}, "ticks 2 to 2", "does what the robot did")

	os.WriteFile(path, data[:len(data)-len(starts)/2*btcpp.PackedSize], 0o644)
	expectBough(t, 0, []string{"replay", path}, "after tick 1: Stop was halted because the tree was halted")
}

func TestAFailureBecomesATestThatFailsUntilTheTreeIsMended(t *testing.T) {
	dir := t.TempDir()
	tree, scenario := filepath.Join(dir, "delivery.xml"), filepath.Join(dir, "dock.yaml")
	edit := func(from, to string, pairs ...string) {
		text, _ := os.ReadFile(from)
		os.WriteFile(to, []byte(strings.NewReplacer(pairs...).Replace(string(text))), 0o644)
	}
	edit(deliveryTree, tree)
	save := []string{"replay", deliveryLog, "--save-scenario", scenario, "--tree", tree}
	expectBough(t, 0, save, "The tree does what the robot did")
	expectBough(t, 0, []string{"test", scenario})

	edit(scenario, scenario, savedHeading, "", "status: FAILURE", "status: SUCCESS")
	expectBough(t, 1, []string{"test", scenario})
	expectBough(t, 2, save, "would replace")
	const dock = `<SubTree ID="GoTo" place="dock"/>`
	edit(tree, tree, dock, "<Fallback>"+dock+"<Park/></Fallback>")
	expectBough(t, 0, []string{"test", scenario})

	os.Remove(scenario)
	expectBough(t, 1, save, "does not allow in tick 77 of the log", "on the robot: the tree returned FAILURE", "in the tree:  Park succeeded")
	expectBough(t, 1, []string{"test", scenario})

	edit(deliveryTree, tree, "Drive", "Roll")
	expectBough(t, 1, save, "in the tree:  Roll succeeded")
	expectBough(t, 1, []string{"test", scenario}, "want [start Drive RUNNING]")
}

func TestASavedScenarioFindsItsTreeInAnotherCheckout(t *testing.T) {
	log, _ := filepath.Abs(deliveryLog)
	text, _ := os.ReadFile(deliveryTree)
	top := t.TempDir()
	t.Chdir(top)
	os.MkdirAll("repo/trees", 0o777)
	os.MkdirAll("repo/tests", 0o777)
	os.WriteFile("repo/trees/delivery.xml", text, 0o644)
	t.Chdir("repo/trees")
	expectBough(t, 0, []string{"replay", log, "--save-scenario", "../tests/dock.yaml", "--tree", "delivery.xml"})
	t.Chdir(top)
	os.Rename("repo", "clone")
	expectBough(t, 0, []string{"test", "clone/tests"})
}

func TestASavedScenarioIsATestThatPasses(t *testing.T) {
	for name, body := range map[string]string{
		"the run ends in a wait":                  `<Sequence><Beep/><Sleep msec="9000"/></Sequence>`,
		"no leaf is the user's":                   `<Sleep msec="9000"/>`,
		"unknown nodes of one ID differ in width": `<Steps><Steps><A/></Steps><Steps><B/><C/><D/></Steps></Steps>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			os.WriteFile("t.xml", []byte(`<root BTCPP_format="4"><BehaviorTree ID="T">`+body+`</BehaviorTree></root>`), 0o644)
			expectBough(t, 0, []string{"run", "t.xml", "--ticks", "3", "--record", "t.btrec"})
			expectBough(t, 0, []string{"replay", "t.btrec", "--save-scenario", "t.yaml", "--tree", "t.xml"})
			expectBough(t, 0, []string{"test", "t.yaml"})
		})
	}
}

func TestAChosenStretchBringsTheRunsThatANodeRemembers(t *testing.T) {
	t.Chdir(t.TempDir())
	os.WriteFile("t.xml", []byte(`<root BTCPP_format="4"><BehaviorTree ID="T"><SequenceWithMemory><A/><B/></SequenceWithMemory></BehaviorTree></root>`), 0o644)
	os.WriteFile("run.yaml", []byte("ticks: 7\nleaves: {B: [S, S, S, F, S]}"), 0o644)
	expectBough(t, 0, []string{"run", "t.xml", "--scenario", "run.yaml", "--record", "t.btrec"})
	for tick, want := range map[string]string{"3": "ticks 3 to 4", "5": "ticks 1 to 5"} {
		expectBough(t, 0, []string{"replay", "t.btrec", "--save-scenario", "t.yaml", "--tree", "t.xml", "--tick", tick}, want)
		expectBough(t, 0, []string{"test", "t.yaml"})
	}
}

func TestReplayAndViewRefuseWrongCalls(t *testing.T) {
	empty := filepath.Join(t.TempDir(), "empty.btlog")
	os.WriteFile(empty, nil, 0o644)
	for want, args := range map[string][]string{
		"empty.btlog is neither":           {"view", empty},
		"neither a bough recording":        {"replay", deliveryTree},
		"is no regular file":               {"replay", os.DevNull},
		"an argument is empty":             {"replay", ""},
		"write no/such/s.yaml":             {"replay", deliveryLog, "--save-scenario", "no/such/s.yaml"},
		"has no run 9":                     {"replay", runsLog, "--run", "9"},
		"--tree goes with --save-scenario": {"replay", deliveryLog, "--tree", deliveryTree},
		"there is no tick 900":             {"replay", deliveryLog, "--tick", "900", "--save-scenario", filepath.Join(t.TempDir(), "s.yaml")},
		"give it alone":                    {"view", deliveryLog, deliveryTree},
		"--connect takes HOST:PORT":        {"view", "--connect", "robot"},
		"give --connect without a file":    {"view", deliveryLog, "--connect", "127.0.0.1:1667"},
		"--record goes with --connect":     {"view", deliveryLog, "--record", "x.btrec"},
	} {
		expectBough(t, 2, args, want)
	}
}

type pageState struct {
	Choices  []string
	Problems []struct{ Text string }
	Runs     []struct{ Last int }
}

func stateOfPage(t *testing.T, address, run string) (state pageState) {
	reply, err := http.Post(address+"state.api", "application/json", strings.NewReader(`{"run":"`+run+`"}`))
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if err := json.NewDecoder(reply.Body).Decode(&state); err != nil {
		t.Fatal(err)
	}
	return state
}

func TestViewOffersTheRunsOfADatabaseLatestFirst(t *testing.T) {
	address := startView(t, runsLog)
	state := stateOfPage(t, address, "")
	if len(state.Choices) != 3 || state.Runs[0].Last != 3 || stateOfPage(t, address, state.Choices[2]).Runs[0].Last != 67 {
		t.Errorf("%+v", state)
	}
}

// Only the command may need them: they take half a minute to compile.
func TestNoPublicPackageNeedsSQLiteOrZeroMQ(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Deps}}{{end}}`, "../../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		path, needs, _ := strings.Cut(line, " ")
		if !strings.Contains(path, "/internal/") && (strings.Contains(needs, "sqlite") || strings.Contains(needs, "zeromq")) {
			t.Errorf("%s does", path)
		}
	}
}

func TestViewFollowsALogThatGrows(t *testing.T) {
	whole, _ := os.ReadFile(deliveryLog)
	path := filepath.Join(t.TempDir(), "robot.btlog")
	os.WriteFile(path, whole[:len(whole)-1000], 0o644)
	address := startView(t, path)
	if last := stateOfPage(t, address, "").Runs[0].Last; last >= 77 {
		t.Fatalf("the beginning has %d ticks", last)
	}
	await := func(what string, holds func(pageState) bool) {
		for deadline := time.Now().Add(time.Minute); !holds(stateOfPage(t, address, "")); time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%s is not shown", what)
			}
		}
	}
	log, _ := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	defer log.Close()
	log.Write(whole[len(whole)-1000:])
	await("the rest", func(state pageState) bool { return state.Runs[0].Last == 77 })
	log.WriteString("no transition")
	await("the damage", func(state pageState) bool {
		return len(state.Problems) == 1 && strings.Contains(state.Problems[0].Text, "damaged at byte") && state.Runs[0].Last == 77
	})
}
