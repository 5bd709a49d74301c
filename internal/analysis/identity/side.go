package identity

import (
	"slices"
	"strconv"
)

// digest is an FNV-1a hash, which is the same in every process.
type digest uint64

const emptyDigest digest = 14695981039346656037

func (d digest) with(texts ...string) digest {
	const prime = 1099511628211
	for _, text := range texts {
		for i := range len(text) {
			d = (d ^ digest(text[i])) * prime
		}
		d = (d ^ 0xff) * prime // no UTF-8 text has this byte
	}
	return d
}

func (d digest) and(other digest) digest { return d.with(strconv.FormatUint(uint64(other), 32)) }

// side is one of the two trees of a match. After its nodes comes one more, the top,
// whose child is the root: then the root has a parent like any other node.
type side struct {
	nodes    []Node
	children [][]int
	position []int // among its siblings
	branches []digest
	partner  []int // in the other tree, or None
}

func newSide(nodes []Node) *side {
	size := len(nodes) + 1
	s := &side{nodes, make([][]int, size), make([]int, size), make([]digest, size), slices.Repeat([]int{None}, size)}
	for i := range nodes {
		siblings := &s.children[s.parent(i)]
		s.position[i] = len(*siblings)
		*siblings = append(*siblings, i)
	}
	for i := range slices.Backward(nodes) {
		s.branches[i] = s.face(i)
		for _, child := range s.children[i] {
			s.branches[i] = s.branches[i].and(s.branches[child])
		}
	}
	return s
}

func (s *side) top() int { return len(s.nodes) }

func (s *side) parent(i int) int {
	if s.nodes[i].Parent == None {
		return s.top()
	}
	return s.nodes[i].Parent
}

func (s *side) all() []int {
	all := make([]int, len(s.nodes))
	for i := range all {
		all[i] = i
	}
	return all
}

// likeness gives the same digest to nodes that are alike in some way.
type likeness func(s *side, node int) digest

func (s *side) branch(i int) digest { return s.branches[i] }
func (s *side) face(i int) digest   { return s.label(i).with(s.nodes[i].Settings) }
func (s *side) label(i int) digest  { return s.typ(i).with(s.nodes[i].Name) }
func (s *side) work(i int) digest   { return s.typ(i).with(s.nodes[i].Settings) }
func (s *side) typ(i int) digest    { return s.kind(i).with(s.nodes[i].Type) }
func (s *side) kind(i int) digest   { return emptyDigest.and(digest(s.nodes[i].Kind)) }

// givenName is label for a node that has a name, and no more than face for one that has none.
func (s *side) givenName(i int) digest {
	if s.nodes[i].Name == "" {
		return s.face(i)
	}
	return s.label(i)
}

// name takes a node that has none by its type.
func (s *side) name(i int) digest {
	if s.nodes[i].Name == "" {
		return s.typ(i)
	}
	return s.kind(i).with("", s.nodes[i].Name)
}

// withNeighbours also asks for the same labels on the siblings at some offsets.
func (l likeness) withNeighbours(offsets ...int) likeness {
	return func(s *side, i int) digest {
		d, siblings := l(s, i), s.children[s.parent(i)]
		for _, offset := range offsets {
			if at := s.position[i] + offset; 0 <= at && at < len(siblings) {
				d = d.and(s.label(siblings[at]))
			} else {
				d = d.with("")
			}
		}
		return d
	}
}

func (s *side) isUnpaired(i int) bool { return s.partner[i] == None }

// heir returns the node of the other tree that has over half of a node's paired children, or None.
func (s *side) heir(parent int, other *side) int {
	votes, total := map[int]int{}, 0
	for _, child := range s.children[parent] {
		if !s.isUnpaired(child) {
			votes[other.parent(s.partner[child])]++
			total++
		}
	}
	for heir, count := range votes {
		if 2*count > total {
			return heir
		}
	}
	return None
}

// unpaired groups the nodes that have no partner yet.
func (s *side) unpaired(nodes []int, likeness likeness) map[digest][]int {
	groups := map[digest][]int{}
	for _, i := range nodes {
		if s.isUnpaired(i) {
			key := likeness(s, i)
			groups[key] = append(groups[key], i)
		}
	}
	return groups
}

// gaps groups a parent's unpaired children by the last paired one before them, or None.
func (s *side) gaps(parent int) map[int][]int {
	gaps, last := map[int][]int{}, None
	for _, child := range s.children[parent] {
		if s.isUnpaired(child) {
			gaps[last] = append(gaps[last], child)
		} else {
			last = child
		}
	}
	return gaps
}
