package bough

import (
	"errors"
	"fmt"
	"slices"
)

// Explain makes the instance keep the trace of its last tick, for
// [Instance.WhyFailed] and [Instance.WhyHalted]. A [Runner] does so by itself.
func Explain() Option {
	return func(m *Instance) {
		m.startTracing()
		m.explains = true
	}
}

// Cause explains one event.
type Cause struct {
	Node    *NodeInfo // what the event happened to
	Because *NodeInfo // the node that brought it about; nil if no node did
	Err     error     // the Go error behind it, if there is one
	Text    string    // such as "Drive was halted because IsEmergency succeeded"
}

// String returns the explanation with the path of the node that brought it about.
func (c *Cause) String() string {
	if c.Because == nil {
		return c.Text
	}
	return c.Text + " (" + c.Because.Path() + ")"
}

// ErrNotExplained is returned by WhyFailed and WhyHalted on an instance that keeps no trace.
var ErrNotExplained = errors.New("bough: the instance keeps no trace: make it with the Explain option")

// WhyFailed says why the last tick failed.
func (m *Instance) WhyFailed() (*Cause, error) {
	return m.why("the last tick did not fail", func(n *node, e Event) bool { return n.Parent == nil && e.Status == Failure })
}

// WhyHalted says why the node with the given label or path was halted, in the last tick or since.
func (m *Instance) WhyHalted(name string) (*Cause, error) {
	return m.why(fmt.Sprintf("%q was not halted in the last tick", name), func(n *node, e Event) bool {
		return e.Kind == Halt && (n.Label() == name || n.Path() == name)
	})
}

func (m *Instance) why(otherwise string, wanted func(*node, Event) bool) (*Cause, error) {
	if m.extras == nil || m.audience == nil {
		return nil, ErrNotExplained
	}
	for _, trace := range slices.Backward(append(slices.Clip(m.earlier), m.trace)) {
		for i, e := range slices.Backward(trace.Events) {
			if wanted(trace.Node(e), e) {
				return m.withEarlierCause(&trace, i), nil
			}
		}
	}
	return nil, errors.New("bough: " + otherwise)
}

// Why explains the event at an index of t.Events. It reads only the trace's
// exported fields, so it also works on a trace that was recorded.
func (t *Trace) Why(event int) *Cause {
	e := t.Events[event]
	c := &Cause{Node: t.Node(e)}
	because := -1
	switch e.Kind {
	case Start, Resume:
		because = t.enabler(event)
	case Finish:
		because = t.decider(event)
	case Halt:
		return t.whyHalted(event)
	case Bypass:
		because = event
	case Abort:
		c.Because, c.Err = c.Node, t.Err
	}
	c.Text = t.describe(event)
	if because >= 0 {
		t.blame(c, because, because != event)
	}
	return c.withErr()
}

func (t *Trace) blame(c *Cause, event int, mention bool) {
	c.Because = t.Node(t.Events[event])
	if mention {
		c.Text += " because " + t.describe(event)
	}
	if err := t.reason(event); err != nil {
		c.Err = err
	}
}

// reason returns the Go error that an event carried, or nil.
func (t *Trace) reason(event int) error {
	for _, reason := range slices.Backward(t.Reasons) {
		if reason.Event == event {
			return reason.Err
		}
	}
	return nil
}

func (c *Cause) withErr() *Cause {
	if c.Err != nil {
		c.Text += ": " + c.Err.Error()
	}
	return c
}

var (
	kindVerbs   = map[EventKind]string{Start: "started", Resume: "resumed", Halt: "was halted", Abort: "met an error"}
	statusVerbs = map[Status]string{Success: "succeeded", Failure: "failed", Skipped: "was skipped"}
	bypassedBy  = map[Status]string{Success: "_successIf", Failure: "_failureIf", Skipped: "_skipIf or _while"}
)

func (t *Trace) describe(event int) string {
	e := t.Events[event]
	n := t.Node(e)
	switch {
	case e.Kind == Bypass:
		return fmt.Sprintf("%s %s by its %s", n.Label(), statusVerbs[e.Status], bypassedBy[e.Status])
	case e.Kind == Finish && n.Node.Def == timeoutDef && t.lastChildEnd(event) < 0:
		return n.Label() + " ran out of time"
	case t.failedEarlier(event):
		return n.Label() + " failed after a child did in an earlier tick"
	case e.Kind == Finish:
		return n.Label() + " " + statusVerbs[e.Status]
	}
	return n.Label() + " " + kindVerbs[e.Kind]
}
