package btrecord

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/bough/bough/internal/plain"
)

// Create begins a recording in a file, which [Writer.Close] closes. It never destroys
// anything: an earlier recording there, which may be that of a crash, gets the first free
// number, so run.btrec becomes run.1.btrec. Any other file there is an error.
func Create(path string, options ...Option) (*Writer, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if !IsRecording(path) {
			return nil, fmt.Errorf("%s: the file exists and is %w, so it is left alone", plain.Text(path), ErrNotRecording)
		}
		if err := setAside(path); err != nil {
			return nil, fmt.Errorf("keeping the earlier recording: %w", err)
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	w := NewWriter(file, options...)
	w.owned = file
	return w, nil
}

// setAside gives a file a numbered name. A link to it stays, and leads to the next recording.
func setAside(path string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	extension := filepath.Ext(path)
	for number := 1; ; number++ {
		aside := fmt.Sprintf("%s.%d%s", strings.TrimSuffix(path, extension), number, extension)
		if _, err := os.Lstat(aside); err != nil {
			return os.Rename(path, aside)
		}
	}
}

// IsRecording reports whether a file begins as a recording does, of whatever version.
func IsRecording(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var head [len(magic)]byte
	_, err = io.ReadFull(file, head[:])
	return err == nil && string(head[:]) == magic
}
