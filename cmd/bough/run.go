package main

import (
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/spf13/cobra"
)

type runFlags struct {
	treeFlags
	scenario, format string
	ticks            int
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run TREE",
		Short: "Tick a tree with scripted leaves on a virtual clock",
		Args:  argCount(1, 1),
		RunE:  func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.register(cmd)
	cmd.Flags().StringVar(&f.scenario, "scenario", "", "a YAML `FILE` that says what the leaves return")
	cmd.Flags().IntVar(&f.ticks, "ticks", 0, "play exactly `N` ticks, starting the tree again when it finishes")
	formatFlag(cmd, &f.format, "text", "jsonl")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, path string) error {
	file, err := f.load(cmd, path)
	if err != nil {
		return err
	}
	player, err := bttest.NewPlayer(file.Root, &bttest.Scenario{Ticks: f.ticks})
	if err != nil {
		return err
	}
	status, err := player.Play(cmd.Context(), nil)
	fmt.Fprintln(cmd.OutOrStdout(), status)
	if err == nil && status == bough.Failure {
		return exitFinding
	}
	return err
}
