package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/internal/explore"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/replace"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/nav2"
	"github.com/spf13/cobra"
)

// search loads the trees and runs a search over them, with its progress on a terminal.
func (f *searchFlags) search(cmd *cobra.Command, paths []string, run func([]*bough.Node, btverify.Options) (*btverify.Result, error)) (*btverify.Result, error) {
	options, err := f.searchOptions(cmd)
	if len(f.mains) > len(paths) {
		err = errors.Join(err, errors.New("--main is given more often than there are trees"))
	}
	err = errors.Join(err, spare("counterexample", f.counterexample, "a scenario that expects nothing", isCounterexample))
	var roots []*bough.Node
	for i, path := range paths {
		file, failure := f.tree(i).load(cmd, path, options.Nodes)
		err = errors.Join(err, failure)
		if failure == nil {
			roots, options.Files = append(roots, file.Root), append(options.Files, file.Doc)
			f.loaded = append(f.loaded, file.Settings)
			maps.Copy(options.Nodes, file.Settings.Nodes)
			warnOfSlips(cmd, file.Root, options.Nodes)
			options.Compile = append(options.Compile, load.Enums(file.Settings.Enums)...)
		}
	}
	if err != nil {
		return nil, err
	}
	if stderr := cmd.ErrOrStderr(); takesEscapes(stderr) {
		const eraseLine = "\r\x1b[K"
		defer fmt.Fprint(stderr, eraseLine)
		options.Progress = func(states, ticks int) {
			fmt.Fprintf(stderr, "%sexploring tick %d: %d states", eraseLine, ticks+1, states)
		}
	}
	return run(roots, options)
}

// isCounterexample is false for a scenario that someone has made into a test.
func isCounterexample(text []byte) bool {
	s, err := bttest.Parse("", text)
	return err == nil && s.Expect.IsZero()
}

// conclude ends the report, writes the counterexample and gives the exit code.
func (f *searchFlags) conclude(cmd *cobra.Command, result *btverify.Result, trees []string) error {
	fmt.Fprintln(cmd.OutOrStdout(), result.Scope()+f.standInNote())
	if result.Counterexample != nil && f.counterexample != "" {
		if err := f.writeScenarios(result.Counterexample.Scenarios, trees); err != nil {
			return err
		}
	}
	switch result.Verdict {
	case btverify.Proved:
		return nil
	case btverify.Refuted:
		return exitFinding
	case btverify.Errored:
		return result.Err
	}
	advice := "raise --max-" + result.Limit + ", or leave less to explore with smaller domains, --leaf or --node; a counter with no bound is never exhausted"
	if result.Limit == explore.Unconfirmed {
		advice = "say more of the tree: give unknown control nodes a stand-in with --node, and their entries a --domain"
	}
	fmt.Fprintln(cmd.ErrOrStderr(), advice)
	return exitUndecided
}

// standInNote names the stand-ins that a verdict rests on, which a project may have given unseen.
func (f *searchFlags) standInNote() (note string) {
	standIns := map[string]string{}
	for _, settings := range f.loaded {
		maps.Copy(standIns, settings.Nodes)
	}
	for _, id := range slices.Sorted(maps.Keys(standIns)) {
		note += fmt.Sprintf("; only if %s acts as %s does", id, standIns[id])
	}
	return plain.Text(note)
}

// printSetting says what a run needs that its table does not show.
func printSetting(w io.Writer, run *btverify.Counterexample) {
	s := run.Scenarios[0]
	if len(s.Times) > 0 {
		fmt.Fprintf(w, "the first ticks come at %s\n", strings.Trim(strings.ReplaceAll(fmt.Sprint(s.Times), " ", ", "), "[]"))
	}
	var kinds []string
	for _, name := range slices.Sorted(maps.Keys(s.Kinds)) {
		if s.Kinds[name] != load.ConditionKind {
			kinds = append(kinds, name+" is "+s.Kinds[name])
		}
	}
	if len(kinds) > 0 {
		fmt.Fprintf(w, "it takes the handover between real actions, where %s\n", plain.Text(strings.Join(kinds, ", ")))
	}
	if s.Nav2 == nav2.Jazzy {
		fmt.Fprintln(w, "RoundRobin wraps around, as up to Nav2's Kilted release")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Controls)) {
		fmt.Fprintf(w, "nothing defines %s, so the run has it do as it pleases\n", plain.Text(name))
	}
	for _, tick := range slices.Sorted(maps.Keys(run.Cleared)) {
		fmt.Fprintf(w, "in tick %d the engine clears what an earlier failure left in %s\n", tick, plain.Text(strings.Join(run.Cleared[tick], ", ")))
	}
	printSupposed(w, run.Supposed)
}

func printSupposed(w io.Writer, supposed map[int]map[string]bool) {
	ticks := map[string][]string{}
	for _, tick := range slices.Sorted(maps.Keys(supposed)) {
		for name, holds := range supposed[tick] {
			what := fmt.Sprintf("%s, whose answer may be %v", plain.Text(name), holds)
			ticks[what] = append(ticks[what], strconv.Itoa(tick))
		}
	}
	for _, what := range slices.Sorted(maps.Keys(ticks)) {
		format := "ticks %s do not ask %s\n"
		if len(ticks[what]) == 1 {
			format = "tick %s does not ask %s\n"
		}
		fmt.Fprintf(w, format, strings.Join(ticks[what], ", "), what)
	}
}

// warnOfSlips names the unknown control nodes that are spelt nearly like a known one.
func warnOfSlips(cmd *cobra.Command, root *bough.Node, standIns map[string]string) {
	hinted := map[string]bool{}
	root.Rewrite(func(n *bough.Node) *bough.Node {
		if !load.IsControl(n) || n.Def != nil || standIns[n.ID] != "" || hinted[n.ID] {
			return n
		}
		hinted[n.ID] = true
		if hint := load.ControlHint(n.ID); hint != "" {
			warn(cmd, bough.Errors{{Pos: n.Pos, Err: fmt.Errorf("nothing defines %q, so it may do anything%s", n.ID, hint)}})
		}
		return n
	})
}

func (f *searchFlags) writeScenarios(scenarios []*bttest.Scenario, trees []string) error {
	s := f.locate(*scenarios[0], trees, 0)
	if len(scenarios) > 1 && (scenarios[1] != scenarios[0] || f.tree(1).main != s.Main) {
		s.Variant = f.locate(*scenarios[1], trees, 1)
	}
	var text bytes.Buffer
	if err := s.Write(&text); err != nil {
		return err
	}
	return replace.File(f.counterexample, text.Bytes(), 0o666)
}

// locate tells a scenario where one of the trees is, and how to load it.
func (f *searchFlags) locate(s bttest.Scenario, trees []string, i int) *bttest.Scenario {
	s.Tree, s.Main = seenFrom(f.counterexample, trees[i]), f.tree(i).main
	s.Nav2 = cmp.Or(s.Nav2, f.loaded[i].Nav2)
	for _, lib := range f.libs {
		s.Lib = append(s.Lib, seenFrom(f.counterexample, lib))
	}
	return &s
}
