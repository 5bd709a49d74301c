package explore

import (
	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

// leaf is what the search knows of a node. All but node is zero unless it is one of the user's leaves.
type leaf struct {
	node     *bough.NodeInfo
	isAction bool
	// forgotten says that neither the tree nor the judge cares whether it is running.
	forgotten bool
	results   []bough.Status
	ports     []bough.Port // those that are declared

	class    int            // shared by the leaves with the same name, ID and ports
	bindings []string       // by port, its literal or its entry
	varying  []*board.Entry // by port; nil for those whose value is not tracked
	outputs  []output
}

// output is a port through which a leaf may write an entry that has a domain.
type output struct {
	port   string
	part   int
	entry  *board.Entry
	domain []any
}

func (l *leaf) isStandIn() bool { return l.results != nil }

// standIn is the code of every one of the user's leaves.
type standIn struct {
	Ports bough.AnyPorts
	side  *side
}

func (c standIn) Check(t bough.Tick, _ any) bool {
	c.side.cameTo(t.Node())
	return c.call(t) == bough.Success
}

func (c standIn) Tick(t bough.Tick, _ any) bough.Status {
	s, kind := c.side, bough.Resume
	if t.Starting() {
		kind = bough.Start
	}
	s.m.judge.acted(s, &s.leaves[t.Node().Index], kind)
	status := c.call(t)
	s.calls, s.draws, s.origin = s.calls+1, 0, nil
	return status
}

func (c standIn) Halt(t bough.Tick, _ any) {
	c.side.m.judge.acted(c.side, &c.side.leaves[t.Node().Index], bough.Halt)
}

// call chooses the leaf's result and writes its outputs.
func (c standIn) call(t bough.Tick) bough.Status {
	m, l := c.side.m, &c.side.leaves[t.Node().Index]
	q := c.side.question(l)
	status := l.results[m.decide(q, len(l.results))]
	var call *Call
	if m.record != nil {
		call = m.record.Sides[c.side.index].add(l.node, status)
	}
	for _, out := range l.outputs {
		q.part = out.part
		// A leaf may leave an entry as it is, but does not succeed and leave it unset.
		choice := m.decide(q, len(out.domain)+1) - 1
		if choice < 0 && (status != bough.Success || out.entry.Load().IsSet()) {
			continue
		}
		value := out.domain[max(choice, 0)]
		if call != nil {
			call.Outputs[out.port] = value
		}
		c.Ports.Set(t, out.port, value)
	}
	return status
}
