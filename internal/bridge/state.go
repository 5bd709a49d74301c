package bridge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/bough/bough"
)

var errLocked = errors.New("locked")

// stateFile keeps a run on disk. A nil one keeps nothing.
type stateFile struct {
	name    string // as the user gave it
	path    string // where its links lead
	lock    *os.File
	written []byte // nil if there is no file yet
	savedRun
}

// openState locks and reads the file. It waits for the lock, which the program of
// a killed run holds while it brakes: the handover reaches across a restart.
func openState(ctx context.Context, name string, wait time.Duration, note func(string)) (*stateFile, error) {
	f := &stateFile{name: name, path: name, savedRun: savedRun{status: bough.Running, results: map[int]*message{}}}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		f.path = target
	}
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() {
		return nil, f.errorOf(errors.New("the state must be a regular file"))
	}
	if err := f.awaitLock(ctx, wait, note); err != nil {
		return nil, err
	}
	if err := f.read(); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *stateFile) awaitLock(ctx context.Context, wait time.Duration, note func(string)) (err error) {
	late := time.After(wait)
	for try := 0; ; try++ {
		if f.lock, err = tryLock(f.path + ".lock"); err == nil {
			return nil
		} else if err != errLocked {
			return f.errorOf(fmt.Errorf("cannot save the run here: %w", err))
		}
		if try == 0 {
			note(f.name + ": waiting for another run to end")
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-late:
			return f.errorOf(errors.New("another run is using this file"))
		case <-ctx.Done():
			return ErrInterrupted
		}
	}
}

func (f *stateFile) read() error {
	text, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := f.unmarshal(text); err != nil {
		return f.refusal(err)
	}
	f.written = text
	return nil
}

func (f *stateFile) restore(m *bough.Instance, note func(string)) error {
	if f == nil || f.written == nil {
		return nil
	}
	if err := m.Restore(f.snapshot); err != nil {
		return f.refusal(err)
	}
	if f.status == bough.Running {
		note(f.name + ": resuming the run")
	} else {
		note(fmt.Sprintf("%s: this run has finished with %v; delete the file to run again", f.name, f.status))
	}
	return nil
}

// outcome is Running unless the saved run has finished.
func (f *stateFile) outcome() bough.Status {
	if f == nil {
		return bough.Running
	}
	return f.status
}

// resultOf returns the result that an action sent before the run was cut short, or nil.
func (f *stateFile) resultOf(action *bough.NodeInfo) *message {
	if f == nil {
		return nil
	}
	return f.results[action.Index]
}

func (f *stateFile) saveTick(trace *bough.Trace) error {
	if f == nil {
		return nil
	}
	for _, event := range trace.Events {
		if event.Kind != bough.Resume {
			delete(f.results, int(event.Node))
		}
	}
	return f.save(trace.Instance(), trace.Status)
}

func (f *stateFile) save(m *bough.Instance, status bough.Status) (err error) {
	f.status = status
	if f.snapshot, err = m.Snapshot(); err == nil {
		if text := f.marshal(); !bytes.Equal(text, f.written) {
			if err = replaceFile(f.path, text); err == nil {
				f.written = text
			}
		}
	}
	if err != nil {
		return f.errorOf(fmt.Errorf("cannot save the run: %w", err))
	}
	return nil
}

// replaceFile leaves the old content or the new, whenever it is cut short. The
// draft has a fixed name, so that killed runs do not pile them up.
func replaceFile(path string, content []byte) error {
	draft := path + ".draft"
	os.Remove(draft)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		os.Remove(draft)
		return err
	}
	syncFolder(filepath.Dir(path))
	return nil
}

func (f *stateFile) lockFile() *os.File {
	if f == nil {
		return nil
	}
	return f.lock
}

func (f *stateFile) close() { unlock(f.lock) }

func (f *stateFile) errorOf(err error) error {
	return &bough.Error{Pos: bough.Pos{File: f.name}, Err: err}
}

func (f *stateFile) refusal(err error) error {
	return f.errorOf(fmt.Errorf("%w; it is left as it is: delete it to start from the beginning", err))
}
