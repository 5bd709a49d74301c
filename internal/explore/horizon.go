package explore

import "github.com/bough/bough"

// horizon is for two trees, which get the same answers. It says how far through a tree, in the order of its nodes, a tick can go
// and still come to a leaf with no call of an action in between. Past that point
// the leaf's answer can be forgotten, without which a row of n conditions would
// make 2^n states.
//
// It takes every node to tick its children from left to right until it sees one
// go back, so it needs no list of the nodes that do. The search then starts again.
type horizon struct {
	ofNode  []int
	ofClass []int        // the furthest of the leaves in each class
	fixed   map[int]bool // the classes whose horizon stays where it is
}

func newHorizon(leaves []leaf, classes int) horizon {
	h := horizon{make([]int, len(leaves)), make([]int, classes), map[int]bool{}}
	h.extend(leaves, 0, len(leaves), 0)
	return h
}

// extend moves the horizon of the nodes from first up to end out to at least limit.
func (h horizon) extend(leaves []leaf, first, end, limit int) {
	for i := first; i < end; i++ {
		h.ofNode[i] = max(h.ofNode[i], i+1, limit)
		if leaves[i].role > condition {
			h.ofNode[i] = len(leaves) // its result waits for the other tree's next call, wherever that is
		}
		if class := leaves[i].class; !h.fixed[class] {
			h.ofClass[class] = max(h.ofClass[class], h.ofNode[i])
		}
	}
}

// mayAsk reports whether the tree may come to a leaf of the class before its next action is over.
func (s *side) mayAsk(class int) bool {
	if s.atAction() {
		return s.leaves[s.at].class == class
	}
	return s.at < s.horizon.ofClass[class]
}

// cameTo notes that a step has reached a leaf that is no action.
func (s *side) cameTo(n *bough.NodeInfo) {
	if !s.m.compares || s.origin == nil || s.origin.Index < s.horizon.ofNode[n.Index] {
		return
	}
	for !n.Contains(s.origin) {
		n = n.Parent
	}
	s.horizon.extend(s.leaves, n.Index, n.End, n.End)
	s.m.forgotTooSoon = true
}
