package bridge

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// tryLock returns errLocked if another process holds the file.
func tryLock(path string) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	const unshared = 0
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, unshared, nil, windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return nil, errLocked
	} else if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

func unlock(lock *os.File) { lock.Close() }

// syncFolder does nothing, since Windows cannot flush a folder.
func syncFolder(string) {}
