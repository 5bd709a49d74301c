package bridge

import (
	"maps"
	"slices"

	"github.com/bough/bough"
)

// A tick that is cut short is made again by the resumed run, from the snapshot before
// it. The instant actions that it had done are not: their saved results stand in for them.

func (f *stateFile) saveStep(done step) error {
	if f == nil {
		return nil
	}
	f.steps = append(f.steps, done)
	return f.write()
}

func (f *stateFile) hasStep(action *bough.NodeInfo) bool {
	return f != nil && slices.ContainsFunc(f.toReplay, func(s step) bool { return s.node == action.Index })
}

// replayStep gives each saved step once.
func (f *stateFile) replayStep(action *bough.NodeInfo) (done step, saved bool) {
	if f == nil {
		return step{}, false
	}
	i := slices.IndexFunc(f.toReplay, func(s step) bool { return s.node == action.Index })
	if i < 0 {
		return step{}, false
	}
	done = f.toReplay[i]
	f.toReplay = slices.Delete(f.toReplay, i, i+1)
	maps.DeleteFunc(done.sets, func(name string, _ any) bool {
		_, declared := f.declared[name]
		return declared
	})
	return done, true
}
