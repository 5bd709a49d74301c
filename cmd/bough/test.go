package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/cmd/bough/internal/junit"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/plain"
	"github.com/spf13/cobra"
)

type testFlags struct {
	treeFlags
	update, coverage bool
	minCoverage      float64
	junitFlag
}

func testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run scenario files, or folders of them, and compare with what they expect",
		Long: `Run scenario files, or folders of them, and compare with what they expect.
With no PATH, run those of the project that bough.yaml describes.`,
		Args: argCount(0, -1),
		RunE: f.test,
	}
	f.register(cmd)
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt)
	cmd.Flags().BoolVar(&f.update, "update", false, "write what happened into each scenario that fails or expects nothing")
	cmd.Flags().BoolVar(&f.coverage, "coverage", false, "list the nodes that never ran, succeeded, failed or were halted")
	cmd.Flags().Float64Var(&f.minCoverage, "min-coverage", 0, "fail unless the scenarios run this `PERCENT` of the nodes")
	f.registerJUnit(cmd)
	return cmd
}

func (f *testFlags) test(cmd *cobra.Command, args []string) error {
	if !(0 <= f.minCoverage && f.minCoverage <= 100) {
		return errors.New("--min-coverage takes a percentage from 0 to 100")
	}
	if err := f.checkJUnit(); err != nil {
		return err
	}
	files, project, err := findScenarios(cmd, args)
	if err != nil {
		return f.abort("bough", err)
	}
	if project != nil && !cmd.Flags().Changed("min-coverage") {
		f.minCoverage = project.Coverage
	}
	var coverage bttest.Coverage
	real := bttest.Real[any]{}.Cached()
	if f.coverage || f.minCoverage > 0 {
		real.Options = []bough.Option{coverage.Option()}
	}
	var cases []junit.Case
	for _, file := range files {
		began := time.Now()
		updated, err := f.testFile(cmd, real, file)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		cases = append(cases, reportTest(cmd, junit.Case{File: file, Time: time.Since(began)}, updated, err))
	}
	if f.coverage {
		if err := coverage.Write(cmd.OutOrStdout()); err != nil {
			return err
		}
	}
	if f.minCoverage > 0 {
		cases = append(cases, f.judgeCoverage(cmd, &coverage, project))
	}
	if err := f.writeJUnit("bough", cases); err != nil {
		return err
	}
	return summarizeTests(cmd, cases)
}

func (f *testFlags) testFile(cmd *cobra.Command, real bttest.Real[any], file string) (updated bool, err error) {
	if kind := strings.ToLower(filepath.Ext(file)); kind == ".xml" || kind == ".btproj" {
		return false, &bough.Error{Pos: bough.Pos{File: file}, Err: errors.New(`this is a tree: bough test takes scenarios, which name theirs with "tree:"`)}
	}
	s, err := bttest.ReadFile(file)
	if err != nil {
		return false, err
	}
	root, err := real.Load(s, f.options()...)
	if err != nil {
		return false, err
	}
	ctx := cmd.Context()
	warn(cmd, load.Doubts(root))
	err = real.Check(ctx, root, s)
	_, failed := errors.AsType[*bttest.Failure](err)
	outdated := failed || s.Expect.IsZero()
	if !f.update || !outdated {
		return false, err
	}
	if err = real.Update(ctx, root, s); err != nil {
		return false, err
	}
	if s, err = bttest.ReadFile(file); err != nil {
		return false, err
	}
	if root, err = real.Load(s, f.options()...); err != nil {
		return false, err
	}
	return true, real.Check(ctx, root, s)
}

func reportTest(cmd *cobra.Command, c junit.Case, updated bool, err error) junit.Case {
	out, name := cmd.OutOrStdout(), plain.Text(c.File)
	failure, failed := errors.AsType[*bttest.Failure](err)
	switch {
	case failed:
		c.Failure = failure
		fmt.Fprintf(out, "FAIL     %s\n%s\n\n", name, failure)
	case err != nil:
		c.Error = err
		fmt.Fprintf(out, "ERROR    %s\n", name)
		printError(cmd.ErrOrStderr(), err)
	case updated:
		fmt.Fprintf(out, "updated  %s\n", name)
	default:
		fmt.Fprintf(out, "ok       %s\n", name)
	}
	return c
}

func summarizeTests(cmd *cobra.Command, cases []junit.Case) error {
	var failed, broken int
	for _, c := range cases {
		if c.Failure != nil {
			failed++
		} else if c.Error != nil {
			broken++
		}
	}
	summary := fmt.Sprintf("%d passed, %d failed", len(cases)-failed-broken, failed)
	if broken > 0 {
		summary += fmt.Sprintf(", %d with errors", broken)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), summary)
	switch {
	case broken > 0:
		return exitWrong
	case failed > 0:
		return exitFinding
	}
	return err
}
