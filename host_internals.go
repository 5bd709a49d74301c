package bough

import (
	"slices"

	"github.com/bough/bough/internal/board"
)

// Internals is the way in for this module's verifier, scenario player and Temporal
// workflow. It is not for other programs, and may change in any release.
func (m *Instance) Internals() internals { return internals{m} }

type internals struct{ m *Instance }

// ChooseWith lets choose decide where chance or a [ScoreOf] would, to replay a run.
// It is asked when a node has several children to choose from, and returns one of
// them (-1 among them means none), or false to leave the choice to the node.
func (in internals) ChooseWith(choose func(t Tick, children []int) (child int, ok bool)) {
	in.m.equip()
	in.m.chooser = choose
}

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

// PlayJobs has look play the part of the executor for [Remote] actions. It is called
// whenever the engine is about to see whether a job has finished, and may finish it.
func (in internals) PlayJobs(look func(job *Job, halted bool)) {
	o := in.m.ensureOutside()
	o.executor = playedJobs{o.executor}
	o.look = func(job *Job) { look(job, job.withdrawn) }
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
type playedJobs struct{ Executor }

func (p playedJobs) Start(job *Job) {
	if job.Node.Node.Def.Work.Run != nil {
		p.Executor.Start(job)
	}
}
