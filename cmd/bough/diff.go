package main

import (
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/internal/view/tracetext"
	"github.com/spf13/cobra"
)

func diffCommand() *cobra.Command {
	var f searchFlags
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Prove that two trees behave alike, whatever their leaves return",
		Long: `Prove that two trees behave alike, whatever their leaves return, or show a shortest run in which they differ.

They are alike if on every tick they return the same status, and start, resume and halt
the same actions in the same order. Which conditions they ask does not matter.`,
		Example: `  bough diff before.xml after.xml --counterexample difference.yaml
  bough diff trees.xml trees.xml --main Old --main New`,
		Args: argCount(2, 2),
		RunE: f.diff,
	}
	f.register(cmd)
	return cmd
}

func (f *searchFlags) diff(cmd *cobra.Command, paths []string) error {
	result, err := f.search(cmd, paths, func(roots []*bough.Node, options btverify.Options) (*btverify.Result, error) {
		return btverify.Diff(cmd.Context(), roots[0], roots[1], options)
	})
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	fmt.Fprintln(out, result.Summary())
	if run := result.Counterexample; run != nil {
		var panes [2]*tracetext.Pane
		for i, path := range paths {
			if len(f.mains) > 1 {
				path += " (" + f.mains[i] + ")"
			}
			panes[i] = tracetext.NewPane(path, tableStyle(out))
			if err := run.Replay(cmd.Context(), i, panes[i].Add); err != nil {
				return err
			}
		}
		fmt.Fprintln(out)
		if err := tracetext.SideBySide(out, panes[0], panes[1]); err != nil {
			return err
		}
	}
	return f.conclude(cmd, result, paths)
}
