package live

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/bridge/cli"
	"github.com/bough/bough/internal/load/replace"
)

// liveRecording is the recording of a run. Until it begins, it records nothing.
type liveRecording struct {
	writer *btrecord.Writer
	pipe   *os.File // if the recording goes to no regular file
	out    watchedWriter
}

func (r *liveRecording) begin(path string) (err error) {
	if !replace.IsStream(path) {
		thinRestartLoop(path)
		r.writer, err = btrecord.Create(path)
		return err
	}
	r.pipe, err = os.Create(path)
	if err != nil {
		return err
	}
	r.out.out = r.pipe
	r.writer = btrecord.NewWriter(&r.out)
	return nil
}

func (r *liveRecording) add(trace *bough.Trace) {
	if r.writer != nil {
		r.writer.Record(trace)
	}
}

func (r *liveRecording) close(end ending, stderr io.Writer) error {
	if r.writer == nil {
		return nil
	}
	if r.pipe != nil {
		defer r.pipe.Close()
	}
	var err error
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		err = r.writer.Close()
	}()
	written := end.await(closed, &r.out)
	if !written {
		return cli.ConcludeRecording(r.writer, errors.New("its last ticks could not be written in time"), stderr)
	}
	return cli.ConcludeRecording(r.writer, err, stderr)
}

// A restart loop is loopRuns recordings that end, on average, less than briefRun apart.
const (
	loopRuns = 10
	briefRun = time.Minute
)

// thinRestartLoop keeps a supervisor that restarts a failing run for ever from filling the
// disk. It deletes the recording of a brief run that has a loop before it and one after
// it. So the crash that began the loop stays, with the loop's first and latest runs.
func thinRestartLoop(path string) {
	kept := earlierRecordings(path)
	middle := len(kept) - loopRuns - 1
	if middle < loopRuns {
		return
	}
	if isLoop(kept[middle-loopRuns:middle]) && isLoop(kept[middle+1:]) && kept[middle].isBrief() {
		os.Remove(kept[middle].path) // if that fails, one more is kept
	}
}

type earlierRecording struct {
	path string
	os.FileInfo
}

// earlierRecordings lists the files that [btrecord.Create] has set aside for path, oldest first.
func earlierRecordings(path string) (kept []earlierRecording) {
	path, err := replace.Target(path)
	if err != nil {
		return nil
	}
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(filepath.Base(path), extension)
	numbered, err := regexp.Compile(`^` + regexp.QuoteMeta(stem) + `\.[1-9][0-9]*` + regexp.QuoteMeta(extension) + `$`)
	if err != nil {
		return nil
	}
	files, _ := os.ReadDir(filepath.Dir(path))
	for _, file := range files {
		if !numbered.MatchString(file.Name()) {
			continue
		}
		if info, err := file.Info(); err == nil && info.Mode().IsRegular() {
			kept = append(kept, earlierRecording{filepath.Join(filepath.Dir(path), file.Name()), info})
		}
	}
	slices.SortFunc(kept, func(a, b earlierRecording) int {
		return cmp.Or(a.ModTime().Compare(b.ModTime()), strings.Compare(a.path, b.path))
	})
	return kept
}

func isLoop(runs []earlierRecording) bool {
	return runs[len(runs)-1].ModTime().Sub(runs[0].ModTime()) < loopRuns*briefRun
}

// isBrief is false for a file that is no recording, or too large to be worth reading.
func (e earlierRecording) isBrief() bool {
	const large = 64 << 20
	if e.Size() > large {
		return false
	}
	r, err := btrecord.Open(e.path)
	if err != nil {
		return false
	}
	frames := r.Range()
	return frames.From == frames.To || e.ModTime().Sub(r.Frame(frames.From).Time) < briefRun
}
