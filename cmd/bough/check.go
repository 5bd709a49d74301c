package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/bough/bough/internal/check"
	"github.com/bough/bough/internal/load"
	"github.com/spf13/cobra"
)

type checkFlags struct {
	treeFlags
	format           string
	inputs           []string
	strict, portable bool
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Find the mistakes in tree files and folders",
		Long: `Find what keeps trees from loading, and the shapes that seldom do what was meant.

To silence a rule on a node, put nolint:RULE in its _description.`,
		Example: "  bough check trees/ --strict",
		Args:    argCount(1, -1),
		RunE:    f.run,
	}
	f.register(cmd)
	cmd.Flags().Lookup("main").Usage = "check only the tree with this `ID`, and those that it calls"
	formatFlag(cmd, &f.format, "text", "json")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "exit with 1 on warnings too")
	cmd.Flags().BoolVar(&f.portable, "portable", false, "also report what BehaviorTree.CPP would refuse to load")
	cmd.Flags().StringSliceVar(&f.inputs, "inputs", nil, "all the `KEYS` that your program sets; any other that a tree reads and never sets is reported")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, paths []string) error {
	config := check.Config{Registry: load.Registry(), Libs: f.libs, Main: f.main, Portable: f.portable}
	if cmd.Flags().Changed("inputs") {
		config.Inputs = append([]string{}, f.inputs...)
	}
	findings, files, refused := check.Paths(paths, config)
	write := writeFindings
	if f.format == "json" {
		write = writeFindingsJSON
	}
	if err := write(cmd.OutOrStdout(), findings); err != nil {
		return err
	}
	count := map[check.Severity]int{}
	for _, finding := range findings {
		count[finding.Severity]++
	}
	if files > 0 && f.format == "text" {
		fmt.Fprintf(cmd.ErrOrStderr(), "files: %d, errors: %d, warnings: %d\n", files, count[check.Error], count[check.Warning])
	}
	if refused == nil && (count[check.Error] > 0 || f.strict && len(findings) > 0) {
		return exitFinding
	}
	return refused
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
