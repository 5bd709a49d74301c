package bridge

import (
	"maps"
	"slices"
	"strconv"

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

// forgetUndoneSteps drops the steps under a node that cleans up after them as it is halted.
func (f *stateFile) forgetUndoneSteps(trace *bough.Trace) error {
	before := len(f.steps)
	for _, event := range trace.Events {
		if n := trace.Node(event); event.Kind == bough.Halt && cleansUp(n.Node) {
			f.steps = slices.DeleteFunc(f.steps, func(s step) bool { return n.Index < s.node && s.node < n.End })
		}
	}
	if len(f.steps) == before {
		return nil
	}
	return f.write()
}

// cleansUp takes a {key} for true.
func cleansUp(n *bough.Node) bool {
	return slices.ContainsFunc(n.Attrs, func(a bough.Attr) bool {
		on, err := strconv.ParseBool(a.Value)
		return a.Name == n.Def.Facts.Ports.RemedyOnHalt && (on || err != nil)
	})
}
