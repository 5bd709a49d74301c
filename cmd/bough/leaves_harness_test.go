//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience is long, since only a test that fails waits it out.
const patience = 2 * time.Minute

// liveRun is a bough process that runs with --leaves, in a process group as under a terminal.
type liveRun struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr transcript
	// allGone is closed when no process holds the standard error that all of them inherit.
	allGone chan struct{}
}

type transcript struct {
	mu   sync.Mutex
	text []byte
}

func (b *transcript) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = append(b.text, p...)
	return len(p), nil
}

func (b *transcript) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return string(b.text)
}

// liveFolder holds tree.xml, with the given nodes from line 2 on.
type liveFolder struct {
	t   *testing.T
	dir string
}

func newLiveFolder(t *testing.T, nodes string) liveFolder {
	t.Parallel()
	f := liveFolder{t, t.TempDir()}
	f.writeTree(nodes)
	return f
}

func (f liveFolder) writeTree(nodes string) {
	f.write("tree.xml", "<root BTCPP_format=\"4\"><BehaviorTree ID=\"T\">\n"+nodes+"\n</BehaviorTree></root>")
}

func (f liveFolder) write(name, text string) {
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o666); err != nil {
		f.t.Fatal(err)
	}
}

func (f liveFolder) read(name string) string {
	text, err := os.ReadFile(filepath.Join(f.dir, name))
	if err != nil {
		f.t.Fatal(err)
	}
	return string(text)
}

func (f liveFolder) prepare(flags ...string) *liveRun {
	args := append([]string{"run", "tree.xml", "--leaves", "leaves-program", "--period", "5ms",
		"--check-timeout", "1m", "--start-timeout", "1m", "--grace", "1m"}, flags...)
	r := &liveRun{t: f.t, cmd: exec.Command("bough", args...), allGone: make(chan struct{})}
	r.cmd.Dir, r.cmd.Stdout, r.cmd.SysProcAttr = f.dir, &r.stdout, &syscall.SysProcAttr{Setpgid: true}
	r.cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return r
}

func (f liveFolder) start(flags ...string) *liveRun { return f.prepare(flags...).start() }

func (r *liveRun) start() *liveRun {
	from, to, err := os.Pipe()
	if err != nil {
		r.t.Fatal(err)
	}
	defer to.Close()
	r.cmd.Stderr = to
	if err := r.cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { r.cmd.Process.Kill() })
	go func() {
		defer close(r.allGone)
		defer from.Close()
		io.Copy(&r.stderr, from)
	}()
	return r
}

func (r *liveRun) fatal(what string) {
	r.t.Helper()
	r.t.Fatalf("%s\nstdout:\n%.2000s\nstderr:\n%.2000s", what, &r.stdout, &r.stderr)
}

func (r *liveRun) await(in *transcript, text string) {
	r.t.Helper()
	for began := time.Now(); !strings.Contains(in.String(), text); time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > patience {
			r.fatal("never printed " + text)
		}
	}
}

// signal goes to the whole group, as a terminal's does.
func (r *liveRun) signal(signal syscall.Signal) {
	if err := syscall.Kill(-r.cmd.Process.Pid, signal); err != nil {
		r.t.Fatal(err)
	}
}

// exits checks the exit code, which is -1 after a kill, and that no process is left.
func (r *liveRun) exits(code int) *liveRun {
	r.t.Helper()
	select {
	case <-r.allGone:
	case <-time.After(patience):
		r.fatal("a process is left")
	}
	if r.cmd.Wait(); r.cmd.ProcessState.ExitCode() != code {
		r.fatal("ended with " + r.cmd.ProcessState.String())
	}
	return r
}

func (r *liveRun) says(in *transcript, parts ...string) {
	r.t.Helper()
	rest := in.String()
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			r.fatal("missing, or out of order: " + part)
		}
	}
}

// tells checks the whole of standard error.
func (r *liveRun) tells(lines ...string) {
	r.t.Helper()
	if want := strings.Join(lines, "\n"); strings.TrimSpace(r.stderr.String()) != want {
		r.fatal("want on standard error:\n" + want)
	}
}
