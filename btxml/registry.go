package btxml

import (
	"iter"
	"sync"

	"github.com/bough/bough"
)

// Registry says what the nodes in a file do. The built-in nodes are always in
// it, and a nil *Registry holds just those. Once filled it may be used from
// several goroutines.
type Registry struct {
	nodes map[string]*bough.Node
}

var builtins = sync.OnceValue(func() map[string]*bough.Node {
	nodes := map[string]*bough.Node{}
	for _, def := range bough.Builtins() {
		nodes[def.ID] = def.New()
	}
	return nodes
})

// NewRegistry returns a registry of the given nodes. See [Registry.Add].
func NewRegistry(nodes ...*bough.Node) *Registry {
	return new(Registry).Add(nodes...)
}

// Add registers each node's type under the node's ID, in place of a built-in
// or an earlier node of that ID. Attributes set with [bough.Node.With] apply
// wherever a file leaves them out. Add returns r.
func (r *Registry) Add(nodes ...*bough.Node) *Registry {
	if r.nodes == nil {
		r.nodes = make(map[string]*bough.Node, len(nodes))
	}
	for _, node := range nodes {
		r.nodes[node.ID] = node
	}
	return r
}

// Lookup returns the type of node with the given ID, or nil.
func (r *Registry) Lookup(id string) *bough.Def {
	if node := r.node(id); node != nil {
		return node.Def
	}
	return nil
}

func (r *Registry) node(id string) *bough.Node {
	if r != nil {
		if node := r.nodes[id]; node != nil {
			return node
		}
	}
	return builtins()[id]
}

// IDs yields every ID that [Registry.Lookup] knows, in no order.
func (r *Registry) IDs() iter.Seq[string] {
	return func(yield func(string) bool) {
		for id, node := range builtins() {
			if r.node(id) == node && !yield(id) {
				return
			}
		}
		if r == nil {
			return
		}
		for id := range r.nodes {
			if !yield(id) {
				return
			}
		}
	}
}
