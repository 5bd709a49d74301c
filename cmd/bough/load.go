package main

import (
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/standin"
	"github.com/bough/bough/internal/treefile"
	"github.com/spf13/cobra"
)

// treeFlags are the flags of every command that takes a tree.
type treeFlags struct {
	main string
	libs []string
}

func (f *treeFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.main, "main", "", "the `ID` of the tree to use, if the file has several")
	cmd.Flags().StringArrayVar(&f.libs, "lib", nil, "a `DIR` with subtrees and node models in other files; may be repeated")
	_ = cmd.MarkFlagDirname("lib")
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"xml", "btproj"}, cobra.ShellCompDirectiveFilterFileExt)
}

func (f *treeFlags) options() []btxml.Option {
	return []btxml.Option{btxml.Main(f.main), btxml.Lib(f.libs...)}
}

// load reads a file's main tree against the built-in nodes and Nav2's, and prints
// its warnings. Other nodes have a nil Def: see [standin.Apply].
func (f *treeFlags) load(cmd *cobra.Command, path string) (*treefile.File, error) {
	file, err := treefile.Load(path, standin.Registry(), f.options()...)
	if err == nil {
		warn(cmd, file.Doc.Warnings)
	}
	return file, err
}

func warn(cmd *cobra.Command, warnings bough.Errors) {
	for _, w := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), &bough.Error{Pos: w.Pos, Path: w.Path, Err: fmt.Errorf("warning: %w", w.Err)})
	}
}
