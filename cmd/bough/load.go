package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load"
	"github.com/spf13/cobra"
)

// treeFlags are the flags of every command that takes a tree.
type treeFlags struct {
	main string
	libs []string
}

func (f *treeFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.main, "main", "", "the `ID` of the tree to use, if the file has several")
	f.registerLib(cmd)
}

func (f *treeFlags) registerLib(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.libs, "lib", nil, "a `DIR` with subtrees and node models in other files; may be repeated")
	_ = cmd.MarkFlagDirname("lib")
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"xml", "btproj"}, cobra.ShellCompDirectiveFilterFileExt)
}

func (f *treeFlags) options() []btxml.Option {
	return []btxml.Option{btxml.Main(f.main), btxml.Lib(f.libs...)}
}

// load reads a file's main tree against the built-in nodes and Nav2's, and prints
// its warnings. Other nodes have a nil Def.
func (f *treeFlags) load(cmd *cobra.Command, path string, standIns map[string]string) (load.File, error) {
	file, err := load.Loader{Nodes: standIns}.Load(path, f.options()...)
	if err == nil {
		warn(cmd, file.Doc.Warnings)
	}
	return file, err
}

// loadScenario reads the scenario at path, if there is one, and the tree that the
// arguments name, or else the scenario. The flags win over the scenario's main and lib.
func (f *treeFlags) loadScenario(cmd *cobra.Command, args []string, path string) (*bough.Node, *bttest.Scenario, error) {
	scenario, wrong := new(bttest.Scenario), error(nil)
	if path != "" || cmd.Flags().Changed("scenario") {
		if scenario, wrong = bttest.ReadFile(path); wrong != nil {
			scenario = new(bttest.Scenario)
		}
	}
	tree := scenario.Path(scenario.Tree)
	if len(args) > 0 {
		tree = args[0]
	} else if scenario.Tree == "" {
		return nil, nil, cmp.Or(wrong, fmt.Errorf("no tree is given; usage: %s", cmd.UseLine()))
	}
	scenario = scenario.For(tree, f.main)
	file, err := f.under(scenario).load(cmd, tree, scenario.Nodes)
	if err := errors.Join(err, wrong); err != nil {
		return nil, nil, err
	}
	return file.Root, scenario, nil
}

func (f *treeFlags) under(scenario *bttest.Scenario) *treeFlags {
	both := &treeFlags{main: cmp.Or(f.main, scenario.Main), libs: slices.Clone(f.libs)}
	for _, dir := range scenario.Lib {
		both.libs = append(both.libs, scenario.Path(dir))
	}
	return both
}

func warn(cmd *cobra.Command, warnings bough.Errors) {
	for _, w := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), &bough.Error{Pos: w.Pos, Path: w.Path, Err: fmt.Errorf("warning: %w", w.Err)})
	}
}
