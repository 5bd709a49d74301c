package bridge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/replace"
)

// stateFile keeps a run on disk. A nil one keeps nothing.
type stateFile struct {
	name    string // as the user gave it
	path    string // where its links lead
	lock    *flock.Flock
	written []byte // nil if there is no file yet
	savedRun
}

// openState locks and reads the file.
func openState(ctx context.Context, name string, wait time.Duration, note func(string)) (*stateFile, error) {
	f := &stateFile{name: name, savedRun: savedRun{status: bough.Running, results: map[int]*message{}}}
	if replace.IsStream(name) {
		return nil, f.errorOf(errors.New("the state must be a regular file"))
	}
	var err error
	if f.path, err = replace.Target(name); err != nil {
		return nil, f.errorOf(fmt.Errorf("cannot save the run here: %w", err))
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
			if err = replace.File(f.path, text, 0o600); err == nil {
				f.written = text
			}
		}
	}
	if err != nil {
		return f.errorOf(fmt.Errorf("cannot save the run: %w", err))
	}
	return nil
}

func (f *stateFile) heldLock() *flock.Flock {
	if f == nil {
		return nil
	}
	return f.lock
}

func (f *stateFile) errorOf(err error) error {
	return &bough.Error{Pos: bough.Pos{File: f.name}, Err: err}
}

func (f *stateFile) refusal(err error) error {
	return f.errorOf(fmt.Errorf("%w; it is left as it is: delete it to start from the beginning", err))
}
