package explore

import (
	"fmt"
	"slices"

	"github.com/bough/bough"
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
	ports    []port // those that are declared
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

	id       int            // the number of its ID among those of actions
	class    int            // shared by the leaves with the same name, ID and ports
	bindings []string       // its ports, as in "to=x"
	varying  []*board.Entry // by binding; nil for those whose value is not tracked
	outputs  []output
	touches  []*input // what the host writes late, and the node may read or write
}

// output is a port through which a leaf may write an entry that has a domain.
type output struct {
	port    string
	part    int
	entry   *board.Entry
	domain  []any
	wanders bool
}

func (l *leaf) isStandIn() bool { return l.role != ownCode }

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
	s.m.judge.acted(s, l, kind, 0)
	status := s.call(l, l.results, ordinary).deliverIn(t)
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
}

// call chooses one of some statuses, and what the leaf writes with it.
func (s *side) call(l *leaf, statuses []bough.Status, cause cause) result {
	q := s.question(l)
	q.cause = cause
	r := result{status: statuses[s.m.decide(q, len(statuses))]}
	// A job's progress is written only as its action is ticked.
	if cause != awaitedJob || r.status != bough.Running {
		// A leaf may leave an entry as it is, but does not succeed and leave it unset.
		r.writes = s.chooseWrites(l, q, r.status == bough.Success && cause != askHook)
	}
	if s.m.record != nil {
		s.note(Call{Node: l.node, Status: r.status, Outputs: r.outputs(), cause: cause})
	}
	return r
}

func (s *side) chooseWrites(l *leaf, q question, mustSet bool) (writes []write) {
	for i := range l.outputs {
		out := &l.outputs[i]
		if out.wanders && out.entry.Load().IsSet() {
			continue // it has any value already
		}
		q.part = out.part
		choice := s.m.decide(q, len(out.domain)+1) - 1
		if choice >= 0 || mustSet && !out.entry.Load().IsSet() {
			writes = append(writes, write{out, out.domain[max(choice, 0)]})
		}
	}
	return writes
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

func (r result) deliver() error {
	for _, w := range r.writes {
		if err := w.entry.Store(board.Of(w.value)); err != nil {
			return fmt.Errorf("port %s: %w", w.port, err)
		}
	}
	return nil
}

func (r result) deliverIn(t bough.Tick) bough.Status {
	if err := r.deliver(); err != nil {
		t.Abort(err)
	}
	return r.status
}
