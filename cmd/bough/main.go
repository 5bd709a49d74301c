// Command bough runs, draws, tests and checks behavior trees.
package main

import (
	"context"
	"io"

	"github.com/bough/bough/internal/bridge/cli"
	"github.com/spf13/cobra"
)

// version is set with -ldflags "-X main.version=v1.2.3".
var version string

const (
	exitFinding   = cli.ExitFinding
	exitWrong     = cli.ExitWrong
	exitUndecided = cli.ExitUndecided
)

type exitCode = cli.ExitCode

var (
	printError = cli.PrintError
	warn       = cli.Warn
	verdict    = cli.Verdict
)

func main() { cli.Main(rootCommand()) }

// execute runs one command line, and returns its exit code.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Execute(ctx, rootCommand(), args, stdin, stdout, stderr)
}

func rootCommand() *cobra.Command {
	root := cli.Root("bough", "Run, draw, test and check behavior trees", version)
	root.AddCommand(checkCommand())
	root.AddCommand(initCommand())
	root.AddCommand(runCommand())
	root.AddCommand(showCommand())
	root.AddCommand(testCommand())
	root.AddCommand(verifyInProject(), diffInProject())
	root.AddCommand(viewCommand(), replayCommand())
	return root
}
