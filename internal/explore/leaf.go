package explore

import (
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
)

// role is what a stand-in stands in for.
type role uint8

const (
	ownCode role = iota // no stand-in: the node's own code runs
	condition
	action
	unknownControl
)

// leaf is what the search knows of a node. Most of it is only for stand-ins.
type leaf struct {
	node     *bough.NodeInfo
	role     role
	declared *bough.Def // in the tree as it was given; may be nil
	results  []bough.Status
	tried    []bough.Status // those of its results that the search needs: see [machine.shortenRows]
	ports    []port         // those that are declared
	endless  bool
	// takenForCondition says that the node itself is not declared as one.
	takenForCondition bool
	// forgotten says that neither the tree nor the judge cares whether it is running.
	forgotten bool
	// keepsAttempts says that states tell whether it began in the last tick.
	keepsAttempts bool
	// soleRival and ground keep what [side.soleGround] has found.
	soleRival *bough.NodeInfo
	ground    ground

	id       int      // the number of its ID among those of actions
	class    int      // shared by the leaves with the same name, ID and ports
	bindings []string // its ports, as in "to=x"
	inputs   []trackedInput
	outputs  []output
	touches  []*input // what the host writes late, and the node may read or write
}

// trackedInput is a port through which a leaf may read an entry whose value the search follows.
type trackedInput struct {
	port
	binding int
	entry   *board.Entry
}

// output is a port through which a leaf may write an entry that has a domain.
type output struct {
	port    string
	part    int
	entry   *board.Entry
	domain  []any
	wanders bool
	// optional says that a leaf may succeed and leave the entry unset.
	optional bool
	// sparing says that the search need only try the write that leaves it unset, if there is one.
	sparing bool
	clearing
}

func (l *leaf) isStandIn() bool { return l.role != ownCode }

func (l *leaf) isUrgent() bool { return analysis.Is(l.node.Node, facts.Urgent, true) }

func (l *leaf) mayReturn(status bough.Status) bool {
	return !l.isStandIn() || slices.Contains(l.results, status)
}

// standIn is the code of every one of the user's leaves.
type standIn struct {
	Ports bough.AnyPorts
	side  *side
}

// anyAction is the stand-in for a real action. Its Start hook is there for the compiler to see.
type anyAction struct{ standIn }

func (anyAction) Start(bough.Tick, any) {}

func (c standIn) Check(t bough.Tick, _ any) bool {
	c.side.cameTo(t.Node())
	l := &c.side.leaves[t.Node().Index]
	return c.side.call(l, l.results, ordinary).deliverIn(t) == bough.Success
}

func (c standIn) Tick(t bough.Tick, _ any) bough.Status {
	s, l, kind := c.side, &c.side.leaves[t.Node().Index], bough.Resume
	if t.Starting() {
		kind = bough.Start
	}
	if s.mayOnlyWait(l) {
		return s.waitOrCall(l).deliverIn(t)
	}
	s.m.judge.acted(s, l, kind, 0)
	status := s.call(l, l.tried, ordinary).deliverIn(t)
	if status == bough.Running {
		s.m.duties.runsOn(l)
	}
	s.changeWorld()
	return status
}

func (c standIn) Halt(t bough.Tick, _ any) {
	s, l := c.side, &c.side.leaves[t.Node().Index]
	s.m.judge.acted(s, l, bough.Halt, 0)
	s.m.duties.ends(l)
	s.displace(l)
	if s.m.handover && len(l.outputs) > 0 && s.isOfKind(polledKinds, l) {
		s.call(l, onlyRunning, haltHook).deliverIn(t)
	} else {
		s.note(Call{Node: l.node, Status: bough.Running, cause: haltHook})
	}
	s.changeWorld()
}

var onlyRunning = []bough.Status{bough.Running}

// result is what one call of a leaf comes to.
type result struct {
	status bough.Status
	writes []write
}

type write struct {
	*output
	value any
	by    writer
}

// call chooses one of some statuses, and what the leaf writes with it.
func (s *side) call(l *leaf, statuses []bough.Status, cause cause) result {
	q := s.question(l)
	q.cause = cause
	r := result{status: statuses[s.m.decide(q, len(statuses))]}
	// A job's progress is written only as its action is ticked.
	if cause != awaitedJob || r.status != bough.Running {
		r.writes = s.chooseWrites(l, q, r.status)
	}
	if s.m.record != nil {
		s.note(Call{Node: l.node, Status: r.status, Outputs: r.outputs(), cleared: r.cleared(), cause: cause})
	}
	return r
}

// chooseWrites is given RUNNING for a call that does not end the leaf's run.
func (s *side) chooseWrites(l *leaf, q question, status bough.Status) (writes []write) {
	if q.cause == askHook {
		status = bough.Running
	}
	by := byAnyOther
	if status == bough.Failure {
		by = byFailure
	}
	for i := range l.outputs {
		out := &l.outputs[i]
		if out.sparing {
			writes = out.appendLeast(writes, status)
			continue
		}
		values := len(out.domain)
		if out.wanders && out.entry.IsSet() {
			values = 0 // it has any of them already
		}
		q.part = out.part
		choice := s.m.decide(q, values+1) - 1
		if choice >= 0 || status == bough.Success && out.isOwed() {
			writes = append(writes, write{out, out.domain[max(choice, 0)], by})
			continue
		}
		q.part = -out.part
		cleared := out.after(status)
		if choice := s.m.decide(q, len(cleared)+1) - 1; choice >= 0 {
			writes = append(writes, write{out, cleared[choice], byClearing})
		}
	}
	return writes
}

// isOwed reports whether a leaf that succeeds is taken to write the entry.
func (out *output) isOwed() bool {
	switch {
	case out.optional:
		return false
	case out.left.writer() == byClearing:
		return out.onSuccess == nil
	}
	return !out.entry.Load().IsSet()
}

func (s *side) note(call Call) {
	if played := s.played(); played != nil {
		played.Calls = append(played.Calls, call)
	}
}

func (r result) outputs() (outputs map[string]any) {
	for _, w := range r.writes {
		if outputs == nil {
			outputs = map[string]any{}
		}
		outputs[w.port] = w.value
	}
	return outputs
}

func (r result) cleared() (entries []string) {
	for _, w := range r.writes {
		if w.by == byClearing {
			entries = append(entries, w.left.name)
		}
	}
	return entries
}

func (r result) deliver() error {
	for _, w := range r.writes {
		if err := w.entry.Store(board.Of(w.value)); err != nil {
			return fmt.Errorf("port %s: %w", w.port, err)
		}
		w.left.note(w.by)
	}
	return nil
}

func (r result) deliverIn(t bough.Tick) bough.Status {
	if err := r.deliver(); err != nil {
		t.Abort(err)
	}
	return r.status
}
