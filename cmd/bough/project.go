package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bough/bough/cmd/bough/internal/junit"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/replace"
	"github.com/spf13/cobra"
)

// currentProject returns the project that the working folder lies in, for a command that was given no path.
func currentProject(cmd *cobra.Command) (*load.Project, error) {
	project, err := load.FindProject(".")
	if project == nil && err == nil {
		err = fmt.Errorf("no path is given, and there is no %s here or above (bough init writes one); usage: %s", load.ProjectFile, cmd.UseLine())
	}
	return project, err
}

// junitFlag is the flag of the commands that a CI job runs.
type junitFlag struct{ junit string }

func (f *junitFlag) registerJUnit(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.junit, "junit", "", "write the results to a `FILE` as JUnit XML")
}

func (f *junitFlag) checkJUnit() error {
	return spare("junit", f.junit, "a JUnit report", junit.IsReport)
}

func (f *junitFlag) writeJUnit(suite string, cases []junit.Case) error {
	if f.junit == "" {
		return nil
	}
	var report bytes.Buffer
	if err := cmp.Or(junit.Write(&report, suite, cases), os.MkdirAll(filepath.Dir(f.junit), 0o777)); err != nil {
		return err
	}
	return replace.File(f.junit, report.Bytes(), 0o666)
}
