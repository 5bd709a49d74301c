package bough

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bough/bough/internal/why"
)

// Explain makes the instance keep the trace of its last tick, for
// [Instance.WhyFailed] and [Instance.WhyHalted]. A [Runner] does so by itself.
func Explain() Option {
	return func(m *Instance) {
		m.startTracing()
		m.explains = true
	}
}

func (m *Instance) explainIfAsked() {
	if m.code.readsErrors && (m.audience == nil || !m.explains) {
		Explain()(m)
	}
}

// childError returns the Go error behind the result that a child of n has just given, if that is a failure.
func (m *Instance) childError(n *node) error {
	if len(m.reasons)+len(m.pending) == 0 {
		return nil
	}
	part, pending := &m.part, m.pending
	if m.code.Program != m.trace.Program {
		pending = nil // this is cleanup of a tree that was swapped out
	}
	// Only the child's part of the trail is read, or a tick of many such nodes would be quadratic.
	isEntry := func(e Event) bool { return m.code.nodes[e.Node].Parent == n && e.Kind != Finish && e.Kind != Halt }
	first := len(m.trail)
	for part.Events = part.Events[:0]; first > 0 && !slices.ContainsFunc(part.Events, isEntry); first-- {
		part.Events = m.code.appendEvents(part.Events[:0], m.trail[first-1])
	}
	m.readInto(part, first)
	part.Program = m.code.Program
	if last := len(part.Events) - 1; part.Events[last].Status == Failure {
		return pending.ErrorBehind(part.forWhy(), last)
	}
	return nil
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
	return m.explainLast("the last tick did not fail", func(n *node, e Event) bool { return n.Parent == nil && e.Status == Failure })
}

// WhyHalted says why the node with the given label or path was halted, in the last tick or since.
func (m *Instance) WhyHalted(name string) (*Cause, error) {
	return m.explainLast(fmt.Sprintf("%q was not halted in the last tick", name), func(n *node, e Event) bool {
		return e.Kind == Halt && (n.Label() == name || n.Path() == name)
	})
}

// explainLast explains the latest event that is wanted, in the last tick or since.
func (m *Instance) explainLast(otherwise string, wanted func(*node, Event) bool) (*Cause, error) {
	if m.extras == nil || m.audience == nil {
		return nil, ErrNotExplained
	}
	for _, trace := range slices.Backward(append(slices.Clip(m.earlier), *m.readTrail())) {
		pending := m.pending
		if trace.Program != m.trace.Program {
			pending = nil // the tree has been swapped since
		}
		for i, e := range slices.Backward(trace.Events) {
			if wanted(trace.Node(e), e) {
				return trace.Program.causeOf(pending.Explain(trace.forWhy(), i)), nil
			}
		}
	}
	return nil, errors.New("bough: " + otherwise)
}

// Why explains the event at an index of t.Events. It reads only the trace's
// exported fields, so it also works on a trace that was recorded.
func (t *Trace) Why(event int) *Cause { return t.Program.causeOf(t.forWhy().Explain(event)) }

// notePendingFailures keeps the causes that a later tick will need.
func (m *Instance) notePendingFailures() {
	trace := m.trace.forWhy()
	for i, e := range m.trace.Events {
		if e.Status == Failure && trace.IsAnsweredLate(i) && m.IsRunning(m.trace.Node(e).Parent) {
			m.pending.Keep(trace, i)
		}
	}
}

// The rest puts programs and traces into the terms of package why, and its causes back.

var (
	whyKinds   = [...]why.Kind{Start: why.Start, Resume: why.Resume, Finish: why.Finish, Halt: why.Halt, Bypass: why.Bypass, Abort: why.Abort}
	whyResults = [...]why.Result{Success: why.Success, Failure: why.Failure, Skipped: why.Skipped}
)

func whyRole(n *Node) why.Role {
	switch {
	case n.IsCondition():
		return why.Condition
	case n.Kind == KindUnknown && len(n.Children) > 0:
		return why.Opaque
	case n.Def != nil && n.Def.whyRole != nil:
		return n.Def.whyRole(n)
	}
	return why.Plain
}

func failsLate(n *node) bool { return whyRole(n.Node).FailsLate() }

func (p *Program) makeWhyTree() why.Tree {
	tree := make(why.Tree, len(p.nodes))
	for i, n := range p.nodes {
		def := n.Node.Def // nil in the outline of a node that nothing defines
		tree[i] = why.Node{Label: n.Label(), Parent: why.None, End: n.End, Role: whyRole(n.Node), Concurrent: def != nil && def.Shape.Concurrent}
		if n.Parent != nil {
			tree[i].Parent = n.Parent.Index
		}
	}
	return tree
}

func (t *Trace) forWhy() why.Trace {
	return why.Trace{Tree: t.Program.whyTree(), Events: whyEvents{t}, Err: t.Err}
}

type whyEvents struct{ trace *Trace }

func (w whyEvents) Len() int { return len(w.trace.Events) }

func (w whyEvents) At(event int) why.Event {
	e := w.trace.Events[event]
	return why.Event{Node: int(e.Node), Kind: whyKinds[e.Kind], Result: whyResults[e.Status]}
}

func (w whyEvents) Reason(event int) error {
	for _, reason := range slices.Backward(w.trace.Reasons) {
		if reason.Event == event {
			return reason.Err
		}
	}
	return nil
}

func (p *Program) causeOf(c why.Cause) *Cause {
	cause := &Cause{Node: p.nodes[c.Node], Err: c.Err, Text: c.Text}
	if c.Because != why.None {
		cause.Because = p.nodes[c.Because]
	}
	return cause
}
