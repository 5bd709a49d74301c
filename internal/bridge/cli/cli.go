// Package cli is what the commands bough and bough-ros have in common: their exit
// codes, the way that they print errors, and the flags that name a tree.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
	"github.com/spf13/cobra"
)

// ExitCode is an error that ends the program with that code. The command has
// said all that there is to say. Any other error is printed, and means ExitWrong.
type ExitCode int

// The exit codes other than 0.
const (
	ExitFinding   ExitCode = 1 // a tick or a test failed, a property is violated, the trees differ
	ExitWrong     ExitCode = 2 // the input or the call is wrong, or the run met an error
	ExitUndecided ExitCode = 3 // a search ran out of its budget
)

func (c ExitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Verdict is how a run ends whose last tick had the given status.
func Verdict(status bough.Status) error {
	if status == bough.Failure {
		return ExitFinding
	}
	return nil
}

// Root returns a command for others to be added to. An empty version means the module's.
func Root(name, summary, version string) *cobra.Command {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	root := &cobra.Command{Use: name, Short: summary, Version: version, SilenceErrors: true, SilenceUsage: true}
	root.SetFlagErrorFunc(flagError)
	return root
}

// Main runs the process's command line, and exits.
func Main(root *cobra.Command) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first Ctrl-C asks the command to stop, and a second kills it.
	context.AfterFunc(ctx, stop)
	os.Exit(Execute(ctx, root, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// Execute runs one command line, and returns its exit code.
func Execute(ctx context.Context, root *cobra.Command, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[ExitCode](err); ok {
		return int(code)
	}
	PrintError(stderr, err)
	return int(ExitWrong)
}

// PrintError prints a line for each fault in err.
func PrintError(w io.Writer, err error) {
	switch e := err.(type) {
	case interface{ Unwrap() []error }:
		for _, each := range e.Unwrap() {
			PrintError(w, each)
		}
	case *bough.Error:
		fmt.Fprintln(w, e)
	default:
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		fmt.Fprintln(w, "bough:", plain.Text(strings.Join(strings.Fields(err.Error()), " ")))
	}
}

// Warn prints a line for each warning.
func Warn(cmd *cobra.Command, warnings bough.Errors) {
	out := bufio.NewWriter(cmd.ErrOrStderr())
	defer out.Flush()
	for _, w := range warnings {
		fmt.Fprintln(out, &bough.Error{Pos: w.Pos, Path: w.Path, Err: fmt.Errorf("warning: %w", w.Err)})
	}
}
