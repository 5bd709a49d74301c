package explore

import (
	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore/stepping"
)

// comparer judges whether two trees do the same to their actions and return the same status.
type comparer struct {
	sides []*side
	// owed is what the leader has done and the other tree has yet to do.
	owed    []act
	leader  int
	differs bool
}

type act struct{ kind, class, values int }

func (*comparer) saw([]bough.Event) {}

func (*comparer) restart() {}

func (c *comparer) acted(s *side, l *leaf, kind bough.EventKind) {
	done := act{int(kind), l.class, s.question(l).values}
	if record := s.m.record; record != nil {
		record.Sides[s.index].acts = append(record.Sides[s.index].acts, describe(done, l))
	}
	switch {
	case c.differs:
	case len(c.owed) == 0 || c.leader == s.index:
		c.owed, c.leader = append(c.owed, done), s.index
	case c.owed[0] == done:
		c.owed = append(c.owed[:0], c.owed[1:]...)
	default:
		c.owed, c.differs = c.owed[:0], true
	}
}

func (c *comparer) conclude(end *ending) {
	a, b := c.sides[0], c.sides[1]
	end.finding = c.differs || len(c.owed) > 0 || a.status != b.status
	if a.status == 0 {
		end.err = a.err
	}
	c.owed, c.differs = c.owed[:0], false
}

func (c *comparer) save(buf []byte) []byte {
	if c.differs {
		return append(buf, 0)
	}
	for _, a := range c.owed {
		buf = stepping.Append(buf, c.leader+1, a.kind, a.class, a.values)
	}
	return buf
}

func (c *comparer) load(saved []byte) {
	c.owed, c.differs = c.owed[:0], len(saved) == 1
	for in := (stepping.Reader{Bytes: saved}); !c.differs && len(in.Rest()) > 0; {
		c.leader = int(in.Next()) - 1
		c.owed = append(c.owed, act{int(in.Next()), int(in.Next()), int(in.Next())})
	}
}
