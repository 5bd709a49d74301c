package main

import (
	"errors"
	"fmt"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/spf13/cobra"
)

// recordFlag is --record.
type recordFlag struct{ record string }

func (f *recordFlag) registerRecord(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.record, "record", "", "write a recording to `FILE`, for bough view")
}

// startRecording returns a listener that records if the flag was given. Call stop
// after the last tick and halt.
func (f *recordFlag) startRecording(cmd *cobra.Command, options ...btrecord.Option) (record bough.Listener, stop func() error, err error) {
	switch {
	case !cmd.Flags().Changed("record"):
		return func(*bough.Trace) {}, func() error { return nil }, nil
	case f.record == "" || f.record == "-":
		return nil, nil, errors.New("--record needs the name of a file")
	}
	writer, err := btrecord.Create(f.record, options...)
	if err != nil {
		return nil, nil, err
	}
	return writer.Record, func() error {
		if err := writer.Close(); err != nil {
			return fmt.Errorf("the recording is incomplete: %w", err)
		}
		if dropped := writer.Dropped(); dropped > 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "the disk was too slow: %d ticks are missing from the recording\n", dropped)
		}
		return nil
	}, nil
}

// fromFirstTick adds recording to report. The file is made in the first tick, so
// that a run which never begins keeps the recording of the one before.
func (f *recordFlag) fromFirstTick(cmd *cobra.Command, report func(*bough.Trace) error) (both func(*bough.Trace) error, stop func() error) {
	var record bough.Listener
	var finish func() error
	begin := sync.OnceValue(func() (err error) {
		record, finish, err = f.startRecording(cmd)
		return err
	})
	both = func(trace *bough.Trace) error {
		if err := begin(); err != nil {
			return err
		}
		record(trace)
		return report(trace)
	}
	return both, func() error {
		if finish == nil {
			return nil
		}
		return finish()
	}
}
