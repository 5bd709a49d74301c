//go:build linux

package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/rcl"
	"golang.org/x/sys/unix"
)

// DDS looks for peers on every network, and these tests send goals that would move a real
// robot. So they run in a network namespace of their own that has only loopback, or not at all.

const role = "BOUGH_ROS_TEST_ROLE"

// withoutROS is why the tests that need ROS 2 are skipped; nil if they run.
var withoutROS error

func TestMain(m *testing.M) {
	switch os.Getenv(role) {
	case "command":
		main()
	case "isolated":
		withoutROS = raiseLoopback()
	default:
		withoutROS = rerunIsolated()
	}
	os.Exit(m.Run())
}

// rerunIsolated returns only if it cannot.
func rerunIsolated() error {
	workspace := msg.Sourced()
	if _, err := rcl.Release(workspace); err != nil {
		return err
	}
	if _, err := workspace.Prefix("nav2_msgs"); err != nil {
		return err
	}
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), role+"=isolated"), os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		Pdeathsig:   syscall.SIGKILL,
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("there is no network namespace to be had: %w", err)
	}
	_ = cmd.Wait() // the code says it all
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}

func raiseLoopback() error {
	if interfaces, err := net.Interfaces(); err != nil || len(interfaces) != 1 {
		return errors.New("the network has more than loopback")
	}
	// Some middlewares also reach their peers through shared memory.
	if err := unix.Mount("tmpfs", "/dev/shm", "tmpfs", 0, ""); err != nil {
		return fmt.Errorf("there is no shared memory of the tests' own: %w", err)
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, _ := unix.NewIfreq("lo") // the name is short enough
	request.SetUint16(unix.IFF_UP | unix.IFF_MULTICAST)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// site is a folder, and a ROS 2 domain, of one test's own.
type site struct {
	testing.TB
	dir string
	env []string
}

var lastDomain atomic.Int32

const viewToken = "the-operators-token"

func newSite(t testing.TB) *site {
	dir := t.TempDir()
	return &site{t, dir, append(os.Environ(), role+"=command", "ROS_HOME="+dir, "BOUGH_VIEW_TOKEN="+viewToken, fmt.Sprint("ROS_DOMAIN_ID=", lastDomain.Add(1)%100))}
}

func newROSSite(t testing.TB) *site {
	if withoutROS != nil {
		t.Skip(withoutROS)
	}
	return newSite(t)
}

func (s *site) write(name, text string) {
	path := filepath.Join(s.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		s.Fatal(err)
	}
}

func (s *site) writeTree(body string) {
	s.write("tree.xml", `<root BTCPP_format="4"><BehaviorTree ID="Main">`+body+`</BehaviorTree></root>`)
}

func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

func (s *site) bough(args ...string) *process {
	self, _ := os.Executable()
	return s.start(self, args...)
}

func (s *site) run(args ...string) *process {
	return s.bough(append([]string{"run", "tree.xml"}, args...)...)
}

func (s *site) robot(args ...string) *process {
	return s.start("python3", append([]string{absolute("testdata/robot.py")}, args...)...).awaits("ready")
}

// process holds all that a program has printed, on either stream.
type process struct {
	testing.TB
	cmd    *exec.Cmd
	exited chan struct{}

	mu     sync.Mutex
	output strings.Builder
}

func (s *site) start(name string, args ...string) *process {
	p := &process{TB: s.TB, cmd: exec.Command(name, args...), exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = s.dir, s.env, p, p
	if err := p.cmd.Start(); err != nil {
		s.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait() // exits reads the code
		close(p.exited)
	}()
	s.Cleanup(p.kill)
	return p
}

func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(text)
}

func (p *process) text() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

func (p *process) signal(signal syscall.Signal) *process {
	_ = p.cmd.Process.Signal(signal) // it may have exited
	return p
}

func (p *process) kill() { <-p.signal(syscall.SIGKILL).exited }

const patience = 4 * time.Minute

// prints reports whether the output has each of the patterns, in their order.
func (p *process) prints(patterns []string) bool {
	return regexp.MustCompile("(?s)" + strings.Join(patterns, ".*")).MatchString(p.text())
}

func (p *process) awaits(patterns ...string) *process {
	p.Helper()
	for end := time.Now().Add(time.Minute); !p.prints(patterns); time.Sleep(5 * time.Millisecond) {
		select {
		case <-p.exited:
			end = time.Time{}
		default:
		}
		if time.Now().After(end) && !p.prints(patterns) {
			p.Fatalf("%v has not printed %q:\n%s", p.cmd.Args, patterns, p.text())
		}
	}
	return p
}

func (p *process) neverPrinted(text string) *process {
	p.Helper()
	if strings.Contains(p.text(), text) {
		p.Fatalf("%v has printed %q:\n%s", p.cmd.Args, text, p.text())
	}
	return p
}

func (p *process) exits(code int) *process {
	p.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.Fatalf("%v has not exited:\n%s", p.cmd.Args, p.text())
	}
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.Fatalf("%v exited with %d, not %d:\n%s", p.cmd.Args, got, code, p.text())
	}
	return p
}
