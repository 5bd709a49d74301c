package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/scenario"
	"github.com/bough/bough/nav2"
	"github.com/spf13/cobra"
)

// treeFlags are the flags of every command that takes a tree.
type treeFlags struct {
	main string
	libs []string
	nav2 releaseFlag
}

type releaseFlag struct{ nav2.Release }

func (f *releaseFlag) Set(name string) error { return f.UnmarshalText([]byte(name)) }

func (*releaseFlag) Type() string { return "release" }

func (f *treeFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.main, "main", "", "the `ID` of the tree to use, if the file has several")
	f.registerLib(cmd)
}

func (f *treeFlags) registerLib(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.libs, "lib", nil, "a `DIR` with subtrees and node models in other files; may be repeated")
	cmd.Flags().Var(&f.nav2, "nav2", "the `RELEASE` of Nav2 that the tree is written for, such as jazzy")
	_ = cmd.MarkFlagDirname("lib")
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"xml", "btproj"}, cobra.ShellCompDirectiveFilterFileExt)
}

// settings returns what the command line says about the tree in a file.
func (f *treeFlags) settings(path string) load.Settings {
	return load.Settings{Tree: path, Main: f.main, Lib: f.libs, Nav2: f.nav2.Release}
}

func (f *treeFlags) options() []btxml.Option { return f.settings("").Options() }

func (f *treeFlags) load(cmd *cobra.Command, path string, standIns map[string]string) (load.File, error) {
	return loadTree(cmd, f.settings(path).Over(load.Settings{Nodes: standIns}))
}

// loadTree reads a main tree against the built-in nodes and Nav2's, and prints
// its file's warnings. Other nodes have a nil Def.
func loadTree(cmd *cobra.Command, settings load.Settings) (load.File, error) {
	file, err := load.Loader{Settings: settings}.Load()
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
		if tree == "" { // as from a variable that is not set, so the scenario's tree is not meant
			return nil, nil, errors.New("the name of the tree's file is empty")
		}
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

func warn(cmd *cobra.Command, warnings bough.Errors) {
	out := bufio.NewWriter(cmd.ErrOrStderr())
	defer out.Flush()
	for _, w := range warnings {
		fmt.Fprintln(out, &bough.Error{Pos: w.Pos, Path: w.Path, Err: fmt.Errorf("warning: %w", w.Err)})
	}
}
