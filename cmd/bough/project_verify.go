package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bough/bough/btxml"
	"github.com/bough/bough/cmd/bough/internal/junit"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/yamldoc"
	"github.com/bough/bough/internal/plain"
	"github.com/spf13/cobra"
)

// proofRunner runs the verify command once for each proof that a project or a file of many trees calls for.
type proofRunner struct {
	junitFlag
	project *load.Project // nil outside one
	given   []load.Flag   // on the command line
}

func verifyInProject() *cobra.Command {
	var r proofRunner
	cmd := verifyCommand()
	cmd.Use = "verify [TREE] [--always EXPR | --never EXPR]..."
	cmd.Long += "\n\nWith no property, prove those that bough.yaml lists for TREE or, with no TREE, for the whole project."
	cmd.Args, cmd.RunE = argCount(0, 1), r.run
	r.registerJUnit(cmd)
	return cmd
}

func (r *proofRunner) run(cmd *cobra.Command, args []string) error {
	cacheFiles(cmd)
	r.given = slices.DeleteFunc(givenFlags(cmd), func(f load.Flag) bool { return f.Name == "junit" })
	if err := r.checkJUnit(); err != nil {
		return err
	}
	proofs, isWhole, err := r.plan(cmd, args)
	if err != nil {
		return r.abort("bough verify", err)
	}
	if !isWhole && len(proofs) == 1 && r.junit == "" {
		return r.prove(cmd, proofs[0], cmd.OutOrStdout(), cmd.ErrOrStderr())
	}
	var cases []junit.Case
	count := map[exitCode]int{}
	for _, proof := range proofs {
		c, code := r.report(cmd, proof)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		cases = append(cases, c)
		count[code]++
		if code == exitFinding { // the file keeps the first
			r.given = slices.DeleteFunc(r.given, func(f load.Flag) bool { return f.Name == "counterexample" })
		}
	}
	if err := r.writeJUnit("bough verify", cases); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "proofs: %d, hold: %d, violated: %d, undecided: %d, errors: %d\n",
		len(proofs), count[0], count[exitFinding], count[exitUndecided], count[exitWrong])
	for _, code := range []exitCode{exitWrong, exitFinding, exitUndecided} {
		if count[code] > 0 {
			return code
		}
	}
	return nil
}

// plan lists the proofs to make, each of one main tree, and says whether they are a whole project's.
func (r *proofRunner) plan(cmd *cobra.Command, args []string) (each []load.Proof, isWhole bool, err error) {
	if r.project, err = wholeProject(cmd, args); err != nil {
		return nil, false, err
	}
	var proofs []load.Proof
	isWhole = r.project != nil
	if isWhole {
		proofs, err = r.projectProofs(cmd)
	} else {
		proofs, err = r.fileProofs(args[0])
	}
	for _, proof := range proofs {
		each = append(each, r.byMainTree(proof)...)
	}
	return each, isWhole, err
}

func (r *proofRunner) projectProofs(cmd *cobra.Command) ([]load.Proof, error) {
	if slices.ContainsFunc(r.given, load.Flag.IsProperty) {
		return nil, fmt.Errorf("a property needs its tree; usage: %s", cmd.UseLine())
	}
	if err := r.project.CheckWorld(cached(cmd, treeSettings("", 0, r.given))); err != nil {
		return nil, err
	}
	proofs := r.listed()
	if len(proofs) == 0 {
		return nil, yamldoc.ErrorIn(r.project.File, 0, `there is nothing to prove: list a tree and its properties under "verify"`)
	}
	return proofs, nil
}

// fileProofs returns those that a file's project lists for it, unless the command line has a property.
func (r *proofRunner) fileProofs(file string) (proofs []load.Proof, err error) {
	if r.project, err = load.FindProject(filepath.Dir(file)); err != nil {
		return nil, err
	}
	if r.project != nil && !slices.ContainsFunc(r.given, load.Flag.IsProperty) {
		wanted, _ := os.Stat(file) // a file that is missing is the same as none
		proofs = slices.DeleteFunc(r.listed(), func(p load.Proof) bool {
			own, _ := os.Stat(p.Tree)
			return !os.SameFile(own, wanted)
		})
	}
	if len(proofs) == 0 {
		return []load.Proof{{Tree: file}}, nil
	}
	return proofs, nil
}

// listed returns the project's proofs, less those about another tree than --main names.
func (r *proofRunner) listed() []load.Proof {
	wanted := mainOf(r.given)
	return slices.DeleteFunc(slices.Clone(r.project.Proofs), func(p load.Proof) bool {
		own := mainOf(p.Flags)
		return own != "" && wanted != "" && own != wanted
	})
}

// mainOf returns the tree that the flags name, or "".
func mainOf(flags []load.Flag) string { return treeSettings("", 0, flags).Main }

// byMainTree splits the proof about a file in which several trees could be the main one.
func (r *proofRunner) byMainTree(proof load.Proof) (proofs []load.Proof) {
	info, err := os.Stat(proof.Tree)
	if err != nil || !info.Mode().IsRegular() || mainOf(slices.Concat(r.given, proof.Flags)) != "" {
		return []load.Proof{proof}
	}
	var mains []*btxml.Tree
	if doc, err := btxml.ReadFile(proof.Tree); err == nil { // the search reports any error
		mains, _ = doc.Mains()
	}
	if len(mains) < 2 {
		return []load.Proof{proof}
	}
	for _, main := range mains {
		flags := append(slices.Clip(proof.Flags), load.Flag{Pos: proof.Pos, Name: "main", Value: main.ID})
		proofs = append(proofs, load.Proof{Pos: proof.Pos, Tree: proof.Tree, Flags: flags})
	}
	return proofs
}

// prove runs the verify command with the command line's flags, over the proof's, over the project's.
func (r *proofRunner) prove(outer *cobra.Command, proof load.Proof, stdout, stderr io.Writer) error {
	flags := slices.Concat(r.given, load.Unless(proof.Flags, r.given))
	world := worldOf(outer, r.project, []load.Settings{treeSettings(proof.Tree, 0, flags)}, flags)
	flags = append(flags, load.Unless(world, flags)...)
	cmd := verifyCommand()
	cmd.SetContext(outer.Context())
	cmd.SetOut(stdout)
	cmd.SetErr(stderr)
	if err := setFlags(cmd, flags); err != nil {
		return err
	}
	return placed(cmd.RunE(cmd, []string{proof.Tree}), flags, proof.Pos)
}

// report makes one of several proofs, under a heading.
func (r *proofRunner) report(cmd *cobra.Command, proof load.Proof) (c junit.Case, code exitCode) {
	c.File, c.Name = proof.Tree, proof.Tree
	if main := mainOf(proof.Flags); main != "" {
		c.Name += " (" + main + ")"
	}
	if proof.Pos.Line > 0 {
		c.Name += ", from " + proof.Pos.String()
	}
	out, began := cmd.OutOrStdout(), time.Now()
	fmt.Fprintf(out, "== %s\n", plain.Text(c.Name))
	var text strings.Builder
	err := r.prove(cmd, proof, io.MultiWriter(out, &text), cmd.ErrOrStderr())
	c.Time = time.Since(began)
	code, isVerdict := errors.AsType[exitCode](err)
	switch {
	case isVerdict:
		c.Failure = errors.New(text.String())
	case err != nil:
		c.Error, code = err, exitWrong
		printError(cmd.ErrOrStderr(), err)
	}
	fmt.Fprintln(out)
	return c, code
}
