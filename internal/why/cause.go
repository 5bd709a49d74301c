package why

// Cause explains one event.
type Cause struct {
	Node    int   // what the event happened to
	Because int   // the node that brought it about, or None
	Err     error // the error behind it, if there is one
	Text    string
}

// Explain explains the event at an index.
func (t Trace) Explain(event int) Cause {
	var c Cause
	switch e := t.At(event); e.Kind {
	case Start, Resume:
		c = t.explainStart(event)
	case Finish, Bypass:
		c = t.blame(event, t.Decider(event))
	case Halt:
		c = t.explainHalt(event)
	case Abort:
		c = Cause{Node: e.Node, Because: e.Node, Err: t.Err, Text: t.describe(event)}
	}
	if c.Err != nil {
		c.Text += ": " + c.Err.Error()
	}
	return c
}

// blame explains an event by another, which may be itself or None.
func (t Trace) blame(event, because int) Cause {
	c := Cause{Node: t.nodeOf(event), Because: None, Text: t.describe(event)}
	if because == None {
		return c
	}
	c.Because, c.Err = t.nodeOf(because), t.Reason(because)
	if because != event {
		c.Text += " because " + t.describe(because)
	}
	return c
}

var (
	kindVerbs   = map[Kind]string{Start: "started", Resume: "resumed", Halt: "was halted", Abort: "met an error"}
	resultVerbs = map[Result]string{Success: "succeeded", Failure: "failed", Skipped: "was skipped"}
	bypassedBy  = map[Result]string{Success: "_successIf", Failure: "_failureIf", Skipped: "_skipIf or _while"}
)

// describe puts an event into words, without its cause.
func (t Trace) describe(event int) string {
	e := t.At(event)
	n := t.Tree[e.Node]
	switch {
	case e.Kind == Bypass:
		return n.Label + " " + resultVerbs[e.Result] + " by its " + bypassedBy[e.Result]
	case e.Kind != Finish:
		return n.Label + " " + kindVerbs[e.Kind]
	case n.Role == Timeout && t.childResult(event) == None:
		return n.Label + " ran out of time"
	case n.Role == Opaque && t.childResult(event) != None:
		return n.Label + " " + resultVerbs[e.Result] + " after " + t.describe(t.Decider(t.childResult(event)))
	case t.failedEarlier(event):
		return n.Label + " failed after a child did in an earlier tick"
	}
	return n.Label + " " + resultVerbs[e.Result]
}
