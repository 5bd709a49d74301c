package identity

import (
	"slices"
	"strconv"
	"sync"
)

// Key names a node for as long as a [History] lasts. A tree that a history meets first has
// the same keys in every process, so they also outlast a restart, and may go in an address.
type Key string

// History remembers the last few trees that it was shown. The zero History is ready, and
// any goroutine may use it.
type History struct {
	mu    sync.Mutex
	trees []known // the one that was last asked about comes first
}

type known struct {
	nodes []Node
	keys  []Key
}

const (
	// A history forgets its oldest trees beyond either of these.
	mostTrees = 64
	mostNodes = 1_000_000
	// consulted is how many trees are searched for a node, so that one that was cut out
	// for a few edits has its key again when it comes back.
	consulted = 8
)

// Keys returns the key of each node of a tree: the one that it had before it was edited,
// or else a new one. Change neither list afterwards.
func (h *History) Keys(tree []Node) []Key {
	h.mu.Lock()
	defer h.mu.Unlock()
	var found known
	if at := slices.IndexFunc(h.trees, func(k known) bool { return slices.Equal(k.nodes, tree) }); at >= 0 {
		found = h.trees[at]
		h.trees = slices.Delete(h.trees, at, at+1)
	} else {
		found = known{tree, h.inherit(tree)}
	}
	h.trees = slices.Insert(h.trees, 0, found)
	h.forget()
	return found.keys
}

func (h *History) forget() {
	nodes := 0
	for i, k := range h.trees {
		if i == mostTrees || i > 1 && nodes > mostNodes {
			h.trees = slices.Delete(h.trees, i, len(h.trees))
			return
		}
		nodes += len(k.nodes)
	}
}

func (h *History) inherit(tree []Node) []Key {
	keys, taken := make([]Key, len(tree)), map[Key]bool{}
	for _, old := range h.trees[:min(len(h.trees), consulted)] {
		if len(taken) == len(tree) {
			break
		}
		for i, now := range Match(old.nodes, tree) {
			if now != None && keys[now] == "" && !taken[old.keys[i]] {
				keys[now], taken[old.keys[i]] = old.keys[i], true
			}
		}
	}
	for _, old := range h.trees {
		for _, key := range old.keys {
			taken[key] = true
		}
	}
	for i, d := range pathDigests(tree) {
		for ; keys[i] == ""; d++ {
			if key := Key(strconv.FormatUint(uint64(d), 36)); !taken[key] {
				keys[i], taken[key] = key, true
			}
		}
	}
	return keys
}

// pathDigests sums up the way to each node. Siblings with one label are told apart by
// their settings, and only then by their order.
func pathDigests(tree []Node) []digest {
	s := newSide(tree)
	digests := make([]digest, len(tree)+1)
	labels, faces := map[[2]digest]int{}, map[digest]int{}
	for i := range tree {
		labels[[2]digest{digest(s.parent(i)), s.label(i)}]++
	}
	for i := range tree {
		d := digests[s.parent(i)].and(s.label(i))
		if labels[[2]digest{digest(s.parent(i)), s.label(i)}] > 1 {
			d = d.with(tree[i].Settings)
			faces[d]++
			d = d.and(digest(faces[d]))
		}
		digests[i] = d
	}
	return digests[:len(tree)]
}
