package bridge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/replace"
)

// stateFile keeps a run on disk. A nil one keeps nothing, and one with no name keeps it
// in memory, for a reload.
type stateFile struct {
	name      string // as the user gave it
	path      string // where its links lead
	lock      *flock.Flock
	note      func(string)
	onDisk    []byte // nil if there is no file yet
	writtenAt time.Time
	savedRun

	toReplay []step // the saved steps that the resumed tick has yet to reach
	declared values
	byTree   map[string]bool  // the entries that the tree wrote last, as of now
	writes   map[string]int64 // how often each entry had been written, at the last look
}

// openState locks and reads the file.
func openState(ctx context.Context, name string, wait time.Duration, note func(string)) (*stateFile, error) {
	f := &stateFile{name: name, note: note, savedRun: newSavedRun()}
	if replace.IsStream(name) {
		return nil, f.errorOf(errors.New("the state must be a regular file"))
	}
	var err error
	if f.path, err = replace.Target(name); err != nil {
		return nil, f.errorOf(fmt.Errorf("cannot save the run here: %w", err))
	}
	if err := f.screen(); err != nil {
		return nil, err
	}
	if err := f.awaitLock(ctx, wait); err != nil {
		return nil, err
	}
	if err := f.read(); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

// screen refuses a wrong file by its first line and its size, before anything is done to it or beside it.
func (f *stateFile) screen() error {
	file, err := os.Open(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, maxHeading))
	if err != nil {
		return err
	}
	if _, err := versionOf(start); err != nil {
		return f.refusal(err)
	}
	info, err := file.Stat()
	if err == nil && info.Size() > maxSavedSize {
		return f.refusal(errTooLarge)
	}
	return err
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
	f.onDisk = text
	return nil
}

// outcome is Running unless the saved run has finished.
func (f *stateFile) outcome() bough.Status {
	if f == nil {
		return bough.Running
	}
	if f.cancelled {
		return bough.Failure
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

// saveTick saves a tick that went well. One that met an error is lost, and the resumed run makes it again.
func (f *stateFile) saveTick(trace *bough.Trace, amidProgress bool) error {
	if f == nil {
		return nil
	}
	f.forgetUsed(trace)
	if amidProgress && f.canWait(trace) {
		return f.capture(trace.Instance(), trace.Status)
	}
	return f.save(trace.Instance(), trace.Status)
}

func (f *stateFile) save(m *bough.Instance, status bough.Status) error {
	if f == nil {
		return nil
	}
	if err := f.capture(m, status); err != nil {
		return err
	}
	return f.write()
}

func (f *stateFile) capture(m *bough.Instance, status bough.Status) error {
	snapshot, err := m.Snapshot()
	if err != nil {
		return f.failure(err)
	}
	f.status, f.snapshot = status, snapshot
	f.noteTreeWrites(m)
	f.written = maps.Clone(f.byTree)
	clear(f.sets)
	return nil
}

func (f *stateFile) write() error {
	if f.name == "" {
		return nil
	}
	text, err := f.marshal()
	if err == nil && !bytes.Equal(text, f.onDisk) {
		err = replace.File(f.path, text, 0o600)
		f.writtenAt = time.Now()
	}
	if err != nil {
		return f.failure(err)
	}
	f.onDisk = text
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

func (f *stateFile) failure(err error) error {
	return f.errorOf(fmt.Errorf("cannot save the run: %w", err))
}

func (f *stateFile) refusal(err error) error {
	return f.errorOf(fmt.Errorf("%w; it is left as it is: delete it to start from the beginning", err))
}
