package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

// version3Nodes gives what took the place of nodes that a version 4 file cannot have.
var version3Nodes = map[string]string{
	"SequenceStar": "SequenceWithMemory", "SubTreePlus": "SubTree", "ParallelNode": "Parallel",
	"BlackboardCheckInt": "Precondition", "BlackboardCheckDouble": "Precondition",
	"BlackboardCheckString": "Precondition", "BlackboardCheckBool": "Precondition",
}

// tags are the elements that give a node's ID in an attribute.
var tags = lookalikesOf(slices.Values([]string{"Action", "Condition", "Control", "Decorator", "SubTree"}))

// knownIDs yields the IDs of the nodes that are registered or declared.
func (c *checker) knownIDs(yield func(string) bool) {
	for id := range c.Registry.IDs() {
		if !yield(id) {
			return
		}
	}
	for _, model := range c.doc.Models {
		if model.Kind != bough.KindSubTree && !yield(model.ID) {
			return
		}
	}
}

// nodeUse is an ID as a leaf's, or as a parent's.
type nodeUse struct {
	id       string
	isParent bool
}

// meantNode returns the known node that an ID is likely a slip for, or "".
func (c *checker) meantNode(use nodeUse) string {
	meant, known := c.meant[use]
	if known {
		return meant
	}
	meant = c.nodeLookalikes().meant(use.id)
	// There are few control nodes, and their names are long, so two slips still tell.
	if use.isParent && len(use.id) >= distinctive {
		for form := range forms(use.id) {
			meant = cmp.Or(meant, c.nodeLookalikes().meant(form))
		}
	}
	if meant != "" && c.takesChildren(meant) != use.isParent {
		meant = ""
	}
	c.meant[use] = meant
	return meant
}

// distinctive is the length from which a name is unlikely to be near another by chance.
const distinctive = 8

func (c *checker) takesChildren(id string) bool {
	if def := c.Registry.Lookup(id); def != nil {
		return def.Shape.Max != 0
	}
	kind := c.doc.Model(id).Kind
	return kind == bough.KindControl || kind == bough.KindDecorator
}

// checkID looks at a node that nothing defines or declares. That is normal,
// since the program registers its own, unless it looks like something else.
func (l *linter) checkID(n *bough.Node) {
	if n.Def != nil || n.Kind == bough.KindSubTree || l.doc.Model(n.ID) != nil {
		return
	}
	isParent := len(n.Children) > 0
	switch meant := l.meantNode(nodeUse{n.ID, isParent}); {
	case version3Nodes[n.ID] != "":
		l.report(n, ruleLoad, "version 4 has no %s; use %s", n.ID, version3Nodes[n.ID])
	case given(n, "ID") != "" && tags.meant(n.ID) != "":
		l.report(n, ruleLoad, "unknown node %q; did you mean %q?", n.ID, tags.meant(n.ID))
	case l.Registry.Lookup(meant) != nil && (isParent || len(meant) >= distinctive):
		l.report(n, ruleLoad, "unknown node %q; did you mean %q?", n.ID, meant)
	case meant != "":
		l.report(n, ruleUnknownNode, "nothing declares %q, so the tree will not load unless your program registers it; did you mean %q?", n.ID, meant)
	case !isParent && n.Kind == bough.KindUnknown && l.doc.Tree(n.ID) != nil && !l.checking[n.ID]:
		l.report(n, ruleUnknownNode, "%q is a tree, so this will not load unless your program has such a node too; to call the tree, write <SubTree ID=%[1]q/>", n.ID)
	}
}

// checkChildren holds a user's node to the kind that its tag or its model gives it.
func (l *linter) checkChildren(n *bough.Node) {
	if n.Def != nil {
		return
	}
	var shape bough.Shape
	switch count := len(n.Children); {
	case n.Kind == bough.KindDecorator && count != 1:
		shape = bough.Shape{Min: 1, Max: 1}
	case n.Kind == bough.KindControl && count == 0 && n.ID != "BehaviorTree": // an empty tree is reported already
		shape = bough.Shape{Min: 1, Max: -1}
	case n.Kind != bough.KindAction && n.Kind != bough.KindCondition || count == 0:
		return
	}
	l.report(n, ruleLoad, "the %s %s takes %s, not %d", strings.ToLower(n.Kind.String()), n.ID, shape, len(n.Children))
}

// declaration is a model's ports, by name.
type declaration struct {
	ports      map[string]btxml.PortModel
	lookalikes lookalikes // made when first needed
}

func (c *checker) declarationOf(model *btxml.Model) *declaration {
	d := c.declarations[model]
	if d == nil {
		d = &declaration{ports: map[string]btxml.PortModel{}}
		for _, port := range model.Ports {
			d.ports[port.Name] = port
		}
		c.declarations[model] = d
	}
	return d
}

func (d *declaration) meant(port string) string {
	if d.lookalikes == nil {
		d.lookalikes = lookalikesOf(maps.Keys(d.ports))
	}
	return d.lookalikes.meant(port)
}

// checkPorts finds the ports that their nodes' models lack. Models are often out of date,
// so such a port is a mistake only if it looks like a declared one, or is the tree's only one.
func (l *linter) checkPorts(nodes []*bough.Node) {
	const message = "the model of %s has no port %q, so the tree will not load if the model is right; "
	var strays int
	var stray *bough.Node
	var port string
	for _, n := range nodes {
		model := l.doc.Model(n.ID)
		if model == nil || n.Def != nil || n.Kind == bough.KindSubTree {
			continue
		}
		for _, attr := range n.Attrs {
			if !isPort(attr.Name) || attr.Name == "ID" || l.hasPort(n, attr.Name) || meantSpecial(attr.Name) != "" {
				continue
			}
			if meant := l.declarationOf(model).meant(attr.Name); meant != "" {
				l.report(n, ruleUnknownPort, message+"did you mean %q?", n.ID, attr.Name, meant)
			} else {
				strays, stray, port = strays+1, n, attr.Name
			}
		}
	}
	if strays == 1 {
		l.report(stray, ruleUnknownPort, message+"remove the attribute, or update the model", stray.ID, port)
	}
}
