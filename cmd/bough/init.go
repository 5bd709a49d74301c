package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/replace"
	"github.com/bough/bough/internal/plain"
	"github.com/spf13/cobra"
)

//go:embed init.yaml.tmpl
var projectTemplate string

// trialTime is how long each tree is searched, to see whether the project can be asked to prove it.
const trialTime = "2s"

func initCommand() *cobra.Command {
	var f treeFlags
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a bough.yaml for a folder of trees",
		Long: `Write a bough.yaml for a folder of trees, so that bough check, bough test and bough verify need no arguments.
It finds the palettes and subtrees, and lists each main tree that verify can answer for as it is.`,
		Args: argCount(0, 1),
		RunE: f.writeProject,
	}
	f.registerLib(cmd)
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	return cmd
}

// draft is what the template is filled from.
type draft struct {
	*load.Survey
	Trials   []trial
	HasTests bool
}

// trial is a tree to prove, and why that is not yet possible, if it is not.
type trial struct{ Tree, Main, Obstacle string }

func (f *treeFlags) writeProject(cmd *cobra.Command, args []string) error {
	dir := filepath.Clean(append(args, ".")[0])
	file := filepath.Join(dir, load.ProjectFile)
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s is there already; remove it to start afresh", file)
	}
	cacheFiles(cmd)
	survey, err := load.SurveyFolder(dir, cached(cmd, f.settings("")))
	if err != nil {
		return err
	}
	scenarios, _ := bttest.Find(dir) // testing reports a folder that cannot be read
	scenarios = slices.DeleteFunc(scenarios, survey.Exclude.Cover)
	d, ready := draft{Survey: survey, HasTests: len(scenarios) > 0}, 0
	for _, proof := range survey.Proofs {
		t := try(cmd, survey, proof)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if t.Obstacle == "" {
			ready++
		}
		d.Trials = append(d.Trials, t)
	}
	text, err := d.text()
	if err != nil {
		return err
	}
	if err := replace.File(file, text, 0o666); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "wrote %s; tree files: %d, trees to prove: %d, left for you: %d\n", plain.Text(file), survey.Files, ready, len(d.Trials)-ready)
	if survey.InDoubt {
		fmt.Fprintln(cmd.ErrOrStderr(), `warning: what a RoundRobin does depends on Nav2's release: name yours under "nav2"`)
	}
	return nil
}

// try asks whether a tree can meet no error.
func try(cmd *cobra.Command, survey *load.Survey, proof load.Proof) trial {
	runner := proofRunner{given: []load.Flag{{Name: "always", Value: "true"}, {Name: "max-time", Value: trialTime}}}
	for _, lib := range survey.Lib {
		runner.given = append(runner.given, load.Flag{Name: "lib", Value: lib})
	}
	if survey.Nav2 != 0 {
		runner.given = append(runner.given, load.Flag{Name: "nav2", Value: survey.Nav2.String()})
	}
	t := trial{Tree: proof.Tree, Main: mainOf(proof.Flags)}
	switch err := runner.prove(cmd, proof, io.Discard, io.Discard); {
	case errors.Is(err, exitUndecided):
		t.Obstacle = "undecided after " + trialTime
	case err != nil:
		first, _, _ := strings.Cut(err.Error(), "\n")
		t.Obstacle = plain.Text(strings.ToValidUTF8(first, "?"))
	}
	return t
}

func (d draft) text() ([]byte, error) {
	home, err := filepath.Abs(d.Dir())
	if err != nil {
		return nil, err
	}
	path := func(name string) string {
		absolute, _ := filepath.Abs(name) // as above
		if way, err := filepath.Rel(home, absolute); err == nil && (filepath.IsLocal(way) || !filepath.IsAbs(name)) {
			name = way
		}
		return scalar(filepath.ToSlash(name))
	}
	var text bytes.Buffer
	form := template.Must(template.New("").Funcs(template.FuncMap{"path": path, "scalar": scalar}).Parse(projectTemplate))
	err = form.Execute(&text, d)
	return text.Bytes(), err
}

var plainScalar = regexp.MustCompile(`^[\w./][\w./+@-]*$`)

// scalar spells text for YAML, in quotes unless it is plainly safe without.
func scalar(text string) string {
	if plainScalar.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}
