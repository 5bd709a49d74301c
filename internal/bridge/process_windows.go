package bridge

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"github.com/gofrs/flock"
	"golang.org/x/sys/windows"
)

// family is a job object. The system ends its processes when bough's handle
// closes, as it does when bough dies by any cause.
type family struct{ job windows.Handle }

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func shell(command string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CmdLine: syscall.EscapeArg(cmd.Path) + ` /d /s /c "` + command + `"`,
		// A new group does not get the console's Ctrl-C. Suspended, it starts nothing outside the job.
		CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED,
	}
	return cmd
}

func startFamily(cmd *exec.Cmd, _ *process, _ *Config, _ *flock.Flock) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{job}
	if err := f.start(cmd); err != nil {
		f.kill()
		if cmd.Process != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
		return nil, err
	}
	return f, nil
}

func (f *family) start(cmd *exec.Cmd) error {
	// The call takes a uintptr. Pinned, the limits are on the heap, and neither move nor are freed.
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	var pinner runtime.Pinner
	pinner.Pin(limits)
	defer pinner.Unpin()
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	child, err := windows.OpenProcess(access, false, uint32(cmd.Process.Pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(child)
	if err := windows.AssignProcessToJobObject(f.job, child); err != nil {
		return err
	}
	status, _, _ := resumeProcess.Call(uintptr(child))
	if status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// terminate does nothing: Windows has no signal that asks a job to end.
func (f *family) terminate() {}

func (f *family) kill() { windows.CloseHandle(f.job) }

// writeWhatFits writes nothing, since any write to a pipe may block on Windows.
func writeWhatFits(*os.File, []byte) int { return 0 }
