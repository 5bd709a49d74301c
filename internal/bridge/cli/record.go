package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/bough/bough/btrecord"
	"github.com/spf13/cobra"
)

// RecordFlag adds --record.
func RecordFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "record", "", "write a recording to `FILE`, for bough view")
}

// RecordPath is empty if --record was not given.
func RecordPath(cmd *cobra.Command) (string, error) {
	flag := cmd.Flag("record")
	path := flag.Value.String()
	if flag.Changed && (path == "" || path == "-") {
		return "", errors.New("--record needs the name of a file")
	}
	return path, nil
}

// ConcludeRecording says what a recording lacks, given the error from closing it.
func ConcludeRecording(writer *btrecord.Writer, err error, stderr io.Writer) error {
	if err != nil {
		return fmt.Errorf("the recording is incomplete: %w", err)
	}
	if dropped := writer.Dropped(); dropped > 0 {
		fmt.Fprintf(stderr, "the disk was too slow: %d ticks are missing from the recording\n", dropped)
	}
	return nil
}
