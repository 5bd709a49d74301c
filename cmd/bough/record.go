package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/spf13/cobra"
)

// recordFlag is --record.
type recordFlag struct{ record string }

func (f *recordFlag) registerRecord(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.record, "record", "", "write a recording to `FILE`, for bough view")
}

// recordPath is empty if the flag was not given.
func (f *recordFlag) recordPath(cmd *cobra.Command) (string, error) {
	if cmd.Flags().Changed("record") && (f.record == "" || f.record == "-") {
		return "", errors.New("--record needs the name of a file")
	}
	return f.record, nil
}

// startRecording returns a listener that records if the flag was given. Call stop
// after the last tick and halt.
func (f *recordFlag) startRecording(cmd *cobra.Command, options ...btrecord.Option) (record bough.Listener, stop func() error, err error) {
	path, err := f.recordPath(cmd)
	if path == "" {
		return func(*bough.Trace) {}, func() error { return nil }, err
	}
	writer, err := btrecord.Create(path, options...)
	if err != nil {
		return nil, nil, err
	}
	return writer.Record, func() error { return concludeRecording(writer, writer.Close(), cmd.ErrOrStderr()) }, nil
}

// concludeRecording says what a recording lacks, given the error from closing it.
func concludeRecording(writer *btrecord.Writer, err error, stderr io.Writer) error {
	if err != nil {
		return fmt.Errorf("the recording is incomplete: %w", err)
	}
	if dropped := writer.Dropped(); dropped > 0 {
		fmt.Fprintf(stderr, "the disk was too slow: %d ticks are missing from the recording\n", dropped)
	}
	return nil
}
