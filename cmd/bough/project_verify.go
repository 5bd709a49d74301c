package main

import (
	"cmp"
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
	r.given = slices.DeleteFunc(givenFlags(cmd), func(f load.Flag) bool { return f.Name == "junit" })
	proofs, err := r.plan(cmd, args)
	if err := cmp.Or(err, r.checkJUnit()); err != nil {
		return err
	}
	if len(args) == 1 && len(proofs) == 1 && r.junit == "" {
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

// plan lists the proofs to make, each of one main tree.
func (r *proofRunner) plan(cmd *cobra.Command, args []string) (proofs []load.Proof, err error) {
	hasProperty := slices.ContainsFunc(r.given, load.Flag.IsProperty)
	switch {
	case len(args) == 1:
		r.project, err = load.FindProject(filepath.Dir(args[0]))
	case hasProperty:
		err = fmt.Errorf("a property needs its tree; usage: %s", cmd.UseLine())
	default:
		if r.project, err = currentProject(cmd); err == nil {
			err = r.project.CheckWorld(treeSettings("", 0, r.given))
		}
	}
	if err != nil {
		return nil, err
	}
	if r.project != nil && !hasProperty {
		proofs = slices.DeleteFunc(slices.Clone(r.project.Proofs), func(p load.Proof) bool { return len(args) == 1 && !r.isFor(p, args[0]) })
	}
	if len(proofs) == 0 && len(args) == 1 {
		proofs = []load.Proof{{Tree: args[0]}}
	}
	if len(proofs) == 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s lists nothing under verify yet\n", plain.Text(r.project.File))
	}
	var each []load.Proof
	for _, proof := range proofs {
		each = append(each, r.byMainTree(proof)...)
	}
	return each, nil
}

// isFor reports whether a proof is about a file, and about the tree that --main names, if it does.
func (r *proofRunner) isFor(proof load.Proof, file string) bool {
	own, _ := os.Stat(proof.Tree)
	other, _ := os.Stat(file) // a file that is missing is the same as none
	ownMain, wanted := treeSettings("", 0, proof.Flags).Main, treeSettings("", 0, r.given).Main
	return os.SameFile(own, other) && (ownMain == "" || wanted == "" || ownMain == wanted)
}

// byMainTree splits the proof about a file in which several trees could be the main one.
func (r *proofRunner) byMainTree(proof load.Proof) (proofs []load.Proof) {
	info, err := os.Stat(proof.Tree)
	if err != nil || !info.Mode().IsRegular() || treeSettings("", 0, slices.Concat(r.given, proof.Flags)).Main != "" {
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
	world := worldOf(r.project, []load.Settings{treeSettings(proof.Tree, 0, flags)}, flags)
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
	if main := treeSettings("", 0, proof.Flags).Main; main != "" {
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
