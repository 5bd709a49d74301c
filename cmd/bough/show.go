package main

import (
	"errors"

	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/view/outline"
	"github.com/spf13/cobra"
)

type showFlags struct {
	treeFlags
	all    bool
	format string
}

func showCommand() *cobra.Command {
	var f showFlags
	cmd := &cobra.Command{
		Use:   "show TREE",
		Short: "Draw a tree, or write its file as version 4 XML",
		Args:  argCount(1, 1),
		RunE:  f.show,
	}
	f.register(cmd)
	cmd.Flags().BoolVar(&f.all, "all", false, "draw every tree in the file, or list the nodes of a palette")
	formatFlag(cmd, &f.format, "text", "svg", "mermaid", "dot", "xml")
	return cmd
}

func (f *showFlags) show(cmd *cobra.Command, args []string) error {
	settings, err := f.settings(args[0]).WithProject()
	if err != nil {
		return err
	}
	doc, err := load.Loader{Settings: settings}.Read()
	if err != nil {
		return err
	}
	warn(cmd, doc.Warnings)
	out := cmd.OutOrStdout()
	if f.main != "" {
		if _, err := doc.Main(); err != nil {
			return err
		}
	}
	switch {
	case f.format == "xml":
		notes, err := doc.Write(out)
		warn(cmd, notes)
		return err
	case f.format == "text" && len(doc.Trees) == 0 && len(doc.Models) > 0:
		return outline.Palette(out, useColor(out), doc.Models)
	}
	if f.all && len(doc.Trees) == 0 {
		warn(cmd, fault.OfFile(args[0], errors.New("the file has no tree to draw")))
	}
	trees, err := f.sketch(cmd, doc)
	if err != nil {
		return err
	}
	if draw := pictureFormats[f.format]; draw != nil {
		return draw(out, pictures(trees, doc.Models)...)
	}
	return outline.Write(out, useColor(out), trees...)
}

// sketch resolves the trees to draw, and prints their warnings.
func (f *showFlags) sketch(cmd *cobra.Command, doc *btxml.Document) ([]outline.Tree, error) {
	chosen := doc.Trees
	if !f.all {
		main, err := doc.Main()
		if err != nil && len(doc.Trees) > 1 {
			return nil, errors.Join(err, errors.New("--main picks a tree, and --all draws them all"))
		} else if err != nil {
			return nil, err
		}
		chosen = []*btxml.Tree{main}
	}
	roots, warnings, err := doc.SketchAll(chosen, load.Registry())
	if err != nil {
		return nil, err
	}
	warn(cmd, warnings)
	trees := make([]outline.Tree, len(roots))
	for i, root := range roots {
		trees[i] = outline.Tree{ID: chosen[i].ID, Root: root}
	}
	return trees, cmd.Context().Err()
}
