package main

import (
	"cmp"
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/bridge"
	"github.com/bough/bough/internal/bridge/live"
	"github.com/spf13/cobra"
)

// leavesFlags are the flags of run that go with --leaves.
type leavesFlags struct{ live.Flags }

func (l *leavesFlags) register(cmd *cobra.Command) { l.Register(cmd, "with --leaves, ") }

// chosen reports whether the run is one with --leaves, and refuses flags of the other kind.
func (l *leavesFlags) chosen(cmd *cobra.Command) (bool, error) {
	isLive := cmd.Flags().Changed("leaves")
	misfits, why := l.Names(), "needs --leaves"
	if isLive {
		misfits, why = []string{"scenario", "ticks"}, "does not go with --leaves"
	}
	for _, name := range misfits {
		if cmd.Flags().Changed(name) {
			return isLive, fmt.Errorf("--%s %s", name, why)
		}
	}
	return isLive, nil
}

func (l *leavesFlags) run(cmd *cobra.Command, tree *treeFlags, args []string) error {
	config, err := l.Config(cmd)
	if err := cmp.Or(err, argCount(1, 1)(cmd, args)); err != nil {
		return err
	}
	// A file that cannot run starts no program.
	file, err := tree.load(cmd, args[0], nil)
	if err != nil {
		return err
	}
	config.Compile = func(leaves []*bough.Node) (*bough.Tree[*bridge.Session], error) {
		return live.Compile(file.Settings, leaves)
	}
	console, ctx := live.Open(cmd)
	return console.Close(console.Run(ctx, config))
}
