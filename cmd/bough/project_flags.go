package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// givenFlags returns each use of a flag on the command line.
func givenFlags(cmd *cobra.Command) (flags []load.Flag) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			flags = append(flags, load.Flag{Name: f.Name, Value: value})
		}
	})
	return flags
}

func setFlags(cmd *cobra.Command, flags []load.Flag) error {
	var faults []error
	for _, flag := range flags {
		if err := cmd.Flags().Set(flag.Name, flag.Value); err != nil {
			faults = append(faults, &bough.Error{Pos: flag.Pos, Err: err})
		}
	}
	return errors.Join(faults...)
}

// placed gives each fault that has no place that of the flag whose value it quotes, or else the fallback.
func placed(err error, flags []load.Flag, fallback bough.Pos) error {
	switch e := err.(type) {
	case nil, exitCode:
		return err
	case interface{ Unwrap() []error }:
		var faults []error
		for _, each := range e.Unwrap() {
			faults = append(faults, placed(each, flags, fallback))
		}
		return errors.Join(faults...)
	case *bough.Error:
		if e.Pos != (bough.Pos{}) {
			return err
		}
	}
	pos, longest := fallback, 0
	for _, flag := range flags {
		if quoted := flag.QuotedIn(err.Error()); quoted > longest {
			pos, longest = flag.Pos, quoted
		}
	}
	if pos == (bough.Pos{}) || errors.Is(err, context.Canceled) {
		return err
	}
	return &bough.Error{Pos: pos, Err: err}
}

// worldOf returns what a project says of all its trees, less what names nothing in the given ones.
func worldOf(cmd *cobra.Command, project *load.Project, trees []load.Settings, properties []load.Flag) []load.Flag {
	if project == nil || len(project.World) == 0 {
		return nil
	}
	var roots []*bough.Node
	for _, settings := range trees {
		if file, err := (load.Loader{Settings: cached(cmd, settings)}).Load(); err == nil { // the search reports the error
			roots = append(roots, file.Root)
		}
	}
	return project.WorldFor(roots, properties)
}

// treeSettings reads the flags that say how the first or the second tree is loaded.
func treeSettings(path string, side int, flags []load.Flag) load.Settings {
	settings, mains := load.Settings{Tree: path}, 0
	for _, flag := range flags {
		switch flag.Name {
		case "lib":
			settings.Lib = append(settings.Lib, flag.Value)
		case "main":
			if mains <= side {
				settings.Main = flag.Value
			}
			mains++
		}
	}
	return settings
}

// diffInProject is the diff command, with the world of the second tree's project or else the first's.
func diffInProject() *cobra.Command {
	cmd := diffCommand()
	diff := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		project, err := load.FindProject(filepath.Dir(paths[1]))
		if project == nil && err == nil {
			project, err = load.FindProject(filepath.Dir(paths[0]))
		}
		if err != nil {
			return err
		}
		given := givenFlags(cmd)
		trees := []load.Settings{treeSettings(paths[0], 0, given), treeSettings(paths[1], 1, given)}
		world := load.Unless(worldOf(cmd, project, trees, nil), given)
		if err := setFlags(cmd, world); err != nil {
			return err
		}
		return placed(diff(cmd, paths), world, bough.Pos{})
	}
	return cmd
}
