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

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

// warden leads the program's process group. If bough dies, its input ends, and it does
// what process.end would have. It drains the program's output (3) and passes on its
// standard error (4), so that a program that is still braking gets no SIGPIPE, and takes
// the end of both for its exit. Commands such as timeout start a group of their own, hence -$child.
const warden = `
trap '' HUP INT TERM TTIN TTOU
read child
read _
end() { [ -z "$child" ] || kill -s $1 -- -$child; kill -s $1 0; }
(sleep $1; end TERM; sleep $2; end KILL) &
cat <&4 &
cat <&3 >/dev/null
wait $!
end KILL`

// family is a process group of its own, which the terminal's Ctrl-C does not reach.
type family struct {
	warden   *exec.Cmd
	lifeline io.WriteCloser
	child    int
}

func shell(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", command) }

func startFamily(cmd *exec.Cmd, p *process, config *Config, lock *flock.Flock) (*family, error) {
	f, err := startWarden(p, config, lock)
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

func startWarden(p *process, config *Config, lock *flock.Flock) (f *family, err error) {
	f = &family{warden: exec.Command("/bin/sh", "-c", warden, "bough-warden", seconds(patience), seconds(config.Grace))}
	f.warden.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if config.LastStderr != nil {
		f.warden.Stdout = config.LastStderr
	}
	f.warden.ExtraFiles = []*os.File{p.output, p.errors}
	if lock != nil {
		shared, err := share(lock)
		if err != nil {
			return nil, err
		}
		defer shared.Close()
		f.warden.ExtraFiles = append(f.warden.ExtraFiles, shared)
	}
	f.warden.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	if f.lifeline, err = f.warden.StdinPipe(); err != nil {
		return nil, err
	}
	return f, f.warden.Start()
}

// share returns a copy of the descriptor that holds a lock, so that a process which
// inherits it holds the lock too. Package flock does not say which descriptor that is.
func share(lock *flock.Flock) (*os.File, error) {
	info, err := lock.Stat()
	if err != nil {
		return nil, err
	}
	locked := info.Sys().(*syscall.Stat_t)
	fd := 0
	for !isOpenAs(locked, fd) {
		fd++
	}
	copied, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), lock.Path()), nil
}

func isOpenAs(file *syscall.Stat_t, fd int) bool {
	var open syscall.Stat_t
	return syscall.Fstat(fd, &open) == nil && open.Dev == file.Dev && open.Ino == file.Ino
}

func seconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', 3, 64) }

func (f *family) terminate() { f.signal(syscall.SIGTERM) }

func (f *family) kill() {
	f.signal(syscall.SIGKILL)
	_ = f.warden.Wait() // it was killed with its group
}

// signal ignores errors, since either group may be empty by now.
func (f *family) signal(signal syscall.Signal) {
	if f.child != 0 {
		_ = syscall.Kill(-f.child, signal)
	}
	_ = syscall.Kill(-f.warden.Process.Pid, signal)
}

// writeWhatFits writes to a pipe without waiting, and returns how much it had room for.
func writeWhatFits(pipe *os.File, text []byte) (n int) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Write(func(fd uintptr) bool {
			n, _ = syscall.Write(int(fd), text) // an error shows again when the rest is written
			return true
		})
	}
	return max(n, 0)
}
