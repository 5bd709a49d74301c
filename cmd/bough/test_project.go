package main

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/cmd/bough/internal/junit"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/yamldoc"
	"github.com/spf13/cobra"
)

// findScenarios lists those under the paths, or those of the project that they stand for, which it then returns.
func findScenarios(cmd *cobra.Command, paths []string) (files []string, project *load.Project, err error) {
	if project, err = wholeProject(cmd, paths); err != nil {
		return nil, nil, err
	}
	if project == nil {
		files, err = bttest.Find(paths...)
		return files, nil, err
	}
	if project.Tests != nil {
		files, err = bttest.Find(project.Tests...)
	} else if files, err = bttest.Find(project.Dir()); errors.Is(err, bttest.ErrNoScenario) {
		err = nil
	}
	files = slices.DeleteFunc(files, project.Exclude.Cover)
	if err != nil || len(files) > 0 {
		return files, project, err
	}
	if !project.MayLackTests {
		return nil, nil, yamldoc.ErrorIn(project.File, 0, `the project has no scenario; write one, or say "coverage: 0" until you do`)
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "the project has no scenario yet")
	return nil, project, nil
}

// judgeCoverage holds the nodes that ran to the threshold. In a project, the trees that no scenario plays count too.
func (f *testFlags) judgeCoverage(cmd *cobra.Command, coverage *bttest.Coverage, project *load.Project) junit.Case {
	c := junit.Case{File: "coverage"}
	var roots []*bough.Node
	if project != nil {
		var err error
		if roots, err = project.Roots(f.settings("")); err != nil {
			return reportTest(cmd, c, false, err)
		}
	}
	ran, total := coverage.Ran(roots...)
	percent := 100 * float64(ran) / float64(max(total, 1))
	verdict, text := "ok  ", fmt.Sprintf("coverage: %d of %d nodes ran, which is %v%%; the least allowed is %v%%", ran, total, math.Floor(10*percent)/10, f.minCoverage)
	if percent < f.minCoverage {
		verdict, c.Failure = "FAIL", errors.New(text)
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "%s     %s\n", verdict, text)
	if c.Failure != nil || f.coverage {
		for _, root := range roots {
			if !coverage.Played(root) {
				fmt.Fprintln(out, " ", &bough.Error{Pos: root.Pos, Err: errors.New("no scenario runs this tree")})
			}
		}
	}
	return c
}
