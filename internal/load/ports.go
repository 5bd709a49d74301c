package load

import (
	"slices"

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
	ports := Ports(n, files...)
	if len(ports) == 0 {
		return
	}
	n.Attrs = slices.Clone(n.Attrs) // a copy of the node may share them
	place := map[string]int{}
	for i, attr := range n.Attrs {
		place[attr.Name] = i
	}
	for _, port := range ports {
		i, isGiven := place[port.Name]
		var value string
		if isGiven {
			value = n.Attrs[i].Value
		}
		key, ok := analysis.Key(n, port, value)
		connected := bough.Attr{Name: port.Name, Value: "{" + key + "}"}
		switch {
		case ok && isGiven:
			n.Attrs[i] = connected
		case ok:
			place[port.Name] = len(n.Attrs)
			n.Attrs = append(n.Attrs, connected)
		}
	}
}

// connectModelled connects, in place, each node that a file's models alone declare.
func connectModelled(root *bough.Node, file *btxml.Document) {
	for _, n := range analysis.Nodes(root) {
		if n.Def == nil && n.Kind != bough.KindSubTree {
			Connect(n, file)
		}
	}
}
