//go:build unix

package bridge

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// warden leads the program's process group, and ends the group when its own input
// ends: when it is dismissed, or when bough dies by any cause. It drains the program's
// output (3), so that a program that is still braking gets no SIGPIPE, and takes the
// end of that output to mean that the program has exited. Commands such as timeout
// start a group of their own, hence -$child.
const warden = `
trap '' HUP INT TERM TTIN TTOU
read child
read _
end() { [ -z "$child" ] || kill -s $1 -- -$child; kill -s $1 0; }
(sleep $1; end TERM; sleep $2; end KILL) &
cat <&3
end KILL`

// family is a process group of its own, which the terminal's Ctrl-C does not reach.
type family struct {
	warden   *exec.Cmd
	lifeline io.WriteCloser
	child    int
	gone     chan struct{}
}

func shell(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", command) }

func startFamily(cmd *exec.Cmd, output, lock *os.File, grace time.Duration) (*family, error) {
	f, err := startWarden(output, lock, grace)
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: f.warden.Process.Pid}
	if err := cmd.Start(); err != nil {
		f.kill()
		return nil, err
	}
	f.child = cmd.Process.Pid
	fmt.Fprintln(f.lifeline, f.child)
	return f, nil
}

func startWarden(output, lock *os.File, grace time.Duration) (f *family, err error) {
	f = &family{warden: exec.Command("/bin/sh", "-c", warden, "bough-warden", seconds(patience), seconds(grace)), gone: make(chan struct{})}
	f.warden.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	f.warden.ExtraFiles = []*os.File{output, lock}
	f.warden.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	if f.lifeline, err = f.warden.StdinPipe(); err != nil {
		return nil, err
	}
	if err := f.warden.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = f.warden.Wait() // it ends by killing its own group
		close(f.gone)
	}()
	return f, nil
}

func seconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', 3, 64) }

// dismiss returns a channel that is closed when there is no more to wait for.
func (f *family) dismiss(<-chan struct{}) <-chan struct{} {
	f.lifeline.Close()
	return f.gone
}

func (f *family) kill() {
	// Either group may be empty by now.
	if f.child != 0 {
		_ = syscall.Kill(-f.child, syscall.SIGKILL)
	}
	_ = syscall.Kill(-f.warden.Process.Pid, syscall.SIGKILL)
	<-f.gone
}
