package main

import (
	"github.com/bough/bough/internal/bridge/cli"
	"github.com/bough/bough/internal/bridge/live"
	"github.com/spf13/cobra"
)

type runFlags struct {
	missionFlags
	main string
}

func runCommand(rosArgs []string) *cobra.Command {
	f := runFlags{missionFlags: missionFlags{rosArgs: rosArgs}}
	cmd := &cobra.Command{
		Use:   "run TREE [flags] [--ros-args ...]",
		Short: "Run a tree, with the leaves that bough.yaml binds and Nav2's",
		Example: `  bough-ros run patrol.xml
  bough-ros run patrol.xml --state patrol.state --record patrol.btrec
  bough-ros run patrol.xml --ros-args -r __ns:=/robot1 -p use_sim_time:=true`,
		Args: cli.ArgCount(1, 1),
		RunE: f.run,
	}
	f.register(cmd)
	cli.MainFlag(cmd, &f.main)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	config, err := f.live.Config(cmd)
	if err != nil {
		return err
	}
	settings, err := f.settings(args[0], f.main)
	if err != nil {
		return err
	}
	if _, err := readTrees(cmd, settings); err != nil {
		return err
	}

	console, ctx := live.Open(cmd)
	m, err := f.open(settings, goalFileOf(config.State), console)
	if err != nil {
		return console.Close(0, err)
	}
	config.Compile, config.Options, config.Sensors = m.compile(settings), m.Options(), m
	status, err := console.Run(ctx, config)
	return console.Close(status, m.close(err))
}
