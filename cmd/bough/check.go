package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/bough/bough/cmd/bough/internal/junit"
	"github.com/bough/bough/internal/check"
	"github.com/bough/bough/internal/load"
	"github.com/spf13/cobra"
)

type checkFlags struct {
	treeFlags
	junitFlag
	format                     string
	inputs                     []string
	strict, portable, complete bool
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find the mistakes in tree files and folders",
		Long: `Find what keeps trees from loading, and the shapes that seldom do what was meant.
With no PATH, check the project that bough.yaml describes.

To silence a rule on a node, put nolint:RULE in its _description.`,
		Example: "  bough check trees/ --strict",
		Args:    argCount(0, -1),
		RunE:    f.run,
	}
	f.register(cmd)
	cmd.Flags().Lookup("main").Usage = "check only the tree with this `ID`, and those that it calls"
	formatFlag(cmd, &f.format, "text", "json")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "exit with 1 on warnings too")
	cmd.Flags().BoolVar(&f.portable, "portable", false, "also report what BehaviorTree.CPP would refuse to load")
	cmd.Flags().BoolVar(&f.complete, "complete", false, "the models declare every node and are right, so what goes against them is an error")
	f.registerJUnit(cmd)
	cmd.Flags().StringSliceVar(&f.inputs, "inputs", nil, "all the `KEYS` that your program sets; any other that a tree reads and never sets is reported")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.checkJUnit(); err != nil {
		return err
	}
	project, err := wholeProject(cmd, paths)
	if err != nil {
		return f.abort("bough check", err)
	}
	if project != nil {
		paths = project.TreePaths()
	}
	findings, files, refused := check.Paths(paths, func(project *load.Project) check.Config { return f.config(cmd, project) })
	write := writeFindings
	if f.format == "json" {
		write = writeFindingsJSON
	}
	if err := cmp.Or(write(cmd.OutOrStdout(), findings), f.writeJUnit("bough check", checkCases(files, findings, refused))); err != nil {
		return err
	}
	count := map[check.Severity]int{}
	for _, finding := range findings {
		count[finding.Severity]++
	}
	if len(files) > 0 && f.format == "text" {
		fmt.Fprintf(cmd.ErrOrStderr(), "files: %d, errors: %d, warnings: %d\n", len(files), count[check.Error], count[check.Warning])
	}
	if refused == nil && slices.ContainsFunc(findings, check.Finding.Fails) {
		return exitFinding
	}
	return refused
}

// config takes from the project, if there is one, what no flag says.
func (f *checkFlags) config(cmd *cobra.Command, project *load.Project) check.Config {
	project = cmp.Or(project, new(load.Project))
	given := cmd.Flags().Changed
	either := func(name string, flag, key bool) bool { return flag || key && !given(name) }
	config := check.Config{
		Registry: load.Registry(), Settings: f.settings(""), Inputs: project.Inputs,
		Complete: either("complete", f.complete, project.Complete),
		Portable: either("portable", f.portable, project.Portable),
		Strict:   either("strict", f.strict, project.Strict),
	}
	if given("inputs") {
		config.Inputs = append([]string{}, f.inputs...)
	}
	return config
}

// checkCases has a case for each file that was checked or that a finding fails, and one for each path that was refused.
func checkCases(files []string, findings []check.Finding, refused error) (cases []junit.Case) {
	failures := map[string][]error{}
	for _, file := range files {
		failures[file] = nil
	}
	for _, finding := range findings {
		if finding.Fails() {
			failures[finding.Pos.File] = append(failures[finding.Pos.File], errors.New(finding.String()))
		}
	}
	for _, file := range slices.Sorted(maps.Keys(failures)) {
		cases = append(cases, junit.Case{File: file, Failure: errors.Join(failures[file]...)})
	}
	return append(cases, errorCases(refused)...)
}

func writeFindings(w io.Writer, findings []check.Finding) error {
	out := bufio.NewWriter(w)
	for _, finding := range findings {
		fmt.Fprintln(out, finding)
	}
	return out.Flush()
}

func writeFindingsJSON(w io.Writer, findings []check.Finding) error {
	type record struct {
		File     string         `json:"file"`
		Line     int            `json:"line"`
		Severity check.Severity `json:"severity"`
		Rule     string         `json:"rule"`
		Message  string         `json:"message"`
	}
	records := make([]record, len(findings))
	for i, f := range findings {
		records[i] = record{f.Pos.File, f.Pos.Line, f.Severity, f.Rule, f.Message}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(records)
}
