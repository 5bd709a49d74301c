package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/btcpp"
	"github.com/bough/bough/internal/load/replace"
)

// isLog reports whether a file is a recording or a log of BehaviorTree.CPP, or is named as one.
func isLog(path string) bool {
	isNamedSo := slices.Contains([]string{".btrec", ".btlog", ".db3", ".btdb"}, filepath.Ext(path))
	return isNamedSo || btrecord.IsRecording(path) || btcpp.IsLog(path)
}

// openLog reads either kind. A recording is one run.
func openLog(ctx context.Context, path string) (*btcpp.Log, error) {
	if btcpp.IsLog(path) {
		return btcpp.Open(ctx, path)
	}
	recording, err := btrecord.Open(path)
	if errors.Is(err, btrecord.ErrNotRecording) && replace.IsStream(path) {
		return nil, fmt.Errorf("%s is no regular file, as a log of BehaviorTree.CPP must be; save it first", path)
	}
	if errors.Is(err, btrecord.ErrNotRecording) {
		return nil, fmt.Errorf("%s is neither a bough recording nor a .btlog or .db3 file of BehaviorTree.CPP 4", path)
	}
	if err != nil {
		return nil, err
	}
	log := &btcpp.Log{Runs: []btcpp.Run{{Number: 1, Recording: recording}}}
	if recording.Truncated() {
		log.Warning = "the recording was not closed: its program crashed or still runs. It is read up to its last whole tick"
	}
	return log, nil
}

// describeRun says when a run began and how long it is.
func describeRun(r *btrecord.Recording) string {
	held := r.Range()
	if held.From == held.To {
		return "no ticks"
	}
	first, last := r.Frame(held.From), r.Frame(held.To)
	length := durationText(last.Time.Sub(first.Time))
	if first.Time.Year() == 1970 { // a virtual clock
		return length
	}
	return first.Time.Local().Format("2006-01-02 15:04:05 MST") + ", " + length
}

// durationText leaves out the digits that nobody reads.
func durationText(d time.Duration) string {
	switch {
	case d >= time.Minute:
		return d.Round(time.Second).String()
	case d >= time.Millisecond:
		return d.Round(time.Millisecond).String()
	}
	return d.String()
}
