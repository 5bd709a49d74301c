package bridge

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/snapshot"
)

// A saved run may be taken up in a tree that was edited. The engine carries the snapshot
// over. The results and steps that came after it follow their nodes here.

// begin puts a new instance where the saved run was, if there is one, and gives it the declared entries.
func (f *stateFile) begin(m *bough.Instance, declared values, startOver bool) error {
	if f == nil {
		return store(m, declared)
	}
	if f.onDisk != nil {
		if err := f.takeUp(m, startOver); err != nil {
			return err
		}
	}
	f.declared = declared
	if err := f.declare(m, declared); err != nil {
		return err
	}
	return f.capture(m, f.status) // for the steps of the first tick to be saved with
}

func (f *stateFile) takeUp(m *bough.Instance, startOver bool) error {
	isOver := f.outcome() != bough.Running && !startOver
	var dropped bough.Errors
	if !isOver || f.owesCleanup() {
		var err error
		if dropped, err = f.restore(m, startOver); err != nil {
			return f.misfit(err)
		}
	}
	switch {
	case startOver:
		f.note(f.name + ": starting over, with the saved entries")
	case f.cancelled:
		f.note(f.name + ": this run was cancelled; delete the file to run again")
	case isOver:
		f.note(fmt.Sprintf("%s: this run has finished with %v; delete the file to run again", f.name, f.status))
	default:
		f.note(f.name + ": resuming the run")
	}
	if !isOver {
		f.noteAll(dropped)
	}
	return nil
}

func (f *stateFile) noteAll(remarks bough.Errors) {
	for _, remark := range remarks {
		f.note(remark.Error())
	}
}

// owesCleanup reports whether the run ended before its cleanup did.
func (f *stateFile) owesCleanup() bool {
	saved, err := snapshot.Unmarshal(f.snapshot)
	return err != nil || slices.ContainsFunc(saved.Fields, func(field snapshot.Field) bool { return field.Name == snapshot.CleaningField })
}

// misfit explains why a file that is whole cannot be used.
func (f *stateFile) misfit(err error) error {
	if !errors.Is(err, bough.ErrSnapshotOtherTree) {
		return f.refusal(err)
	}
	return errors.Join(err, f.errorOf(errors.New("it is left as it is: go back to the tree that it was saved from, "+
		"or add --start-over to keep only its entries and lasting state")))
}

func restoreInto(m *bough.Instance, data []byte, startOver bool) error {
	if startOver {
		return m.RestoreLasting(data)
	}
	return m.Restore(data)
}

// restore returns what could not be carried over. If it refuses, nothing changes.
func (f *stateFile) restore(m *bough.Instance, startOver bool) (bough.Errors, error) {
	if err := restoreInto(m, f.snapshot, startOver); err != nil {
		return nil, err
	}
	remarks := slices.Clone(m.Dropped())
	heirOf := m.Internals().RestoredAs
	if startOver {
		f.status, f.cancelled, f.pausing = bough.Running, false, false
		heirOf = func(int) *bough.NodeInfo { return nil }
	}
	remarks = f.carryResults(heirOf, remarks)
	if lost := f.carrySteps(heirOf); lost > 0 {
		remarks = append(remarks, &bough.Error{Err: fmt.Errorf("%d of the instant actions that the last tick had done are forgotten", lost)})
	}
	return remarks, nil
}

// carryResults also corrects the engine, which takes an action whose result is saved for one that still runs.
func (f *stateFile) carryResults(heirOf func(int) *bough.NodeInfo, remarks bough.Errors) bough.Errors {
	saved := f.results
	f.results = map[int]*message{}
	for _, index := range slices.Sorted(maps.Keys(saved)) {
		heir := heirOf(index)
		if heir == nil {
			continue
		}
		f.results[heir.Index] = saved[index]
		isAboutIt := func(remark *bough.Error) bool { return remark.Path == heir.Path() }
		if slices.ContainsFunc(remarks, isAboutIt) {
			remarks = append(slices.DeleteFunc(remarks, isAboutIt), remarkOn(heir, "it had finished before the edit, and is not run again"))
		}
	}
	return remarks
}

// carrySteps keeps what the program set during a step that is lost.
func (f *stateFile) carrySteps(heirOf func(int) *bough.NodeInfo) (lost int) {
	saved := f.steps
	f.steps = nil
	for _, done := range saved {
		if heir := heirOf(done.node); heir != nil {
			done.node = heir.Index
			f.steps = append(f.steps, done)
		} else {
			maps.Copy(f.latestSets(), done.sets)
			lost++
		}
	}
	f.toReplay = slices.Clone(f.steps)
	return lost
}

func remarkOn(n *bough.NodeInfo, text string) *bough.Error {
	return &bough.Error{Pos: n.Node.Pos, Path: n.Path(), Err: errors.New(text)}
}

// forgetUsed follows a tick that went well. A saved result or step waits until the run has
// come to it, which after an edit may take many ticks, or until the run has left its branch.
func (f *stateFile) forgetUsed(trace *bough.Trace) {
	for _, event := range trace.Events {
		if event.Kind != bough.Start && event.Kind != bough.Resume {
			delete(f.results, int(event.Node))
		}
	}
	isLeftBehind := func(index int) bool {
		action := trace.Program.Nodes()[index]
		endsItsBranch := func(e bough.Event) bool {
			return (e.Kind == bough.Finish || e.Kind == bough.Halt) && trace.Node(e).Contains(action)
		}
		if isAhead(trace.Instance(), action) && !slices.ContainsFunc(trace.Events, endsItsBranch) {
			return false
		}
		if trace.Status == bough.Running {
			f.note(remarkOn(action, "it was done before, but the run has taken another way: it is done again if the run comes to it").Error())
		}
		return true
	}
	maps.DeleteFunc(f.results, func(index int, _ *message) bool { return isLeftBehind(index) })
	if len(f.results) == 0 { // else the tick that took them, and did these steps, is yet to be made again
		f.toReplay = slices.DeleteFunc(f.toReplay, func(done step) bool { return isLeftBehind(done.node) })
	}
	f.steps = slices.Clone(f.toReplay)
}

// isAhead reports whether an action runs, or comes later in a branch that runs and keeps its place.
func isAhead(m *bough.Instance, action *bough.NodeInfo) bool {
	branch := action
	for branch != nil && !m.IsRunning(branch) {
		branch = branch.Parent
	}
	if branch == nil || branch.Node.Def.Facts.Reactive {
		return false
	}
	return !slices.ContainsFunc(branch.Children, func(child *bough.NodeInfo) bool { return child.Index > action.Index && m.IsRunning(child) })
}
