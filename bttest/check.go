package bttest

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/view/tracetext"
)

// Failure is the error of a run that differs from what its scenario expects.
type Failure struct {
	// Differences are those of the first tick that has any.
	Differences bough.Errors
	// Trace is a table of the last ticks up to that one.
	Trace string
}

// Error returns the differences and the trace.
func (f *Failure) Error() string { return f.Differences.Error() + "\n\n" + f.Trace }

// Cached returns a copy of r whose [Real.Load] reads each project's file and lib folders
// only once, for many scenarios. It does not notice when those change.
func (r Real[A]) Cached() Real[A] {
	r.cache = load.NewCache()
	return r
}

// Load reads the tree that a scenario names. Nodes that the registry lacks have a nil Def.
// If the tree lies in a project, Load adds the project's enums and stand-ins to s.
func (r Real[A]) Load(s *Scenario, options ...btxml.Option) (*bough.Node, error) {
	if s.Tree == "" {
		return nil, bough.Errors{s.errorOn(1, `the scenario names no tree: add "tree: FILE"`)}
	}
	settings := load.Settings{Tree: s.Tree, Main: s.Main, Lib: s.Lib, Nodes: s.Nodes, Nav2: s.Nav2, Enums: s.Enums, Cache: r.cache}.WrittenIn(s.File)
	file, err := load.Loader{Settings: settings, Registry: r.Registry, Compile: r.Compile, Overrides: options}.Load()
	if faults, ok := errors.AsType[bough.Errors](err); ok && len(faults) == 1 && faults[0].Pos.Line == 0 {
		return nil, bough.Errors{s.errorAt(place{"tree", ""}, "%w", faults[0])}
	} else if err != nil {
		return nil, err
	}
	s.Nodes, s.Enums = file.Settings.Nodes, file.Settings.Enums
	for _, id := range file.Settings.Passing(file.Root) {
		if s.Controls == nil {
			s.Controls = map[string]Leaf{}
		}
		if _, scripted := s.Controls[id]; !scripted {
			s.Controls[id] = Leaf{} // which passes through
		}
	}
	return file.Root, nil
}

// Check plays a scenario, and returns a *[Failure] if the run is not what it
// expects. Any other error means that the test could not be made.
func (r Real[A]) Check(ctx context.Context, root *bough.Node, s *Scenario) error {
	player, err := r.NewPlayer(root, s)
	if err != nil {
		return err
	}
	if err := player.unsaid(); err != nil {
		return err
	}
	if s.Expect.IsZero() {
		return bough.Errors{s.errorOn(1, `the scenario has nothing to check: give it an "expect", or let "bough test --update" write one`)}
	}
	judge, err := newJudge(player)
	if err != nil {
		return err
	}
	if err := judge.watchInputs(player); err != nil {
		return err
	}
	nulls := newNulls(s, player)
	var last recent
	_, err = player.Play(ctx, func(trace *bough.Trace) error {
		if trace.Err != nil {
			return nil
		}
		last.add(trace)
		nulls.look()
		judge.tick(trace)
		if player.Done() && len(judge.failures) == 0 {
			judge.end(trace)
		}
		if len(judge.failures) > 0 {
			return &Failure{Differences: judge.failures, Trace: last.table()}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return nulls.strays()
}

// recent keeps the last ticks of a run.
type recent struct {
	traces [12]bough.Trace
	count  int
}

func (r *recent) add(trace *bough.Trace) {
	slot := &r.traces[r.count%len(r.traces)]
	events := append(slot.Events[:0], trace.Events...)
	*slot = *trace
	slot.Events, slot.Reasons = events, slices.Clone(trace.Reasons)
	r.count++
}

func (r *recent) table() string {
	var text strings.Builder
	table := tracetext.NewTable(&text, tracetext.Style{})
	for i := max(0, r.count-len(r.traces)); i < r.count; i++ {
		_ = table.Add(&r.traces[i%len(r.traces)]) // a Builder takes every write
	}
	_ = table.Close()
	return strings.TrimSuffix(text.String(), "\n")
}
