package bough

import (
	"errors"
	"fmt"
	"time"

	"github.com/bough/bough/internal/explore/stepping"
)

// Tick is a node's handle on the tick in progress: its ports and state take it.
// It is good only until the method that was given it returns.
type Tick struct {
	m *Instance
	n *node
}

// Node returns the node being ticked.
func (t Tick) Node() *NodeInfo { return t.n }

// Agent returns the instance's agent.
func (t Tick) Agent() any {
	if t.m.isExplored() {
		t.Abort(fmt.Errorf("reads the agent, which %w: ask a condition, or give the node a stand-in", stepping.ErrUnexplorable))
	}
	return t.m.agent
}

// Starting reports whether this is the first call of the node's run. In an action
// with a Start hook, that hook is.
func (t Tick) Starting() bool {
	return t.m.words[t.n.place] != t.n.mark() && (t.n.action == nil || t.n.action.start == nil)
}

// Now returns the time of this tick, the same for every node. A [Timer] is the
// better way to wait: it survives snapshots and pauses, and can be verified.
func (t Tick) Now() time.Time {
	t.m.equip()
	if t.m.isExplored() {
		t.Abort(fmt.Errorf("reads the clock, which %w: use a Timer", stepping.ErrUnexplorable))
	}
	return t.m.clock.time()
}

// TickAfter asks a [Runner] for another tick within d.
func (t Tick) TickAfter(d time.Duration) {
	t.m.equip()
	if d <= 0 {
		t.m.clock.wakeBy(0)
	} else {
		t.m.clock.wakeBy(t.m.clock.after(d))
	}
}

// Fail returns Failure, and keeps err as the reason that traces and
// [Instance.WhyFailed] give.
func (t Tick) Fail(err error) Status {
	if t.m.code.mode != quiet && err != nil {
		t.m.reasons = append(t.m.reasons, Reason{Event: len(t.m.trail), Err: err})
	}
	return Failure
}

// Abort ends the tick with an error, which halts the tree. It does not return.
func (t Tick) Abort(err error) {
	if err == nil {
		err = errors.New("aborted")
	}
	panic(abortion{err})
}
