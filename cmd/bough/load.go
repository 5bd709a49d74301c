package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/bridge/cli"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/scenario"
	"github.com/spf13/cobra"
)

// treeFlags are the flags of every command that takes a tree.
type treeFlags struct {
	main string
	libs []string
	nav2 cli.Release
}

func (f *treeFlags) register(cmd *cobra.Command) {
	cli.MainFlag(cmd, &f.main)
	f.registerLib(cmd)
}

func (f *treeFlags) registerLib(cmd *cobra.Command) { cli.LibFlags(cmd, &f.libs, &f.nav2) }

// settings returns what the command line says about the tree in a file.
func (f *treeFlags) settings(path string) load.Settings {
	return load.Settings{Tree: path, Main: f.main, Lib: f.libs, Nav2: f.nav2.Release}
}

func (f *treeFlags) options() []btxml.Option { return f.settings("").Options() }

func (f *treeFlags) load(cmd *cobra.Command, path string, standIns map[string]string) (load.File, error) {
	return loadTree(cmd, f.settings(path).Over(load.Settings{Nodes: standIns}))
}

type cacheKey struct{}

// cacheFiles has a command, and those that it runs, read each project's file and lib folders once.
func cacheFiles(cmd *cobra.Command) {
	cmd.SetContext(context.WithValue(cmd.Context(), cacheKey{}, load.NewCache()))
}

// cached adds the command's cache, if it has one, to some settings.
func cached(cmd *cobra.Command, settings load.Settings) load.Settings {
	settings.Cache, _ = cmd.Context().Value(cacheKey{}).(*load.Cache)
	return settings
}

// loadTree reads a main tree against the built-in nodes and Nav2's, and prints
// its file's warnings. Other nodes have a nil Def.
func loadTree(cmd *cobra.Command, settings load.Settings) (load.File, error) {
	file, err := load.Loader{Settings: cached(cmd, settings)}.Load()
	if err == nil {
		warn(cmd, file.Warnings())
	}
	return file, err
}

// loadScenario reads the scenario at path, if there is one, and the tree that the
// arguments name, or else the scenario.
func (f *treeFlags) loadScenario(cmd *cobra.Command, args []string, path string) (*bough.Node, *bttest.Scenario, error) {
	s, wrong := new(bttest.Scenario), error(nil)
	if path != "" || cmd.Flags().Changed("scenario") {
		s, wrong = bttest.ReadFile(path)
	}
	if wrong != nil {
		s = new(bttest.Scenario) // the tree's faults are listed too
	}
	var tree string
	if len(args) > 0 {
		tree = args[0]
	}
	s, settings := scenario.Under(f.settings(tree), s)
	if settings.Tree == "" {
		return nil, nil, cmp.Or(wrong, fmt.Errorf("no tree is given; usage: %s", cmd.UseLine()))
	}
	file, err := loadTree(cmd, settings)
	if err := errors.Join(err, wrong); err != nil {
		return nil, nil, err
	}
	return file.Root, scenario.Loaded(s, file.Settings), nil
}
