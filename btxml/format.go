package btxml

import (
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/load/xmldoc"
)

// The format's own elements and attributes.
const (
	rootTag    = "root"
	treeTag    = "BehaviorTree"
	modelsTag  = "TreeNodesModel"
	includeTag = "include"
	subTreeTag = "SubTree"

	formatAttr    = "BTCPP_format"
	mainAttr      = "main_tree_to_execute"
	idAttr        = "ID"
	nameAttr      = "name"
	autoremapAttr = facts.Autoremap
	privateAttr   = facts.SharePrivate
)

// isScriptAttr reports whether an attribute holds a script on any node, as a guard does.
var isScriptAttr = new(bough.Node).IsScript

// tagKind returns the kind that a tag such as <Action ID="X"/> states.
// A tag that is itself the node's ID, such as <X/>, states none.
func tagKind(e *xmldoc.Element) bough.Kind {
	for kind := bough.KindAction; kind <= bough.KindSubTree; kind++ {
		if e.Name == kind.String() {
			return kind
		}
	}
	return bough.KindUnknown
}

// nodeID returns the ID of the node that an element stands for.
func nodeID(e *xmldoc.Element) string {
	if tagKind(e) == bough.KindUnknown {
		return e.Name
	}
	return trimmed(e, idAttr)
}

func trimmed(e *xmldoc.Element, attr string) string { return strings.TrimSpace(e.Get(attr)) }

// isPort reports whether an attribute is a port, and not a node's name, a guard or metadata.
func isPort(name string) bool { return name != idAttr && name != nameAttr && name[0] != '_' }

func isTrue(value string) bool {
	value = strings.TrimSpace(value)
	return value == "1" || strings.EqualFold(value, "true")
}

// walkNodes calls visit for every node of every tree in a file, children first.
func walkNodes(root *xmldoc.Element, visit func(*xmldoc.Element)) {
	for tree := range root.Named(treeTag) {
		tree.Walk(visit)
	}
}

// element returns a new element, given its attributes as names and values in turn.
func element(name string, attrs ...string) *xmldoc.Element {
	e := &xmldoc.Element{Name: name}
	for i := 0; i < len(attrs); i += 2 {
		e.Set(attrs[i], attrs[i+1])
	}
	return e
}

// over gives an element its children.
func over(e *xmldoc.Element, children ...*xmldoc.Element) *xmldoc.Element {
	e.Children = children
	return e
}
