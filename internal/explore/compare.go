package explore

import (
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore/stepping"
)

// comparer judges whether two trees do the same to their actions and return the same status.
type comparer struct {
	m    *machine
	acts tally
	// waits has all that decides whether an action would wait for outside work. While the trees
	// agree in it they would wait alike, so that outside work need not be explored.
	waits tally
	// rounds likewise has all that makes the engine forget an action's attempt.
	rounds       tally
	roundNumbers [2][]int // by node
	lanes        [2][]int // by node: for an action, a number for its lanes; for a node that has lanes, one for them all
}

type act struct{ kind, class, values, detail int }

// tally tells whether two trees do the same things in the same order.
type tally struct {
	// owed is what the leader has done and the other tree has yet to do.
	owed    []act
	leader  int
	differs bool
}

func newComparer(m *machine) *comparer { return &comparer{m: m} }

func (c *comparer) acted(s *side, l *leaf, kind bough.EventKind, detail int) {
	done := act{int(kind), l.class, s.question(l).values, detail}
	if played := s.played(); played != nil {
		played.acts = append(played.acts, describe(done, l))
	}
	c.acts.add(s.index, done)
}

func (c *comparer) saw(s *side, called *leaf, events []bough.Event) {
	if !c.m.handover || c.m.jobs {
		return
	}
	if c.lanes[s.index] == nil {
		c.lanes[s.index], c.roundNumbers[s.index] = s.numberLanes(), s.numberRounds()
	}
	c.noteWaits(s, called, events)
	if !c.m.followsRounds() {
		c.noteRounds(s, events)
	}
}

func (c *comparer) noteRounds(s *side, events []bough.Event) {
	for _, e := range events {
		l, number := &s.leaves[e.Node], c.roundNumbers[s.index][e.Node]
		if number != 0 || l.role == action && e.Kind == bough.Finish {
			c.rounds.add(s.index, act{int(e.Kind), l.class, number, int(e.Status)})
		}
	}
}

func (c *comparer) noteWaits(s *side, called *leaf, events []bough.Event) {
	lanes := c.lanes[s.index]
	if called != nil && called.role == action {
		c.waits.add(s.index, act{class: called.class, values: lanes[called.node.Index], detail: stepping.Flag(s.goesAhead)})
	}
	for _, e := range events {
		ends := e.Kind == bough.Finish || e.Kind == bough.Halt
		if ends && lanes[e.Node] != 0 && s.leaves[e.Node].role != action {
			c.waits.add(s.index, act{values: lanes[e.Node]})
		}
	}
}

// numberLanes names each lane by the actions in it and beside it, so that two trees share the numbers.
func (s *side) numberLanes() []int {
	lanes := make([]int, len(s.leaves))
	for _, n := range s.program.Nodes() {
		if !n.Node.Def.Shape.Concurrent {
			continue
		}
		var actions [][]*leaf
		var classes [][]int
		for _, child := range n.Children {
			if in := s.actionsIn(child); in != nil {
				actions, classes = append(actions, in), append(classes, classesOf(in))
			}
		}
		if len(actions) < 2 {
			continue
		}
		lanes[n.Index] = s.m.names.number(fmt.Append(nil, "lanes", classes))
		for lane, in := range actions {
			for _, l := range in {
				lanes[l.node.Index] = s.m.names.number(fmt.Append(nil, "lane", lanes[l.node.Index], lanes[n.Index], lane))
			}
		}
	}
	return lanes
}

func (s *side) actionsIn(n *bough.NodeInfo) (actions []*leaf) {
	for i := n.Index; i < n.End; i++ {
		if s.leaves[i].role == action {
			actions = append(actions, &s.leaves[i])
		}
	}
	return actions
}

func classesOf(leaves []*leaf) (classes []int) {
	for _, l := range leaves {
		classes = append(classes, l.class)
	}
	return classes
}

func (c *comparer) conclude(end *ending) {
	a, b := c.m.sides[0], c.m.sides[1]
	actsDiffer, waitsDiffer, roundsDiffer := c.acts.conclude(), c.waits.conclude(), c.rounds.conclude()
	end.finding = actsDiffer || a.status != b.status
	if a.status == 0 {
		end.err = a.err
	}
	if end.goesOn() {
		c.m.needsJobs, c.m.needsRounds = c.m.needsJobs || waitsDiffer, c.m.needsRounds || roundsDiffer
	}
}

func (c *comparer) save(buf []byte) []byte { return c.rounds.save(c.waits.save(c.acts.save(buf))) }

func (c *comparer) load(in *stepping.Reader) {
	c.acts.load(in)
	c.waits.load(in)
	c.rounds.load(in)
}

func (t *tally) add(side int, done act) {
	switch {
	case t.differs:
	case len(t.owed) == 0 || t.leader == side:
		t.owed, t.leader = append(t.owed, done), side
	case t.owed[0] == done:
		t.owed = append(t.owed[:0], t.owed[1:]...)
	default:
		t.owed, t.differs = t.owed[:0], true
	}
}

func (t *tally) conclude() (differs bool) {
	differs = t.differs || len(t.owed) > 0
	t.owed, t.differs = t.owed[:0], false
	return differs
}

func (t *tally) save(buf []byte) []byte {
	buf = stepping.Append(buf, 2*len(t.owed)+stepping.Flag(t.differs))
	for _, a := range t.owed {
		buf = stepping.Append(buf, t.leader, a.kind, a.class, a.values, a.detail)
	}
	return buf
}

func (t *tally) load(in *stepping.Reader) {
	header := in.Next()
	t.owed, t.differs = t.owed[:0], header%2 == 1
	for range header / 2 {
		t.leader = int(in.Next())
		t.owed = append(t.owed, act{int(in.Next()), int(in.Next()), int(in.Next()), int(in.Next())})
	}
}
