package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/tracetext"
	"github.com/spf13/cobra"
)

type runFlags struct {
	treeFlags
	leaves leavesFlags
	recordFlag
	scenario, format string
	ticks            int
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run TREE",
		Short: "Tick a tree with scripted leaves on a virtual clock, or with a program's in real time",
		Example: `  bough run patrol.xml                          every leaf succeeds
  bough run patrol.xml --scenario alarm.yaml    the leaves return what the scenario says
  bough run --scenario alarm.yaml               the scenario names its tree
  bough run patrol.xml --leaves 'python3 robot.py'`,
		Args: argCount(0, 1),
		RunE: f.run,
	}
	f.register(cmd)
	f.leaves.register(cmd)
	cmd.Flags().StringVar(&f.scenario, "scenario", "", "a YAML `FILE` that says what the leaves return")
	cmd.Flags().IntVar(&f.ticks, "ticks", 0, "play exactly `N` ticks, starting the tree again when it finishes")
	f.registerRecord(cmd)
	formatFlag(cmd, &f.format, "text", "jsonl")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	if live, err := f.leaves.chosen(cmd); err != nil {
		return err
	} else if live {
		return f.leaves.run(cmd, &f.treeFlags, args)
	}
	if cmd.Flags().Changed("ticks") && f.ticks < 1 {
		return fmt.Errorf("--ticks must be at least 1, not %d", f.ticks)
	}
	root, scenario, err := f.loadScenario(cmd, args, f.scenario)
	if err != nil {
		return err
	}
	scenario.Ticks = cmp.Or(f.ticks, scenario.Ticks)
	player, err := bttest.NewPlayer(root, scenario)
	if err != nil {
		return err
	}
	noteUnlisted(cmd.ErrOrStderr(), player.Unlisted(), cmp.Or(scenario.Default, bough.Success))
	notePassing(cmd.ErrOrStderr(), player.Passing())
	record, stopRecording, err := f.startRecording(cmd, btrecord.Lossless())
	if err != nil {
		return err
	}
	player.Instance().Listen(record)
	out := traceWriter(cmd.OutOrStdout(), f.format, scenario.Loop)
	status, err := player.Play(cmd.Context(), out.Add)
	if err := errors.Join(cmp.Or(err, out.Close()), stopRecording()); err != nil {
		return err
	}
	return verdict(status)
}

func traceWriter(w io.Writer, format string, loop int) tracetext.Writer {
	if format == "jsonl" {
		return tracetext.NewJSONL(w)
	}
	style := tableStyle(w)
	style.Loop = int64(loop)
	return tracetext.NewTable(w, style)
}

func tableStyle(w io.Writer) tracetext.Style {
	return tracetext.Style{Color: useColor(w), Width: terminalWidth(w)}
}

func noteUnlisted(w io.Writer, labels []string, result bough.Status) {
	if len(labels) > 0 {
		fmt.Fprintf(w, "leaves with no script return %s: %s\n", result, someOf(labels))
	}
}

func notePassing(w io.Writer, ids []string) {
	for i, id := range ids[:min(len(ids), mostNamed)] {
		if hint := load.ControlHint(id); hint != "" {
			ids[i] += " (" + strings.TrimPrefix(hint, "; ") + ")"
		}
	}
	if len(ids) > 0 {
		fmt.Fprintf(w, "unknown nodes with no script pass through, as a Sequence does: %s\n", someOf(ids))
	}
}

const mostNamed = 50

func someOf(names []string) string {
	if len(names) > mostNamed {
		names = append(names[:mostNamed:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
	}
	return plain.Text(strings.Join(names, ", "))
}
