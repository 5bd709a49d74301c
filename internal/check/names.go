package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/plain"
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

// meantNode returns the known node that n's ID is likely a slip for, or "", and whether that is beyond doubt.
func (c *checker) meantNode(n *bough.Node) (meant string, sure bool) {
	isParent := len(n.Children) > 0
	meant = c.nodeLookalikes().meant(n.ID)
	sure = c.Registry.Lookup(meant) != nil && (isParent || len(meant) >= distinctive)
	if meant == "" && isParent && len(n.ID) >= distinctive {
		// There are few control nodes, and their names are long, so two slips still tell.
		if nearest := plain.Nearest(n.ID, c.Registry.IDs()); twoSlipsApart(n.ID, nearest) {
			meant = nearest
		}
	}
	if meant == "" || c.takesChildren(meant) != isParent {
		return "", false
	}
	return meant, sure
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
	switch meant, sure := l.meantNode(n); {
	case version3Nodes[n.ID] != "":
		l.report(n, ruleLoad, "version 4 has no %s; use %s", n.ID, version3Nodes[n.ID])
	case analysis.Given(n, "ID") != "" && tags.meant(n.ID) != "":
		l.report(n, ruleLoad, "unknown node %q; did you mean %q?", n.ID, tags.meant(n.ID))
	case sure:
		l.report(n, ruleLoad, "unknown node %q; did you mean %q?", n.ID, meant)
	case meant != "":
		l.report(n, ruleUnknownNode, "nothing declares %q, so the tree will not load unless your program registers it; did you mean %q?", n.ID, meant)
	case len(n.Children) == 0 && n.Kind == bough.KindUnknown && l.doc.Tree(n.ID) != nil && !l.called[n.ID] && n.ID != l.top:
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
	required   []string   // the inputs that have no default
	lookalikes lookalikes // made when first needed
}

func (c *checker) declarationOf(model *btxml.Model) *declaration {
	d := c.declarations[model]
	if d == nil {
		d = &declaration{ports: map[string]btxml.PortModel{}}
		for _, port := range model.Ports {
			d.ports[port.Name] = port
			if port.Direction == bough.Input && port.Default == "" {
				d.required = append(d.required, port.Name)
			}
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

// checkPorts finds the ports that a node's model lacks. Models are often out of date, so
// such a port is a mistake only if it looks like a declared one, or may stand for one.
func (l *linter) checkPorts(n *bough.Node) {
	model := l.doc.Model(n.ID)
	if model == nil || n.Def != nil || n.Kind == bough.KindSubTree {
		return
	}
	var strays []string
	for _, attr := range n.Attrs {
		if analysis.IsPort(attr.Name) && attr.Name != "ID" && !l.hasPort(n, attr.Name) && meantSpecial(attr.Name) == "" {
			strays = append(strays, attr.Name)
		}
	}
	for _, stray := range strays {
		meant := l.declarationOf(model).meant(stray)
		if meant == "" && len(strays) == 1 {
			meant = l.declarationOf(model).onlyMissingPort(n)
		}
		if meant != "" {
			l.report(n, ruleUnknownPort, "the model of %s has no port %q, so the tree will not load if the model is right; did you mean %q?", n.ID, stray, meant)
		}
	}
}

// onlyMissingPort returns the one input that has no default and that n leaves out, or "".
func (d *declaration) onlyMissingPort(n *bough.Node) (missing string) {
	set := attributeNames(n)
	for _, port := range d.required {
		if set[port] {
			continue
		}
		if missing != "" {
			return ""
		}
		missing = port
	}
	return missing
}
