package main

import (
	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/bridge/cli"
	"github.com/spf13/cobra"
)

// recordFlag is --record.
type recordFlag struct{ record string }

func (f *recordFlag) registerRecord(cmd *cobra.Command) { cli.RecordFlag(cmd, &f.record) }

// startRecording returns a listener that records if the flag was given. Call stop
// after the last tick and halt.
func (f *recordFlag) startRecording(cmd *cobra.Command, options ...btrecord.Option) (record bough.Listener, stop func() error, err error) {
	writer, stop, err := createRecording(cmd, options...)
	if writer == nil {
		return func(*bough.Trace) {}, stop, err
	}
	return writer.Record, stop, nil
}

// createRecording returns no writer if the flag was not given.
func createRecording(cmd *cobra.Command, options ...btrecord.Option) (writer *btrecord.Writer, stop func() error, err error) {
	path, err := cli.RecordPath(cmd)
	if path == "" {
		return nil, func() error { return nil }, err
	}
	writer, err = btrecord.Create(path, options...)
	if err != nil {
		return nil, nil, err
	}
	return writer, func() error { return cli.ConcludeRecording(writer, writer.Close(), cmd.ErrOrStderr()) }, nil
}
