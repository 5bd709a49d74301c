package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bough": main, "leaves-program": leavesProgram})
}

// callBough runs a command line in this process.
func callBough(ctx context.Context, args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	code = execute(ctx, args, strings.NewReader(""), &out, &errs)
	return out.String(), errs.String(), code
}

// TestScripts runs testdata/script, where "exits N ARGS" runs bough and requires that exit code.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		// The race detector would wait a second at each exit.
		Setup: func(env *testscript.Env) error { env.Setenv("GORACE", "atexit_sleep_ms=0"); return nil },
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("bough", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// cancelOnWrite stands for a user who presses Ctrl-C on seeing output.
type cancelOnWrite context.CancelFunc

func (cancel cancelOnWrite) Write(p []byte) (int, error) {
	cancel()
	return len(p), nil
}

func TestAnEndlessRunStreamsAndCanBeInterrupted(t *testing.T) {
	for _, format := range []string{"text", "jsonl"} {
		ctx, cancel := context.WithCancel(t.Context())
		var stderr strings.Builder
		args := []string{"run", "--scenario", "../../examples/timeout/too-slow.yaml", "--ticks", "2000000000", "--format", format}
		if code := execute(ctx, args, nil, cancelOnWrite(cancel), &stderr); code != 2 || stderr.String() != "bough: interrupted\n" {
			t.Errorf("%s: exit code %d with %q", format, code, &stderr)
		}
		cancel()
	}
}
