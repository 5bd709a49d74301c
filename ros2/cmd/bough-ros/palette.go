package main

import (
	"cmp"
	"context"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/bridge/cli"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/rosbind"
	"github.com/spf13/cobra"
)

func paletteCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "palette",
		Short:   "Print the project's bound leaves and Nav2's as a palette for Groot2; it needs no ROS 2",
		Example: "  bough-ros palette > palette.xml",
		Args:    cli.ArgCount(0, 0),
		RunE:    printPalette,
	}
}

func printPalette(cmd *cobra.Command, _ []string) error {
	project, err := load.FindProject(".")
	if err != nil {
		return err
	}
	bindings := cmp.Or(cmp.Or(project, new(load.Project)).ROS2, new(rosbind.Bindings))
	registry := btxml.NewRegistry()
	for _, leaf := range bindings.WithNav2() {
		registry.Add(bough.Dynamic(leaf.ID, leaf.Ports(), func(context.Context, *bough.Call) error { return nil })) // it is never run
	}
	return registry.WriteModel(cmd.OutOrStdout())
}
