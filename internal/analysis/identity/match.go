// Package identity follows the nodes of a tree through edits.
//
// An index changes with any insertion, and a path with any renaming above the node. So
// [Match] compares two whole trees and says what became of each node, and a [History]
// uses that to give each node a [Key] that lasts. Neither knows anything of the engine.
package identity

import "slices"

// None is the index of no node.
const None = -1

// Node is what a node is known by. A tree is a list of them, parents before their children.
type Node struct {
	Parent int // None for the root
	// Kind is a broad class, such as action or subtree. Nodes of two kinds never match.
	Kind int
	// Type is what the node does, such as "Sequence", and Name what its author calls it.
	Type, Name string
	// Settings stands for its ports and guards. It is only compared, so a digest will do.
	Settings string
}

// Match returns, for each node of the tree before an edit, its index in the tree after,
// or None if it is gone. No two nodes get the same index.
//
// It pairs nodes by the best evidence first:
//
//  1. Nodes that are like each other and like no other, wherever they stand: in their whole
//     branch, else in type, name and settings, else in type and one of the other two.
//  2. Parents that have most of their children in common, whatever they are called.
//  3. Under parents that are paired, twins that are alike in one of those ways, in order.
//  4. Nodes that stand in the same gap between paired siblings, and have the same type or
//     name, or are alone there. They were renamed.
//
// So a match says what became of a node, not that it is unchanged. Before carrying over
// what a node has done, compare the two for what matters, such as their types.
func Match(before, after []Node) []int {
	m := matcher{before: newSide(before), after: newSide(after)}
	m.pair(m.before.top(), m.after.top())
	for range 2 { // once twins are paired, one that moved is like no other
		for _, likeness := range likenesses {
			m.pairUnique(likeness)
		}
		m.pairParents()
		m.downward(m.pairTwins)
	}
	m.downward(func(old, now int) {
		m.pairTwins(old, now)
		m.pairRenamed(old, now)
	})
	return m.before.partner[:len(before)]
}

type matcher struct{ before, after *side }

// likenesses are the ways in which two nodes may be alike, the closest first.
var likenesses = []likeness{(*side).branch, (*side).face, (*side).givenName, (*side).work, (*side).label}

func (m matcher) pair(old, now int) { m.before.partner[old], m.after.partner[now] = now, old }

// downward visits the paired parents that have an unpaired child, from the top.
func (m matcher) downward(visit func(old, now int)) {
	for _, old := range append([]int{m.before.top()}, m.before.all()...) {
		if now := m.before.partner[old]; now != None && slices.ContainsFunc(m.before.children[old], m.before.isUnpaired) {
			visit(old, now)
		}
	}
}

func (m matcher) pairTwins(old, now int) {
	for _, likeness := range likenesses {
		m.pairAlike(m.before.children[old], m.after.children[now], likeness)
	}
}

// pairAlike pairs siblings. Of several that are alike it prefers those with the same
// neighbours, so that a new twin among them does not shift the rest.
func (m matcher) pairAlike(olds, nows []int, alike likeness) {
	for _, likeness := range []likeness{alike.withNeighbours(-1, 1), alike.withNeighbours(-1), alike.withNeighbours(1), alike} {
		waiting := m.after.unpaired(nows, likeness)
		if len(waiting) == 0 {
			return
		}
		m.pairInOrder(olds, waiting, likeness)
	}
}

func (m matcher) pairInOrder(olds []int, waiting map[digest][]int, likeness likeness) {
	for _, old := range olds {
		if !m.before.isUnpaired(old) {
			continue
		}
		key := likeness(m.before, old)
		if twins := waiting[key]; len(twins) > 0 {
			waiting[key] = twins[1:]
			m.pair(old, twins[0])
		}
	}
}

func (m matcher) pairUnique(likeness likeness) {
	nows := m.after.unpaired(m.after.all(), likeness)
	for key, olds := range m.before.unpaired(m.before.all(), likeness) {
		if len(olds) == 1 && len(nows[key]) == 1 {
			m.pair(olds[0], nows[key][0])
		}
	}
}

// pairParents goes from the leaves up, so that a renamed parent leads to its own.
func (m matcher) pairParents() {
	heirs := map[int]int{} // of the nodes after, as they are asked for
	for old := m.before.top() - 1; old >= 0; old-- {
		now := m.before.heir(old, m.after)
		if now == None || !m.canPair(old, now) {
			continue
		}
		if _, asked := heirs[now]; !asked {
			heirs[now] = m.after.heir(now, m.before)
		}
		if heirs[now] == old {
			m.pair(old, now)
		}
	}
}

func (m matcher) pairRenamed(old, now int) {
	gapsAfter := m.after.gaps(now)
	for sibling, olds := range m.before.gaps(old) {
		if sibling != None {
			sibling = m.before.partner[sibling]
		}
		m.pairInGap(olds, gapsAfter[sibling])
	}
}

func (m matcher) pairInGap(olds, nows []int) {
	for _, likeness := range []likeness{(*side).work, (*side).name, (*side).typ} {
		m.pairInOrder(olds, m.after.unpaired(nows, likeness), likeness)
	}
	if len(olds) == 1 && len(nows) == 1 && m.canPair(olds[0], nows[0]) {
		m.pair(olds[0], nows[0])
	}
}

func (m matcher) canPair(old, now int) bool {
	return m.before.isUnpaired(old) && m.after.isUnpaired(now) && m.before.nodes[old].Kind == m.after.nodes[now].Kind
}
