// Package replace gives a file new content, whole or not at all.
package replace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// DraftSuffix ends the name of the file that is written first. The name is fixed,
// so that programs which are killed do not pile drafts up.
const DraftSuffix = ".bough-draft"

// File leaves the old content or the new, whenever it is cut short. A link stays a
// link, a file keeps its permissions, and a new one gets perm, less the umask.
// A device or a pipe has no content to replace, and is written to.
func File(path string, content []byte, perm fs.FileMode) error {
	if IsStream(path) {
		return os.WriteFile(path, content, perm)
	}
	target, err := Target(path)
	if err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: cmp.Or(errors.Unwrap(err), err)}
	}
	return replaceTarget(target, content, perm)
}

func replaceTarget(path string, content []byte, perm fs.FileMode) error {
	old, err := statWritable(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft := path + DraftSuffix
	err = writeDraft(draft, content, perm, old)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		os.Remove(draft)
		return err
	}
	syncFolder(filepath.Dir(path))
	return nil
}

// IsStream reports whether path is there and is no regular file. /dev/stdout counts,
// even when the shell has opened a file for it.
func IsStream(path string) bool {
	if path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// Target returns where path's links lead. There need be no file there yet.
func Target(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		link, err := os.Readlink(path)
		switch {
		case err != nil:
			return path, nil
		case filepath.IsAbs(link):
			path = link
		default: // not Join, which would cancel a ".." against a link before it
			path = folder + string(filepath.Separator) + link
		}
	}
	return "", &fs.PathError{Op: "open", Path: path, Err: errors.New("too many links")}
}

// statWritable refuses a read-only file, which a rename would replace all the same.
func statWritable(path string) (fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

// writeDraft gives the draft the permissions of the old file, if there is one.
func writeDraft(draft string, content []byte, perm fs.FileMode, old fs.FileInfo) error {
	if old != nil {
		perm = old.Mode().Perm()
	}
	os.Remove(draft)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(perm) // undoes the umask, where the file system has permissions
	}
	_, err = file.Write(content)
	return cmp.Or(err, file.Sync(), file.Close())
}

// syncFolder makes a rename outlast a power cut, where the system can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}
