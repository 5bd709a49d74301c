package snapshot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/bough/bough/internal/analysis/identity"
)

// Tree describes a tree's nodes, parents before their children.
type Tree []Node

// Node is what saving and restoring need to know of a node.
type Node struct {
	// A snapshot holds these of the tree that it was taken in.
	Type, Name string
	Settings   string // from [DigestOf]
	End        int    // the index after its last descendant
	// IsStep says that it is an action, which must be neither repeated nor left out.
	IsStep bool
	// InOrder says that it does not go back to the children before its running one.
	InOrder bool

	// The rest is known only of the tree that a snapshot is restored in.

	// Steers says that it is a Controller, and so has to have been running if a child of it is.
	Steers bool
	// Adapts says that it can go on with other settings or children, as far as its Variables can.
	Adapts bool
	// Concurrent says that several of its children may run at once.
	Concurrent bool
	CleansUp   bool
	Variables  []Variable
}

func (n *Node) label() string { return cmp.Or(n.Name, n.Type) }

// Variable is a field of a node's state.
type Variable struct {
	Name    string
	Life    Life
	Counts  Counts
	IsTimer bool
	// Length is the nanoseconds that a timer is started with, if its node's settings say.
	Length *int64
}

// Life says how long a field lasts.
type Life uint8

// The lives.
const (
	OneRun        Life = iota // until the node finishes or is halted
	UntilReleased             // until it is halted, or its parent ends or releases it
	UntilReset
)

// Counts says what a field's words refer to, where an edit of the tree may change that.
type Counts string

// What words may count.
const (
	Child    Counts = "child"    // the index of the child that the node is at
	Children Counts = "children" // a bit for each child that it is done with
	Items    Counts = "items"    // a place in something that its settings or children give
)

// CleaningField is the field of a TryCatch that is not zero while its last child runs as cleanup.
const CleaningField = "cleaning"

// ActedField is the field of a Sequence or the like that is not zero once a child was not skipped.
const ActedField = "acted"

// WaitingField marks a running node that has yet to begin. No field of a struct has such a name.
const WaitingField = "@waiting"

func (t Tree) children(parent int) iter.Seq2[int, int] {
	return func(yield func(position, child int) bool) {
		position := 0
		for child := parent + 1; child < t[parent].End && yield(position, child); child = t[child].End {
			position++
		}
	}
}

func (t Tree) lastChild(parent int) (last int) {
	for _, child := range t.children(parent) {
		last = child
	}
	return last
}

func (t Tree) isLeaf(n int) bool { return t[n].End == n+1 }

func (t Tree) contains(branch, n int) bool { return branch <= n && n < t[branch].End }

func (t Tree) parents() []int {
	parents := make([]int, len(t))
	parents[0] = identity.None
	for n := range t {
		for _, child := range t.children(n) {
			parents[child] = n
		}
	}
	return parents
}

func (t Tree) forMatching() []identity.Node {
	nodes := make([]identity.Node, len(t))
	for n, parent := range t.parents() {
		nodes[n] = identity.Node{Parent: parent, Type: t[n].Type, Name: t[n].Name, Settings: t[n].Settings}
		if t.isLeaf(n) {
			nodes[n].Kind = 1
		}
	}
	return nodes
}

func (t Tree) path(n int, parents []int) string {
	var labels []string
	for ; n != identity.None; n = parents[n] {
		labels = append(labels, t[n].label())
	}
	slices.Reverse(labels)
	return strings.Join(labels, "/")
}

// outline is a Tree as it is stored. Each node has five numbers: its size, its
// flags, and the places in Texts of its type, its name and its settings.
type outline struct {
	Texts []string `json:"texts"`
	Nodes []int    `json:"nodes"`
}

const numbersPerNode = 5

const (
	isStep = 1 << iota
	inOrder
)

// Outline returns the value of [Instance.Outline] for the tree.
func (t Tree) Outline() json.RawMessage {
	var o outline
	places := map[string]int{}
	placeOf := func(text string) int {
		if _, known := places[text]; !known {
			places[text] = len(o.Texts)
			o.Texts = append(o.Texts, text)
		}
		return places[text]
	}
	for i, n := range t {
		flags := 0
		if n.IsStep {
			flags |= isStep
		}
		if n.InOrder {
			flags |= inOrder
		}
		o.Nodes = append(o.Nodes, n.End-i, flags, placeOf(n.Type), placeOf(n.Name), placeOf(n.Settings))
	}
	data, _ := json.Marshal(o) // strings and numbers always marshal
	return data
}

func readOutline(data json.RawMessage) (Tree, error) {
	var o outline
	if err := json.Unmarshal(data, &o); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	damaged := fmt.Errorf("%w: its outline is no tree", ErrDamaged)
	count := len(o.Nodes) / numbersPerNode
	if count == 0 || len(o.Nodes)%numbersPerNode != 0 || o.Nodes[0] != count {
		return nil, damaged
	}
	tree, open := make(Tree, 0, count), []int{count} // the ends of the branches that the next node is in
	for numbers := range slices.Chunk(o.Nodes, numbersPerNode) {
		for open[len(open)-1] == len(tree) {
			open = open[:len(open)-1]
		}
		size, flags, texts := numbers[0], numbers[1], numbers[2:]
		if size < 1 || size > open[len(open)-1]-len(tree) || slices.Min(texts) < 0 || slices.Max(texts) >= len(o.Texts) {
			return nil, damaged
		}
		open = append(open, len(tree)+size)
		tree = append(tree, Node{
			End: len(tree) + size, IsStep: flags&isStep != 0, InOrder: flags&inOrder != 0,
			Type: o.Texts[texts[0]], Name: o.Texts[texts[1]], Settings: o.Texts[texts[2]],
		})
	}
	return tree, nil
}
