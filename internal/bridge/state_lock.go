package bridge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// awaitLock waits for FILE.lock, which the program of a killed run holds while it
// brakes: the handover reaches across a restart.
func (f *stateFile) awaitLock(ctx context.Context, wait time.Duration) error {
	f.lock = flock.New(f.path+".lock", flock.SetFlag(os.O_CREATE|os.O_RDWR))
	late := time.After(wait)
	for try := 0; ; try++ {
		locked, err := tryLock(f.lock)
		if err != nil {
			return f.errorOf(fmt.Errorf("cannot save the run here: %w", err))
		}
		if locked {
			return nil
		}
		if try == 0 {
			f.note(f.name + ": waiting for another run to end")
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

// tryLock also fails if the last holder removed the file just after it was opened.
func tryLock(lock *flock.Flock) (bool, error) {
	locked, err := lock.TryLock()
	if !locked {
		return false, err
	}
	opened, err1 := lock.Stat()
	named, err2 := os.Stat(lock.Path())
	if err1 != nil || err2 != nil || !os.SameFile(opened, named) {
		return false, lock.Unlock()
	}
	return true, nil
}

// close lets the next run in. Windows removes no open file, so there FILE.lock stays.
func (f *stateFile) close() {
	os.Remove(f.lock.Path())
	f.lock.Close()
}
