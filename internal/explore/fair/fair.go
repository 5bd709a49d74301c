// Package fair finds a cycle that a run could follow for ever without leaving a duty undone.
//
// A duty is a number. An edge may put some off and fulfil others, and a cycle is fair if it
// fulfils each duty that it puts off.
package fair

import (
	"cmp"
	"slices"
)

// Label is what happens on an edge.
type Label struct {
	PutsOff, Fulfils []int
	// Tick says that the edge ends a tick. A cycle must have such an edge.
	Tick bool
}

// Edge leads from one node to another. Its label is an index into the graph's.
type Edge struct{ From, To, Label uint32 }

// Graph has the nodes that its edges name.
type Graph struct {
	Edges  []Edge
	Labels []Label
}

// Cycle returns a short, fair cycle, or nil if there is none. It begins at the
// lowest-numbered node that a tick leads to on any fair cycle.
func (g *Graph) Cycle() []Edge {
	var best []Edge
	var start uint32
	pending := [][]Edge{g.Edges}
	for len(pending) > 0 {
		edges := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, component := range components(edges) {
			kept := g.withoutUnfair(component)
			if len(kept) < len(component) {
				pending = append(pending, kept)
				continue
			}
			for _, e := range component {
				if g.Labels[e.Label].Tick && (best == nil || e.To < start) {
					best, start = component, e.To
				}
			}
		}
	}
	if best == nil {
		return nil
	}
	return g.lastRounds(g.tour(best, start))
}

// lastRounds drops the first rounds of a cycle that passes its start several times, if the rest is fair.
func (g *Graph) lastRounds(cycle []Edge) []Edge {
	for i := len(cycle) - 1; i > 0; i-- {
		rest := cycle[i:]
		if rest[0].From == cycle[0].From && len(g.withoutUnfair(rest)) == len(rest) {
			return rest
		}
	}
	return cycle
}

// withoutUnfair drops the edges that put off a duty which none of them fulfils.
func (g *Graph) withoutUnfair(edges []Edge) []Edge {
	fulfilled := map[int]bool{}
	for _, e := range edges {
		for _, duty := range g.Labels[e.Label].Fulfils {
			fulfilled[duty] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(edges), func(e Edge) bool {
		return slices.ContainsFunc(g.Labels[e.Label].PutsOff, func(duty int) bool { return !fulfilled[duty] })
	})
}

// tour walks a fair component from start and back, with a detour for each duty that it puts off on the way.
func (g *Graph) tour(component []Edge, start uint32) (cycle []Edge) {
	from := map[uint32][]Edge{}
	for _, e := range component {
		from[e.From] = append(from[e.From], e)
	}
	for _, edges := range from {
		// Of equally short ways, the one that puts off least is tried first.
		slices.SortStableFunc(edges, func(a, b Edge) int {
			return cmp.Compare(len(g.Labels[a.Label].PutsOff), len(g.Labels[b.Label].PutsOff))
		})
	}
	owed, fulfilled := map[int]bool{}, map[int]bool{}
	returns := func(e Edge) bool { return e.To == start && g.Labels[e.Label].Tick }
	helps := func(e Edge) bool {
		return slices.ContainsFunc(g.Labels[e.Label].Fulfils, func(duty int) bool { return owed[duty] })
	}
	for at := start; len(cycle) == 0 || len(owed) > 0 || !returns(cycle[len(cycle)-1]); {
		goal := returns
		if len(owed) > 0 {
			goal = helps
		}
		for _, e := range shortestWay(from, at, goal) {
			cycle, at = append(cycle, e), e.To
			for _, duty := range g.Labels[e.Label].Fulfils {
				fulfilled[duty] = true
				delete(owed, duty)
			}
			for _, duty := range g.Labels[e.Label].PutsOff {
				if !fulfilled[duty] {
					owed[duty] = true
				}
			}
		}
	}
	return cycle
}

// shortestWay returns the edges from a node through one that meets the goal. There must be one.
func shortestWay(from map[uint32][]Edge, start uint32, goal func(Edge) bool) []Edge {
	reachedBy := map[uint32]Edge{start: {}}
	for queue := []uint32{start}; ; queue = queue[1:] {
		for _, e := range from[queue[0]] {
			if goal(e) {
				way := []Edge{e}
				for ; e.From != start; way = append(way, e) {
					e = reachedBy[e.From]
				}
				slices.Reverse(way)
				return way
			}
			if _, seen := reachedBy[e.To]; !seen {
				reachedBy[e.To], queue = e, append(queue, e.To)
			}
		}
	}
}
