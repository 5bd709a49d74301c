package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/internal/explore/changes"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/tracetext"
	"github.com/spf13/cobra"
)

func diffCommand() *cobra.Command {
	var f searchFlags
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Prove that two trees behave alike, whatever their leaves return",
		Long: `Prove that two trees behave alike, whatever their leaves return, or show a shortest run in which they differ.

They are alike if on every tick they return the same status, and start, resume and halt
the same actions in the same order. Which conditions they ask does not matter.

It also lists what was edited, and says whether the order of actions differs apart from
names, ports, and actions that were added or removed.`,
		Example: `  bough diff before.xml after.xml --counterexample difference.yaml
  bough diff trees.xml trees.xml --main Old --main New`,
		Args: argCount(2, 2),
		RunE: f.diff,
	}
	f.register(cmd)
	return cmd
}

func (f *searchFlags) diff(cmd *cobra.Command, paths []string) error {
	var edit changes.Edit
	var rest remainder
	result, err := f.search(cmd, paths, func(roots []*bough.Node, options btverify.Options) (*btverify.Result, error) {
		result, err := btverify.Diff(cmd.Context(), roots[0], roots[1], options)
		if err != nil {
			return nil, err
		}
		edit = changes.Between(roots[0], roots[1])
		if result.Verdict == btverify.Refuted {
			rest = remainderOf(cmd.Context(), edit, options)
		}
		return result, cmd.Context().Err()
	})
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	fmt.Fprintln(out, result.Summary())
	printChanges(out, edit.List())
	if err := f.printRun(cmd, rest.print(out, result), paths); err != nil {
		return err
	}
	return f.conclude(cmd, result, paths)
}

func printChanges(w io.Writer, list []changes.Change) {
	if len(list) > 0 {
		fmt.Fprintln(w)
		defer fmt.Fprintln(w)
	}
	for _, change := range list {
		fmt.Fprintf(w, "%-9s%s (%s)\n", change.Verb, plain.Text(change.Text), plain.Text(change.Pos.String()))
	}
}

// remainder is the diff of two trees once their edits are levelled out. It is zero if none had to be.
type remainder struct {
	*btverify.Result
	err error
}

func remainderOf(ctx context.Context, edit changes.Edit, options btverify.Options) (rest remainder) {
	a, b, levelled := edit.Levelled(func(n *bough.Node) bool {
		return n.Kind == bough.KindCondition || slices.Contains(options.Conditions, n.ID) || slices.Contains(options.Conditions, n.Label())
	}, options.Nodes)
	if levelled {
		rest.Result, rest.err = btverify.Diff(ctx, a, b, onlyAbout(options, a, b))
	}
	return rest
}

// onlyAbout drops the options that are about leaves and entries which levelling has removed.
func onlyAbout(options btverify.Options, roots ...*bough.Node) btverify.Options {
	named := load.NamesIn(roots)
	isGone := func(name string) bool { return !named[strings.TrimPrefix(name, "@")] }
	options.Conditions = slices.DeleteFunc(slices.Clone(options.Conditions), isGone)
	options.Results, options.Nodes = without(options.Results, isGone), without(options.Nodes, isGone)
	options.Domains, options.Blackboard = without(options.Domains, isGone), without(options.Blackboard, isGone)
	return options
}

func without[V any](byName map[string]V, isGone func(string) bool) map[string]V {
	kept := maps.Clone(byName)
	maps.DeleteFunc(kept, func(name string, _ V) bool { return isGone(name) })
	return kept
}

// print gives the remainder's verdict, and returns the run that is worth showing, if any.
func (r remainder) print(w io.Writer, whole *btverify.Result) *btverify.Counterexample {
	const apart = "apart from names, the leaves' ports, and added or removed actions, "
	switch {
	case r.err != nil:
		fmt.Fprintf(w, "%sthe trees cannot be compared: %v\n", apart, r.err)
	case r.Result == nil && whole.Verdict == btverify.Refuted:
		fmt.Fprintln(w, "no name, leaf's port, or added or removed action explains the difference")
	case r.Result == nil:
	case r.Verdict == btverify.Proved:
		fmt.Fprintf(w, "%sthe order of actions is the same\n", apart)
		return nil
	case r.Verdict == btverify.Refuted:
		fmt.Fprintf(w, "%sthe order of actions is %s\n", apart, r.Summary())
		return r.Counterexample
	default:
		fmt.Fprintf(w, "%sthere is no verdict: %s\n", apart, r.Summary())
	}
	return whole.Counterexample
}

func (f *searchFlags) printRun(cmd *cobra.Command, run *btverify.Counterexample, paths []string) error {
	if run == nil {
		return nil
	}
	out := cmd.OutOrStdout()
	var panes [2]*tracetext.Pane
	for i, path := range paths {
		if len(f.mains) > 1 {
			path += " (" + f.mains[i] + ")"
		}
		panes[i] = tracetext.NewPane(path, tableStyle(out))
		if err := run.Replay(cmd.Context(), i, panes[i].Add); err != nil {
			return err
		}
	}
	printSetting(out, run)
	fmt.Fprintln(out)
	return tracetext.SideBySide(out, panes[0], panes[1])
}
