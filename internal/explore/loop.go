package explore

import (
	"bytes"

	"github.com/bough/bough/internal/explore/fair"
)

// graph holds the moves of a search, to look for a run that breaks a property by going on for ever.
// Its nodes are the states within ticks as well as those between them, which keeps the edges few.
type graph struct {
	fair.Graph
	labels *set
	key    []byte
	loop   []fair.Edge // the one that was found
}

// nodeOf numbers a state within a tick or, if that is -1, the one that the tick began in.
func nodeOf(between, within int) uint32 {
	if within < 0 {
		return uint32(2 * between)
	}
	return uint32(2*within + 1)
}

func (s *search) stateOf(node uint32) []byte {
	if node%2 == 0 {
		return s.states.at(int(node / 2))
	}
	return s.walker.seen.at(int(node / 2))
}

// bytesPerEdge includes what the look for a cycle takes.
const bytesPerEdge = 40

func (g *graph) size() int {
	if g == nil {
		return 0
	}
	return bytesPerEdge*len(g.Edges) + 4*g.labels.size()
}

// link adds the move that was just made. Until a property is broken, only assumptions have a use for it.
func (s *search) link(from, to uint32) {
	if s.verifier.broken > 0 || len(s.m.Assume) > 0 {
		s.graph.Edges = append(s.graph.Edges, fair.Edge{From: from, To: to, Label: s.graph.labelOf(&s.m.duties)})
	}
}

func (g *graph) labelOf(d *duties) uint32 {
	g.key = d.appendKey(g.key[:0])
	number, added := g.labels.add(g.key)
	if added {
		g.Labels = append(g.Labels, d.label())
	}
	return uint32(number)
}

// lookForLoop serves a search that was cut short too, since a loop in a part of the graph is one in the whole.
func (s *search) lookForLoop() {
	g := s.graph
	g.loop = g.Cycle()
	if g.loop != nil {
		s.Finding, s.Err, s.culprit = true, nil, int(g.loop[0].From/2)
		s.m.load(s.states.at(s.culprit))
		s.Property = s.verifier.broken - 1
		return
	}
	if len(s.m.Assume) > 0 && s.proved() {
		for i := range g.Labels {
			g.Labels[i].Fulfils = append(g.Labels[i].Fulfils, toBreak)
		}
		s.vacuous = g.Cycle() == nil
	}
}

// retraceLoop makes each move of the loop again, with a record. It returns nil if it cannot.
func (s *search) retraceLoop() (ticks []Tick) {
	var moves *trail
	for _, edge := range s.graph.loop {
		if !s.repeat(edge) {
			return nil
		}
		moves = &trail{move: s.m.record, before: moves}
		if s.graph.Labels[edge.Label].Tick {
			ticks, moves = append(ticks, *moves.join()), nil
		}
	}
	return ticks
}

func (s *search) repeat(edge fair.Edge) bool {
	m := s.m
	defer m.choices.reset()
	for more := true; more; more = m.choices.next() {
		end := m.move(s.stateOf(edge.From))
		if end != nil && !end.goesOn() || s.graph.labelOf(&m.duties) != edge.Label {
			continue
		}
		if bytes.Equal(m.save(nil), s.stateOf(edge.To)) {
			return true
		}
	}
	return false
}
