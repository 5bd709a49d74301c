package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/spf13/cobra"
)

type verifyFlags struct {
	searchFlags
	always, never, assume, endless []string
}

func verifyCommand() *cobra.Command {
	var f verifyFlags
	cmd := &cobra.Command{
		Use:   "verify TREE (--always EXPR | --never EXPR)...",
		Short: "Prove that a property holds after every tick, whatever the leaves return",
		Long: `Prove that a property holds after every tick, whatever the leaves return, or show a shortest run that breaks it.

EXPR is a script expression over the blackboard, with these functions of a node's name:
running, succeeded, failed, halted, ticked, and holds for a condition's answer.
These speak of time, and nest: finished(), prev(E), count(E), next(E), eventually(E), always(E), until(A, B).`,
		Example: `  bough verify drive.xml --never "!holds('IsSafe') && running('Drive')"
  bough verify dock.xml --always "battery >= 20 || eventually(ticked('Dock'))"
  bough verify door.xml --assume "eventually(always(holds('IsOpen')))" --always "eventually(finished())"`,
		Args: argCount(1, 1),
		RunE: f.run,
	}
	cmd.Flags().StringArrayVar(&f.always, "always", nil, "an `EXPR` that must be true after every tick; may be repeated")
	cmd.Flags().StringArrayVar(&f.never, "never", nil, "an `EXPR` that must be false after every tick; may be repeated")
	cmd.Flags().StringArrayVar(&f.assume, "assume", nil, "an `EXPR` that the world keeps true after every tick; other runs do not count; may be repeated")
	cmd.Flags().StringArrayVar(&f.endless, "endless", nil, "the `NAME` of an action that may run for ever; may be repeated")
	f.register(cmd)
	return cmd
}

func (f *verifyFlags) run(cmd *cobra.Command, paths []string) error {
	var properties []btverify.Property
	for _, expr := range f.always {
		properties = append(properties, btverify.Always(expr))
	}
	for _, expr := range f.never {
		properties = append(properties, btverify.Never(expr))
	}
	if len(properties) == 0 {
		return errors.New("give a property with --always or --never; --always true only looks for errors and for nodes that never run")
	}
	result, err := f.search(cmd, paths, func(roots []*bough.Node, options btverify.Options) (*btverify.Result, error) {
		options.Assume, options.Endless = f.assume, f.endless
		return btverify.Verify(cmd.Context(), roots[0], options, properties...)
	})
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	fmt.Fprintln(out, result.Summary())
	if run := result.Counterexample; run != nil {
		printSetting(out, run)
		fmt.Fprintln(out)
		table := traceWriter(out, "text", run.Loop)
		if err := errors.Join(run.Replay(cmd.Context(), 0, table.Add), table.Close()); err != nil {
			return err
		}
	}
	printUnreached(out, result.Unreached)
	return f.conclude(cmd, result, paths)
}

func printUnreached(w io.Writer, nodes []*bough.NodeInfo) {
	for _, n := range nodes {
		fmt.Fprintln(w, &bough.Error{Pos: n.Node.Pos, Path: n.Path(), Err: errors.New("can never run")})
	}
}
