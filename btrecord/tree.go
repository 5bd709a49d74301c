package btrecord

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/bough/bough"
)

// tree is a recorded tree. It is converted either way only when that is needed,
// and never in a tick.
type tree struct {
	size    int  // in nodes
	version byte // of the format that its blocks are in
	program func() *bough.Program
	data    func() []byte
}

// The flags of a stored node.
const (
	isConcurrent byte = 1 << iota
	isBuiltin
)

func liveTree(p *bough.Program) *tree {
	return &tree{
		size:    len(p.Nodes()),
		version: Version,
		program: func() *bough.Program { return p },
		data:    func() []byte { return appendTree(nil, p.Nodes()) },
	}
}

func appendTree(data []byte, nodes []*bough.NodeInfo) []byte {
	for _, info := range nodes {
		n := info.Node
		var flags byte
		if n.Def.Shape.Concurrent {
			flags |= isConcurrent
		}
		if n.Def.Builtin {
			flags |= isBuiltin
		}
		data = appendText(appendText(append(data, byte(n.Kind), flags), n.ID), n.Name)
		data = appendNumber(appendText(data, n.Pos.File), max(n.Pos.Line, 0))
		data = appendNumber(data, len(n.Attrs))
		for _, attr := range n.Attrs {
			data = appendText(appendText(data, attr.Name), attr.Value)
		}
		data = appendNumber(data, len(info.Children))
	}
	return data
}

// storedTree checks a stored tree, and keeps only its bytes.
func storedTree(data []byte, version byte) (*tree, error) {
	r := treeReader{decoder: decoder{data: data}}
	r.node(1)
	if len(r.data) > 0 {
		r.fail(errors.New("the tree has two roots"))
	}
	return &tree{
		size:    r.size,
		version: version,
		program: sync.OnceValue(func() *bough.Program { return rebuild(data) }),
		data:    func() []byte { return data },
	}, r.err
}

type treeReader struct {
	decoder
	size int
	// visit, if set, gets each node, parents first, and how many children it has.
	visit func(n *bough.Node, flags byte, children int)
}

func (r *treeReader) node(depth int) {
	r.size++
	if r.size > bough.MaxNodes || depth > bough.MaxDepth {
		r.fail(fmt.Errorf("the tree has more than %d nodes or %d levels", bough.MaxNodes, bough.MaxDepth))
	}
	n := &bough.Node{Kind: bough.Kind(r.below(int64(bough.KindSubTree)+1, "kind of node"))}
	flags := r.byte()
	n.ID, n.Name = r.text(), r.text()
	n.Pos = bough.Pos{File: r.text(), Line: int(r.below(math.MaxInt32, "line"))}
	for range r.count(2) {
		attr := bough.Attr{Name: r.text(), Value: r.text()}
		if r.visit != nil {
			n.Attrs = append(n.Attrs, attr)
		}
	}
	children := r.count(1)
	if r.visit != nil {
		r.visit(n, flags, children)
	}
	for ; children > 0 && r.err == nil; children-- {
		r.node(depth + 1)
	}
}
