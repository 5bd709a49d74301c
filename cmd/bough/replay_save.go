package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/btcpp"
	"github.com/bough/bough/internal/btcpp/reenact"
	"github.com/bough/bough/internal/load/replace"
	"github.com/bough/bough/internal/plain"
	"github.com/spf13/cobra"
)

const savedHeading = `# Made by bough replay, which may replace the file while this comment stands.
# "expect" is what the robot did. Change it to what the robot should have done.
`

// saveScenario saves the last of the runs that has ticks.
func (f *replayFlags) saveScenario(cmd *cobra.Command, runs []btcpp.Run, foreign bool) error {
	isSaved := func(text []byte) bool { return bytes.HasPrefix(text, []byte(savedHeading)) }
	if err := spare("save-scenario", f.scenario, "a scenario as replay writes one", isSaved); err != nil {
		return err
	}
	run := runs[0]
	for _, later := range runs {
		if later.Recording.Range().To > 0 {
			run = later
		}
	}
	options := reenact.Options{Tick: f.tick, Foreign: foreign}
	if f.tree != "" {
		file, err := f.load(cmd, f.tree, nil)
		if err != nil {
			return err
		}
		options.Tree, options.Settings = file.Root, file.Settings
	}
	result, err := reenact.Of(cmd.Context(), run.Recording, options)
	if errors.Is(err, reenact.ErrTooLong) && f.tick == 0 {
		return fmt.Errorf("%w; choose a part with --tick", err)
	}
	if err != nil {
		return err
	}
	if err := f.writeScenario(result.Scenario); err != nil {
		return err
	}
	if len(runs) > 1 {
		fmt.Fprintf(cmd.ErrOrStderr(), "of %d runs, this is run %d; choose another with --run\n", len(runs), run.Number)
	}
	f.noteScenario(cmd.ErrOrStderr(), result)
	return f.reportScenario(cmd.OutOrStdout(), result)
}

func (f *replayFlags) writeScenario(s *bttest.Scenario) error {
	if f.tree != "" {
		s.Tree, s.Main, s.Nav2 = seenFrom(f.scenario, f.tree), f.main, cmp.Or(f.nav2.Release, s.Nav2)
	}
	for _, lib := range f.libs {
		s.Lib = append(s.Lib, seenFrom(f.scenario, lib))
	}
	text := bytes.NewBufferString(savedHeading)
	if err := s.Write(text); err != nil {
		return err
	}
	return replace.File(f.scenario, text.Bytes(), 0o666)
}

func (f *replayFlags) noteScenario(w io.Writer, result *reenact.Result) {
	if result.Joined {
		fmt.Fprintf(w, "the tree was running before tick %d: the scenario's first tick is made up, to take it there\n", result.First)
	}
	if len(result.Guessed) > 0 {
		fmt.Fprintf(w, "the log does not hold these entries, so their values are made up to fit it: %s\n", someOf(result.Guessed))
	}
	if len(result.Scripted) > 0 {
		fmt.Fprintf(w, "these nodes use entries that the log does not explain, so they have scripts too: %s\n", someOf(result.Scripted))
	}
	if result.Difference != nil && (result.First > 1 || result.Joined) {
		fmt.Fprintf(w, "the scenario starts afresh, where the robot's nodes may have remembered what came before tick %d\n", result.First)
	}
	if f.tree == "" {
		fmt.Fprintln(w, `it was tried in the log's own tree; for "bough test", name your tree's file with --tree`)
	}
}

func (f *replayFlags) reportScenario(w io.Writer, result *reenact.Result) error {
	fmt.Fprintf(w, "Saved ticks %d to %d of the log as %s", result.First, result.Last, plain.Text(f.scenario))
	if int64(result.Played) <= result.Last-result.First {
		fmt.Fprintf(w, ", which plays %d: the others only repeat the tick before", result.Played)
	}
	fmt.Fprintln(w, ".")
	d := result.Difference
	if d == nil {
		fmt.Fprintln(w, "The tree does what the robot did.")
		return nil
	}
	place := fmt.Sprintf("tick %d of the log, tick %d of the scenario", d.Tick, d.Played)
	if d.Err != nil {
		fmt.Fprintf(w, "The tree meets an error in %s:\n  %s\n", place, plain.Text(d.Err.Error()))
	} else {
		fmt.Fprintf(w, "The robot did what the tree does not allow in %s:\n", place)
		fmt.Fprintf(w, "  on the robot: %s\n  in the tree:  %s\n", plain.Text(d.Recorded), plain.Text(d.Instead))
	}
	return exitFinding
}
