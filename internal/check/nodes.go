package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/script"
	"github.com/bough/bough/nav2"
)

const autoremap = "_autoremap"

var nav2Nodes = nav2.Nodes()

// typeOf returns the ID of a node whose behavior is known, and "" for users' own
// nodes and those with a wrong number of children.
func typeOf(n *bough.Node) string {
	def := n.Def
	if def == nil || !def.Shape.Fits(len(n.Children)) {
		return ""
	}
	if def.Builtin || slices.ContainsFunc(nav2Nodes, func(known *bough.Node) bool { return known.Def == def }) {
		return def.ID
	}
	return ""
}

// isCall reports whether n is a SubTree whose tree was found.
func isCall(n *bough.Node) bool { return typeOf(n) == "SubTree" }

// isPort is false for guards and editors' metadata.
func isPort(attribute string) bool { return !strings.HasPrefix(attribute, "_") }

// mention names a node in a message about another, with its line if its label would not find it.
func mention(n *bough.Node) string {
	if n.Name == "" && n.Kind != bough.KindSubTree && len(n.Children) > 0 && n.Pos.Line > 0 {
		return fmt.Sprintf("the %s on line %d", n.ID, n.Pos.Line)
	}
	return n.Label()
}

// given returns an attribute, or "" if it is absent or blank.
func given(n *bough.Node, attribute string) string {
	value, _ := n.Attr(attribute)
	return strings.TrimSpace(value)
}

// constant returns an attribute's value or its port's default, unless that comes from the blackboard.
func constant[T any](n *bough.Node, attribute string) (value T, ok bool) {
	text := given(n, attribute)
	if text == "" && n.Def != nil {
		if i := slices.IndexFunc(n.Def.Ports, func(p bough.Port) bool { return p.Name == attribute }); i >= 0 {
			text = n.Def.Ports[i].Default
		}
	}
	if _, isKey := board.ParseKey(attribute, text); isKey || text == "" {
		return value, false
	}
	value, err := board.Decoder[T]()(board.Literal(text))
	return value, err == nil
}

// is reports whether an attribute is sure to have the given value.
func is[T comparable](n *bough.Node, attribute string, want T) bool {
	value, ok := constant[T](n, attribute)
	return ok && value == want
}

// uses returns what a script does. One that does not parse does nothing: loading reports it.
func (c *checker) uses(source string) script.Uses {
	uses, known := c.scripts[source]
	if !known {
		uses, _ = script.Inspect(source)
		c.scripts[source] = uses
	}
	return uses
}

// answers reports whether a script may be true, and whether it may be false.
func (c *checker) answers(source string) (yes, no bool) {
	uses := c.uses(source)
	return !uses.Constant || uses.Truth, !uses.Constant || !uses.Truth
}

// distinct lists the nodes of some trees, each once however often its tree is called.
func distinct(roots []*bough.Node) (nodes []*bough.Node) {
	entered := map[*bough.Node]bool{nil: true}
	for _, root := range roots {
		walk(root, entered, func(n *bough.Node) { nodes = append(nodes, n) })
	}
	return nodes
}

// walk visits the nodes of a tree and of those that it calls, parents first, but for the roots that have been entered.
func walk(root *bough.Node, entered map[*bough.Node]bool, visit func(*bough.Node)) {
	if entered[root] {
		return
	}
	entered[root] = true
	var descend func(*bough.Node)
	descend = func(n *bough.Node) {
		visit(n)
		if isCall(n) {
			walk(n.Children[0], entered, visit)
			return
		}
		for _, child := range n.Children {
			descend(child)
		}
	}
	descend(root)
}
