package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/cmd/bough/internal/junit"
	"github.com/bough/bough/internal/load/replace"
	"github.com/bough/bough/internal/plain"
	"github.com/spf13/cobra"
)

type testFlags struct {
	treeFlags
	update, coverage bool
	junit            string
}

func testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test PATH...",
		Short: "Run scenario files, or folders of them, and compare with what they expect",
		Args:  argCount(1, -1),
		RunE:  f.test,
	}
	f.register(cmd)
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt)
	cmd.Flags().BoolVar(&f.update, "update", false, "write what happened into each scenario that fails or expects nothing")
	cmd.Flags().BoolVar(&f.coverage, "coverage", false, "list the nodes that never ran, succeeded, failed or were halted")
	cmd.Flags().StringVar(&f.junit, "junit", "", "write the results to a `FILE` as JUnit XML")
	return cmd
}

func (f *testFlags) test(cmd *cobra.Command, args []string) error {
	files, err := bttest.Find(args...)
	if err := cmp.Or(err, spare("junit", f.junit, "a JUnit report", junit.IsReport)); err != nil {
		return err
	}
	var coverage bttest.Coverage
	var real bttest.Real[any]
	if f.coverage {
		real.Options = []bough.Option{coverage.Option()}
	}
	var cases []junit.Case
	for _, file := range files {
		began := time.Now()
		updated, err := f.testFile(cmd.Context(), real, file)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		cases = append(cases, reportTest(cmd, junit.Case{File: file, Time: time.Since(began)}, updated, err))
	}
	if err := cmp.Or(coverage.Write(cmd.OutOrStdout()), f.writeJUnit(cases)); err != nil {
		return err
	}
	return summarizeTests(cmd, cases)
}

func (f *testFlags) testFile(ctx context.Context, real bttest.Real[any], file string) (updated bool, err error) {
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

func (f *testFlags) writeJUnit(cases []junit.Case) error {
	if f.junit == "" {
		return nil
	}
	var report bytes.Buffer
	if err := cmp.Or(junit.Write(&report, "bough", cases), os.MkdirAll(filepath.Dir(f.junit), 0o777)); err != nil {
		return err
	}
	return replace.File(f.junit, report.Bytes(), 0o666)
}
