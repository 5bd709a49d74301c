package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/bough/bough/internal/load"
	"github.com/spf13/cobra"
)

// wholeProject returns the project that the paths stand for: with none, that of the working
// folder; with one, that whose folder or file it is. It returns nil for any other paths.
func wholeProject(cmd *cobra.Command, paths []string) (*load.Project, error) {
	if len(paths) == 0 {
		return currentProject(cmd)
	}
	file := paths[0]
	if filepath.Base(file) != load.ProjectFile {
		file = filepath.Join(file, load.ProjectFile)
	}
	if _, err := os.Stat(file); err != nil || len(paths) > 1 {
		return nil, nil
	}
	return load.ReadProject(file)
}

func currentProject(cmd *cobra.Command) (*load.Project, error) {
	project, err := load.FindProject(".")
	if project == nil && err == nil {
		err = fmt.Errorf("no path is given, and there is no %s here or above (bough init writes one); usage: %s", load.ProjectFile, cmd.UseLine())
	}
	return project, err
}
