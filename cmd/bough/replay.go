package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/btcpp"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/tracetext"
	"github.com/spf13/cobra"
)

type replayFlags struct {
	treeFlags
	format, scenario, tree string
	run, tick              int64
	summary                bool
}

func replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay LOG",
		Short: "Print a recording or a BehaviorTree.CPP log as a trace, or make a scenario of it",
		Example: `  bough replay robot.btlog                  every tick, the reasons, and a table of the actions
  bough replay robot.db3 --summary          that table alone, for each run
  bough replay robot.btlog --save-scenario stuck.yaml --tree patrol.xml`,
		Args: argCount(1, 1),
		RunE: f.replay,
	}
	f.register(cmd)
	cmd.ValidArgsFunction = nil // a log may have any extension
	formatFlag(cmd, &f.format, "text", "jsonl")
	cmd.Flags().BoolVar(&f.summary, "summary", false, "print only the table of the actions")
	cmd.Flags().Int64Var(&f.run, "run", 0, "take only run `N` of a database")
	cmd.Flags().StringVar(&f.scenario, "save-scenario", "", "write the scenario that plays the log again to `FILE`, and print no trace")
	cmd.Flags().StringVar(&f.tree, "tree", "", "the tree's `FILE`, which that scenario names and is tried in")
	cmd.Flags().Int64Var(&f.tick, "tick", 0, "save only from the tree's start to its result around tick `N`")
	return cmd
}

func (f *replayFlags) replay(cmd *cobra.Command, args []string) error {
	if err := f.checkFlags(cmd); err != nil {
		return err
	}
	log, err := openLog(cmd.Context(), args[0])
	if err != nil {
		return err
	}
	if log.Warning != "" {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: warning: %s\n", plain.Text(args[0]), log.Warning)
	}
	runs := log.Runs
	if cmd.Flags().Changed("run") {
		at := slices.IndexFunc(runs, func(run btcpp.Run) bool { return run.Number == f.run })
		if at < 0 {
			return fmt.Errorf("%s has no run %d: its first is %d and its last %d", args[0], f.run, runs[0].Number, runs[len(runs)-1].Number)
		}
		runs = runs[at : at+1]
	}
	if f.scenario != "" {
		return f.saveScenario(cmd, runs, log.Foreign)
	}
	return f.printRuns(cmd, runs)
}

func (f *replayFlags) checkFlags(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	for _, pair := range [][2]string{{"tree", "save-scenario"}, {"tick", "save-scenario"}, {"main", "tree"}, {"lib", "tree"}, {"nav2", "tree"}} {
		if given(pair[0]) && !given(pair[1]) {
			return fmt.Errorf("--%s goes with --%s", pair[0], pair[1])
		}
	}
	switch {
	case given("save-scenario") && f.scenario == "", given("tree") && f.tree == "":
		return errors.New("--save-scenario and --tree need the name of a file")
	case given("tick") && f.tick < 1:
		return fmt.Errorf("--tick must be at least 1, not %d", f.tick)
	case f.summary && f.format == "jsonl":
		return errors.New("--summary is a table for people, and has no --format jsonl")
	}
	return nil
}

// printRuns ends as "bough run" would have after the last tick.
func (f *replayFlags) printRuns(cmd *cobra.Command, runs []btcpp.Run) error {
	var end error
	for i, run := range runs {
		heading := cmd.OutOrStdout()
		if f.format == "jsonl" {
			heading = cmd.ErrOrStderr()
		}
		if i > 0 && f.format == "text" {
			fmt.Fprintln(heading)
		}
		if len(runs) > 1 || f.format == "text" {
			fmt.Fprintf(heading, "run %d: %s\n\n", run.Number, describeRun(run.Recording))
		}
		if !f.summary {
			if err := printTrace(cmd, run.Recording, traceWriter(cmd.OutOrStdout(), f.format, 0)); err != nil {
				return err
			}
		}
		if f.format == "text" && !f.summary {
			printLastHalts(cmd.OutOrStdout(), run.Recording)
		}
		if f.format == "text" {
			printActions(cmd.OutOrStdout(), run.Recording.Totals(), !f.summary)
		}
		end = endOf(run.Recording)
	}
	return end
}

func endOf(r *btrecord.Recording) error {
	last := r.Frame(r.Range().To)
	if last == nil {
		return nil
	}
	trace := r.Frame(r.IndexOfTick(last.Trace.Tick)).Trace
	return cmp.Or(trace.Err, verdict(trace.Status))
}

func printTrace(cmd *cobra.Command, r *btrecord.Recording, out tracetext.Writer) error {
	var halted *bough.Program // a tree that was halted since the last tick
	var halts []bough.Event
	next := r.Range().From
	for frame := range r.Frames(r.Range()) {
		trace := frame.Trace
		if frame.Index != next {
			fmt.Fprintf(cmd.ErrOrStderr(), "warning: ticks are missing before tick %d\n", trace.Tick)
			halts = nil
		}
		next = frame.Index + 1
		if trace.Between {
			if slices.Contains(trace.Events, bough.Event{Kind: bough.Halt}) {
				halts, halted = slices.Clone(trace.Events), trace.Program
			}
			continue
		}
		if halts != nil && halted == trace.Program {
			prepend(trace, halts)
		}
		halts = nil
		out.SetEntries(entriesOf(frame))
		if err := cmp.Or(out.Add(trace), cmd.Context().Err()); err != nil {
			return err
		}
	}
	return out.Close()
}

// printLastHalts explains the halts of leaves after the last tick, which a trace has no place for.
func printLastHalts(w io.Writer, r *btrecord.Recording) {
	last := r.Frame(r.Range().To)
	if last == nil || !last.Trace.Between {
		return
	}
	for i, e := range last.Trace.Events {
		if e.Kind == bough.Halt && len(last.Trace.Node(e).Children) == 0 {
			fmt.Fprintf(w, "after tick %d: %s\n", last.Trace.Tick, plain.Text(last.Trace.Why(i).Text))
		}
	}
}

// prepend shows events that belong to no tick in the one that follows them.
func prepend(trace *bough.Trace, events []bough.Event) {
	trace.Events = append(events, trace.Events...)
	for i := range trace.Reasons {
		trace.Reasons[i].Event += len(events)
	}
}

func entriesOf(frame *btrecord.Frame) iter.Seq2[string, any] {
	entries := frame.Blackboard
	return func(yield func(string, any) bool) {
		for _, e := range entries {
			if e.Value != nil && !yield(e.Name, e.Value) {
				return
			}
		}
	}
}
