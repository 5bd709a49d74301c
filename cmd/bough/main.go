// Command bough runs, draws, tests and checks behavior trees.
package main

import (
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

// version is set with -ldflags "-X main.version=v1.2.3".
var version string

// exitCode is an error that ends the program with that code. The command has
// said all that there is to say. Any other error is printed, and means exitWrong.
type exitCode int

const (
	exitFinding   exitCode = 1 // a tick or a test failed, a property is violated, the trees differ
	exitWrong     exitCode = 2 // the input or the call is wrong, or the run met an error
	exitUndecided exitCode = 3 // a search ran out of its budget
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first Ctrl-C asks the command to stop, and a second kills it.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// execute runs one command line, and returns its exit code.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	printError(stderr, err)
	return int(exitWrong)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "bough",
		Short:         "Run, draw, test and check behavior trees",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(flagError)
	root.AddCommand(checkCommand())
	root.AddCommand(initCommand())
	root.AddCommand(runCommand())
	root.AddCommand(showCommand())
	root.AddCommand(testCommand())
	root.AddCommand(verifyInProject(), diffInProject())
	root.AddCommand(viewCommand(), replayCommand())
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// printError prints a line for each fault in err.
func printError(w io.Writer, err error) {
	switch e := err.(type) {
	case interface{ Unwrap() []error }:
		for _, each := range e.Unwrap() {
			printError(w, each)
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
