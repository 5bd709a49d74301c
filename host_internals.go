package bough

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/snapshot"
)

// Internals is the way in for this module's tools: the verifier, the scenario player,
// live runs and Temporal. It is not for other programs, and may change in any release.
func (m *Instance) Internals() internals { return internals{m} }

type internals struct{ m *Instance }

// ChooseWith lets choose decide where chance or a [ScoreOf] would, to replay a run.
// It is asked when a node has several children to choose from, and returns one of
// them (-1 among them means none), or false to leave the choice to the node.
func (in internals) ChooseWith(choose func(t Tick, children []int) (child int, ok bool)) {
	in.m.equip()
	in.m.chooser = choose
}

// Entry returns the entry that a key means at a node.
func (in internals) Entry(n *NodeInfo, key string) *board.Entry { return Tick{in.m, n}.entryNamed(key) }

// OwnEntry returns an entry that a SubTree node keeps for itself, or nil if no node names it.
func (in internals) OwnEntry(subtree *NodeInfo, name string) *board.Entry {
	if index, ok := subtree.Children[0].scope.slots[name]; ok {
		return in.m.slots[index]
	}
	return nil
}

// Mark returns a function that tells whether the instance or its random source has
// changed since, apart from the root entries that are named.
func (in internals) Mark(ignoring ...string) (changed func() bool) {
	var before baseline
	before.update(in.m, ignoring)
	random, _ := in.m.randomState()
	return func() bool {
		randomNow, _ := in.m.randomState()
		return before.update(in.m, ignoring) || !slices.Equal(random, randomNow)
	}
}

// Writes says how often each root entry has been written, with a new value or the same.
func (in internals) Writes() map[string]int64 {
	writes := map[string]int64{}
	for _, e := range in.m.Blackboard().list() {
		if e.entry.IsSet() {
			writes[e.name] = e.entry.Writes()
		}
	}
	return writes
}

// Enums returns the constants that the tree was compiled with. Do not change the map.
func (in internals) Enums() map[string]int { return in.m.code.enums }

// AsStored returns an option for a tree that a Temporal history holds. Its constants,
// unless nil, replace those of earlier options.
func (internals) AsStored(enums map[string]int, firstRules bool) CompileOption {
	return func(b *binder) {
		b.firstRules = firstRules
		if enums != nil {
			b.enums = enums
		}
	}
}

// PlayJobs has start and look play the part of the executor for [Remote] actions. Look is
// called whenever the engine is about to see whether a job has finished, and may finish it.
func (in internals) PlayJobs(start func(*Job), look func(job *Job, halted bool)) {
	o := in.m.ensureOutside()
	o.executor = playedJobs{o.executor, start}
	o.look = func(job *Job) { look(job, job.withdrawn) }
}

// PutOffWith has putsOff asked whether an action that has a cleanup is to wait, just before it would begin.
func (in internals) PutOffWith(putsOff func(action *NodeInfo) bool) {
	in.m.ensureOutside().putsOff = putsOff
}

// RestoredAs returns the node that had an index in the tree of the last snapshot that was restored, or nil if it is gone.
func (in internals) RestoredAs(index int) *NodeInfo {
	if became := in.m.carried.became; became != nil {
		if index < 0 || index >= len(became) {
			return nil
		}
		index = became[index]
	}
	if index < 0 || index >= len(in.m.code.nodes) {
		return nil
	}
	return in.m.code.nodes[index]
}

// playedJobs passes on only the jobs that have code.
type playedJobs struct {
	Executor
	start func(*Job)
}

func (p playedJobs) Start(job *Job) {
	if job.Node.Node.Def.Work.Run != nil {
		p.Executor.Start(job)
	} else {
		p.start(job)
	}
}

// What an operator asks of a live run is tried first, so that a refusal leaves the run undisturbed.

// SetAll writes root entries: all of them, or none if one does not fit its type.
func (in internals) SetAll(entries map[string]any) error {
	names := slices.Sorted(maps.Keys(entries))
	for _, name := range names {
		var trial board.Entry
		if held := in.m.Blackboard().heldEntry(name); held != nil {
			_ = trial.Declare(held.Type()) // an empty entry takes any type
		}
		if err := trial.Store(board.Of(entries[name])); err != nil {
			return fmt.Errorf("entry %q: %w", name, err)
		}
	}
	for _, name := range names {
		if err := in.m.Blackboard().Set(name, entries[name]); err != nil {
			return err
		}
	}
	return nil
}

// TryReload says why the run could not be halted and then go on in another tree, or start over in it.
func (in internals) TryReload(tree *Program, startOver bool) error {
	m := in.m
	if err := m.suits(tree); err != nil {
		return err
	}
	if _, err := m.Snapshot(); err != nil {
		return err
	}
	place, _ := m.saveNodes(nil) // only encoding fails
	if err := tryIn(tree, place, startOver); err != nil {
		return err
	}
	// The halt may also bring cleanup, after which a TryCatch begins again.
	halted := new(snapshot.Instance)
	for _, n := range m.code.nodes {
		if n.catcher != nil && m.IsRunning(n) {
			halted.Cleaned = append(halted.Cleaned, snapshot.Branch{First: n.Index, End: n.End})
		}
	}
	place.CatchUp(halted)
	return tryIn(tree, place, startOver)
}

func tryIn(tree *Program, place *snapshot.Instance, startOver bool) error {
	trial := tree.newInstance(nil, nil)
	trial.equip()
	return trial.newRestoration().read(place, !startOver)
}

// Reload halts the run, waits for it, and takes it up in another tree. A refusal
// leaves the run as it was, and after a fault it cannot go on.
func (in internals) Reload(tree *Program, startOver bool) (refusal, fault error) {
	m := in.m
	if err := in.TryReload(tree, startOver); err != nil {
		return err, nil
	}
	m.noteInterruption()
	if err := m.wait(context.Background(), m.Halt()); err != nil {
		return nil, err
	}
	saved, err := m.Snapshot()
	if err != nil {
		return nil, err
	}
	if err := m.Swap(tree); err != nil {
		return nil, err
	}
	return nil, m.restore(saved, !startOver)
}
