package load

import (
	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
)

// Ports returns a node's ports as its code declares them, else as the first file that does.
func Ports(n *bough.Node, files ...*btxml.Document) (ports []bough.Port) {
	if n.Def != nil {
		return n.Def.Ports
	}
	for _, file := range files {
		if model := file.Model(n.ID); model != nil {
			for _, p := range model.Ports {
				ports = append(ports, bough.Port{Name: p.Name, Direction: p.Direction, Default: p.Default})
			}
			break
		}
	}
	return ports
}

// Connect writes into a node the keys that its declaration implies, as by a
// default, since a stand-in has no declaration.
func Connect(n *bough.Node, files ...*btxml.Document) {
	for _, port := range Ports(n, files...) {
		if key, ok := analysis.Key(n, port); ok {
			*n = *n.With(port.Name, "{"+key+"}")
		}
	}
}

// connectModelled connects, in place, each node that a file's models alone declare.
func connectModelled(n *bough.Node, file *btxml.Document) {
	if n.Def == nil && n.Kind != bough.KindSubTree {
		Connect(n, file)
	}
	for _, child := range n.Children {
		connectModelled(child, file)
	}
}
