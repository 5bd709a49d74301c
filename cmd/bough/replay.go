package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bough/bough/internal/btcpp"
	"github.com/bough/bough/internal/plain"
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
