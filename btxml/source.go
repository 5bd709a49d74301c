package btxml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// MaxFileSize is the size in bytes of the largest file that is read.
const MaxFileSize = 16 << 20

var errTooLarge = fmt.Errorf("the file is over the limit of %d MiB", MaxFileSize>>20)

// source is where files come from.
type source interface {
	fs.FS
	// locate finds the file that an <include> in the file from asks for.
	locate(from, name, rosPackage string) (string, error)
}

// confined is a file system that includes cannot leave.
type confined struct{ fs.FS }

// Stat is forwarded because opening a FIFO, the other way to ask, would block.
func (c confined) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.FS, name) }

func (confined) locate(from, name, rosPackage string) (string, error) {
	found := path.Join(path.Dir(from), name)
	if rosPackage != "" || path.IsAbs(name) || !fs.ValidPath(found) {
		return "", errors.New("it is outside the file system that the tree is read from")
	}
	return found, nil
}

// disk is the operating system's files, named by any path.
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

func (disk) locate(from, name, rosPackage string) (found string, err error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	dir := filepath.Dir(from)
	if rosPackage != "" {
		if dir, err = rosShare(rosPackage); err != nil {
			return "", err
		}
	}
	if strings.Contains(name, "..") { // the parent of a linked folder is its target's
		if dir, err = filepath.EvalSymlinks(dir); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, name), nil
}

// noIncludes is the source of a text, which lies in no folder. It locates
// nothing, so nothing is opened.
type noIncludes struct{ fs.FS }

func (noIncludes) locate(_, _, _ string) (string, error) {
	return "", errors.New("the tree is read from text, which can include no file")
}

// rosShare returns the folder in which a ROS 2 package's files are installed. A folder
// of that name is not enough, since another package may have put files there.
func rosShare(name string) (string, error) {
	for _, prefix := range filepath.SplitList(os.Getenv("AMENT_PREFIX_PATH")) {
		marker := filepath.Join(prefix, "share", "ament_index", "resource_index", "packages", name)
		if info, err := os.Stat(marker); prefix != "" && err == nil && !info.IsDir() {
			return filepath.Join(prefix, "share", name), nil
		}
	}
	return "", fmt.Errorf("the ROS package %q is not under AMENT_PREFIX_PATH; source its workspace, or name its folder as a lib", name)
}

// readAll reads a file of MaxFileSize at most. Its size may be unknown, as a pipe's is.
func readAll(fsys fs.FS, name string, info fs.FileInfo) ([]byte, error) {
	if info.Size() > MaxFileSize {
		return nil, errTooLarge
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var data bytes.Buffer
	data.Grow(int(max(info.Size(), 0)) + bytes.MinRead)
	_, err = data.ReadFrom(io.LimitReader(file, MaxFileSize+1))
	if data.Len() > MaxFileSize {
		return nil, errTooLarge
	}
	return data.Bytes(), err
}

// visited is a set of files, in which one that links lead to by several paths counts once.
type visited struct {
	names map[string]bool
	alike map[[2]int64][]fs.FileInfo // by size and time
}

// add adds a file, and reports whether it is new.
func (v *visited) add(name string, info fs.FileInfo) bool {
	if v.names == nil {
		v.names, v.alike = map[string]bool{}, map[[2]int64][]fs.FileInfo{}
	}
	if v.names[name] {
		return false
	}
	v.names[name] = true
	if !os.SameFile(info, info) { // not the operating system's, so without links
		return true
	}
	key := [2]int64{info.Size(), info.ModTime().UnixNano()}
	for _, other := range v.alike[key] {
		if os.SameFile(info, other) {
			return false
		}
	}
	v.alike[key] = append(v.alike[key], info)
	return true
}
