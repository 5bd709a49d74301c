package main

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/bough/bough/cmd/bough/internal/junit"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/replace"
	"github.com/spf13/cobra"
)

// junitFlag is the flag of the commands that a CI job runs.
type junitFlag struct{ junit string }

func (f *junitFlag) registerJUnit(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.junit, "junit", "", "write the results to a `FILE` as JUnit XML")
}

func (f *junitFlag) checkJUnit() error {
	return spare("junit", f.junit, "a JUnit report", junit.IsReport)
}

// abort reports what kept a command from starting, so that no earlier run's report stays to say that all is well.
func (f *junitFlag) abort(suite string, err error) error {
	return errors.Join(err, f.writeJUnit(suite, errorCases(err)))
}

func errorCases(err error) (cases []junit.Case) {
	for _, e := range fault.List(err) {
		cases = append(cases, junit.Case{File: e.Pos.File, Name: cmp.Or(e.Pos.File, "bough"), Error: e})
	}
	return cases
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
