package main

import (
	"cmp"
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

// printRuns ends as "bough run" would have after the last tick.
func (f *replayFlags) printRuns(cmd *cobra.Command, runs []btcpp.Run) error {
	printRun := f.printText
	if f.format == "jsonl" {
		printRun = printJSONLines
	}
	for i, run := range runs {
		heading := fmt.Sprintf("run %d: %s\n\n", run.Number, describeRun(run.Recording))
		switch {
		case f.format == "text" && i > 0:
			fmt.Fprint(cmd.OutOrStdout(), "\n", heading)
		case f.format == "text":
			fmt.Fprint(cmd.OutOrStdout(), heading)
		case len(runs) > 1:
			fmt.Fprint(cmd.ErrOrStderr(), heading)
		}
		if err := printRun(cmd, run.Recording); err != nil {
			return err
		}
	}
	return endOf(runs[len(runs)-1].Recording)
}

func printJSONLines(cmd *cobra.Command, r *btrecord.Recording) error {
	return printTrace(cmd, r, traceWriter(cmd.OutOrStdout(), "jsonl", 0))
}

func (f *replayFlags) printText(cmd *cobra.Command, r *btrecord.Recording) error {
	out := cmd.OutOrStdout()
	if !f.summary {
		if err := printTrace(cmd, r, traceWriter(out, "text", 0)); err != nil {
			return err
		}
		printLastHalts(out, r)
	}
	printActions(out, r.Totals(), !f.summary)
	return nil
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
