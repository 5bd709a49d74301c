package fair

import (
	"cmp"
	"slices"
)

// components groups the edges that lie on cycles by their strongly connected component,
// and drops the rest. It puts edges in another order.
func components(edges []Edge) (groups [][]Edge) {
	f := newFinder(edges)
	for node := range f.order {
		if f.order[node] == unseen {
			f.visit(int32(node))
		}
	}
	index := map[int32]int{}
	for node := range f.order {
		own := f.component[node]
		for e := f.first[node]; e < f.first[node+1]; e++ {
			if f.target[e] == nowhere || f.component[f.target[e]] != own {
				continue
			}
			if _, known := index[own]; !known {
				index[own], groups = len(groups), append(groups, nil)
			}
			groups[index[own]] = append(groups[index[own]], edges[e])
		}
	}
	return groups
}

// finder is Tarjan's search, with a stack of its own since a graph may be millions deep.
// It numbers from 0 the nodes that edges leave.
type finder struct {
	first     []int32 // by node, where its edges begin
	target    []int32 // by edge
	order     []int32 // by node, when it was first seen
	low       []int32 // by node, the earliest open node that it is known to reach
	component []int32 // by node, the order of its component's first node, once that is closed
	open      []int32
	seen      int32
}

const unseen, nowhere = 0, -1

func newFinder(edges []Edge) *finder {
	slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Compare(a.From, b.From) })
	f := &finder{target: make([]int32, len(edges))}
	var names []uint32
	for i, e := range edges {
		if i == 0 || e.From != edges[i-1].From {
			names, f.first = append(names, e.From), append(f.first, int32(i))
		}
	}
	f.first = append(f.first, int32(len(edges)))
	for i, e := range edges {
		f.target[i] = nowhere
		if node, found := slices.BinarySearch(names, e.To); found {
			f.target[i] = int32(node)
		}
	}
	f.order, f.low, f.component = make([]int32, len(names)), make([]int32, len(names)), make([]int32, len(names))
	return f
}

// frame is a node being visited, and its next edge.
type frame struct{ node, edge int32 }

func (f *finder) enter(node int32) frame {
	f.seen++
	f.order[node], f.low[node] = f.seen, f.seen
	f.open = append(f.open, node)
	return frame{node, f.first[node]}
}

func (f *finder) visit(root int32) {
	for path := []frame{f.enter(root)}; len(path) > 0; {
		top := &path[len(path)-1]
		if top.edge == f.first[top.node+1] {
			f.leave(top.node)
			path = path[:len(path)-1]
			continue
		}
		next := f.target[top.edge]
		if next != nowhere && f.order[next] == unseen {
			path = append(path, f.enter(next)) // the edge is looked at again afterwards
			continue
		}
		if next != nowhere && f.component[next] == unseen {
			f.low[top.node] = min(f.low[top.node], f.low[next])
		}
		top.edge++
	}
}

// leave closes the component that a node is the first of, if it is.
func (f *finder) leave(node int32) {
	for f.low[node] == f.order[node] && f.component[node] == unseen {
		last := len(f.open) - 1
		f.component[f.open[last]] = f.order[node]
		f.open = f.open[:last]
	}
}
