package explore

import (
	"slices"

	"github.com/bough/bough"
)

// To follow each job outside the tick multiplies the states. Where only the actions that never run can tell,
// a coarse search keeps one flag instead: that some halted work may be yet to return. They may wait while it is up.

// onlyActionsSeeWaiting reports whether that search has all the real runs.
func (s *side) onlyActionsSeeWaiting() bool {
	return !slices.ContainsFunc(s.leaves, func(l leaf) bool { return l.role != action && l.seesWaiting() })
}

// displace raises the flag, as work may have been halted.
func (s *side) displace(l *leaf) {
	if s.m.coarse.jobs && l.mayReturn(bough.Running) {
		s.displaced = true
		s.m.duties.note(toReturn, 0, true) // what was halted before may have returned by now
	}
}

// mayOnlyWait is true of an action that is running only while it waits. Its attempts are kept, or
// it could starve its rival. They serve only to rule out its being chosen.
func (s *side) mayOnlyWait(l *leaf) bool { return s.m.coarse.jobs && !l.mayReturn(bough.Running) }

// waitOrCall stands for the engine's admitting such an action, which it does again in each tick that it waits.
func (s *side) waitOrCall(l *leaf) result {
	r := result{status: bough.Running}
	if !s.displaced || s.goesAhead || l.isUrgent() || s.m.choices.choose(2) == 0 {
		r = s.call(l, l.results, ordinary)
	} else if !l.isUnder(mayKeepWaiting) {
		s.m.duties.runsOn(l)
	}
	if l.keepsAttempts && r.status != bough.Failure { // which may be a refusal, and so no attempt
		s.stepper.NoteAttempt(l.node)
	}
	return r
}

// mayKeepWaiting is true of a node that might halt ever more work in one child while an action in another
// waits for it. The known nodes that run two children at once keep their work apart.
func mayKeepWaiting(n, _ *bough.NodeInfo) bool {
	return len(n.Children) > 1 && !n.Node.Def.Facts.Known()
}

// letWorkReturn comes between ticks.
func (s *side) letWorkReturn() {
	if s.displaced {
		s.displaced = s.m.choices.choose(2) == 1
		s.m.duties.note(toReturn, 0, !s.displaced)
	}
}
