package bough

import (
	"unsafe"

	"github.com/bough/bough/internal/handover"
)

// action is one of the user's actions, with what the compiler has decided about its handover.
type action struct {
	node   *node
	role   handover.Role
	urgent bool
	lane   *handover.Lane
	// catcher is the nearest TryCatch that cleans up after it, if there is one.
	catcher *catcher

	// An action that works outside the tick has a cell, which holds the job of its current run.
	jobCell int

	// The rest is for instant and polled actions.
	canStart func(Tick) bool // may be nil
	start    func(Tick)      // may be nil
	tick     func(Tick) Status
	rivals   *rival
	// contested takes in each mark that its place may hold while it is hasty or a rival runs.
	contested marks
	attempt   int // its number in the instance's attempts, if it has rivals
	// gated says that there is anything to do before it begins. If not, it is simply called.
	gated bool
	// stepped is its tick under a stepper, which chooses its kind.
	stepped func(*Instance) Status
}

// rival is a [handover.Rival]: the later children of a reactive node, over which an action is chosen.
type rival struct {
	reactive *node
	place    int32
	marks    marks
	outer    *rival
	// end is where the marks of the outermost end; zero if one of them is at another place.
	end int64
}

// attemptAt finds an attempt by its offset in the words, in bytes, which takes the loop one addition.
func (m *Instance) attemptAt(offset uintptr) *handover.Beat {
	return (*handover.Beat)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(m.words)), offset))
}

// call is a tick of the action, for when the loop cannot call it directly.
func (a *action) call(m *Instance) Status {
	t := Tick{m, a.node}
	if m.words[t.n.place] == t.n.mark() {
		return m.returned(t.n, a.tick(t))
	}
	if instead := a.admit(m); instead != 0 {
		return instead
	}
	if a.start != nil {
		return m.returned(t.n, a.startAndTick(t))
	}
	return m.returned(t.n, a.tick(t))
}

// admit clears the way for an action that is about to begin. It returns zero if the
// action may act now, and else what its node returns instead.
func (a *action) admit(m *Instance) (instead Status) {
	n := a.node
	if m.words[n.place] == n.mark()+hasty {
		a.takeBack(m)
	}
	restarts := m.words[n.place] == n.mark()+restarting // its question was asked when it first began
	if a.canStart != nil && !restarts && !a.canStart(Tick{m, n}) {
		return m.returned(n, Failure)
	}
	if m.code.firstRules {
		return a.admitByFirstRules(m)
	}
	rival := a.runningRival(m)
	// If it began in the last tick and yet its rival runs, it gave way at once, and may again.
	isChosen := rival != nil && !m.beat.Follows(m.attempts()[a.attempt])
	a.noteAttempt(m)
	if isChosen && m.hasToStop(rival) {
		m.haltBeneath(rival.place, rival.reactive)
	}
	// An action that was not chosen over what runs must not halt it by merely waiting.
	if a.isBlocked(m) && (isChosen || !m.wouldDisplace(n)) || a.isPutOff(m) {
		if !restarts {
			m.takePlace(n, waiting)
		}
		return Running
	}
	a.catcher.noteWork(m)
	return 0
}

func (a *action) runningRival(m *Instance) *rival {
	if a.contested.lacks(m.words[a.node.place]) {
		return nil
	}
	for r := a.rivals; r != nil; r = r.outer {
		if r.marks.has(m.words[r.place]) && m.isInReach(r.reactive) {
			return r
		}
	}
	return nil
}

func (a *action) noteAttempt(m *Instance) {
	if a.rivals != nil {
		m.attempts()[a.attempt] = m.beat
	}
}

const attemptsPerWord = 8

func (m *Instance) attempts() handover.Attempts { return m.code.attemptsIn(m.words) }

// attemptsIn finds the attempts in an instance's words. A slice of their own would make it half as large again.
func (p *Program) attemptsIn(words []int64) handover.Attempts {
	return unsafe.Slice((*handover.Beat)(unsafe.Pointer(unsafe.SliceData(words[p.firstAttemptWord:]))), p.attempts)
}

// nextBeat begins a tick of the tree, or of cleanup alone.
func (m *Instance) nextBeat() {
	m.beat++
	if m.beat == 0 {
		m.wrapBeats()
	}
}

func (m *Instance) wrapBeats() {
	m.beat = handover.FirstBeat
	m.attempts().Wrap()
	if m.extras == nil || m.outside == nil {
		return
	}
	var last *state // cleanups that were retired together share their state, and are neighbours
	for _, c := range m.outside.tree.cleanups {
		if c.retired != nil && c.retired != last {
			c.retired.code.attemptsIn(c.retired.words).Wrap()
			last = c.retired
		}
	}
}

func (a *action) isBlocked(m *Instance) bool {
	return m.code.holdsBack && !a.urgent && m.outside.current.ledger.Blocks(a.lane)
}

// isPutOff keeps an action from counting as begun, and so from being cleaned up after, when its host would not begin it.
func (a *action) isPutOff(m *Instance) bool {
	return a.catcher != nil && m.code.holdsBack && m.outside.putsOff != nil && m.cleaning == nil && m.outside.putsOff(a.node)
}

// hasToStop reports whether halting a rival would stop anything. If not, the order
// does not matter, and is BehaviorTree.CPP's: start, then halt.
func (m *Instance) hasToStop(r *rival) bool {
	deepest := m.code.marked(m.words[r.place])
	return deepest.holdsSomething() || m.anyRunning(deepest, (*node).holdsSomething)
}

func (n *NodeInfo) holdsSomething() bool {
	return n.action != nil && n.action.role != handover.Instant || n.catcher != nil
}

// wouldDisplace reports whether n has come before a running child of some reactive node.
func (m *Instance) wouldDisplace(n *node) bool {
	for ; n != nil && m.isInReach(n); n = n.Parent {
		if m.words[n.place] >= n.marks.end() {
			return true
		}
	}
	return false
}

// isHasty reports whether an action that has begun to run did so beside its rival.
func (a *action) isHasty(m *Instance) bool {
	rival := a.runningRival(m)
	return rival != nil && m.hasToStop(rival)
}

// takeBack halts a hasty action, since its rival's halt may have undone what it began.
func (a *action) takeBack(m *Instance) {
	n := a.node
	m.words[n.place] = n.mark() + waiting
	if n.onHalt != nil {
		n.onHalt(Tick{m, n})
	}
	m.forget(n)
}

func (a *action) startAndTick(t Tick) Status {
	panicked := true
	defer func() {
		// The node is not running yet, so the error's halt will pass it by.
		if panicked && t.n.onHalt != nil {
			t.m.protect(t.n, t.n.onHalt)
		}
	}()
	a.start(t)
	status := a.tick(t)
	panicked = false
	return status
}
