// Package render draws trees as SVG, Mermaid and DOT. The viewer shows the same SVG.
package render

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
)

// Tree is a tree ready to draw, with its subtrees expanded.
type Tree struct {
	// Title heads the tree in a picture of several.
	Title string
	// Places lists the nodes, parents before their children.
	Places []Place
}

// Place is a node at one place in a tree.
type Place struct {
	Node   *bough.Node
	Parent int // -1 for the root
	End    int // the index after the last node beneath it
}

// Of returns a tree as it was written. It must be within the limits of a tree, as a resolved one is.
func Of(title string, root *bough.Node) Tree { return Among(nil, title, root) }

// Among is [Of] for one of several trees. It does not expand calls of those with the given titles.
func Among(titles map[string]bool, title string, root *bough.Node) Tree {
	tree := Tree{Title: title}
	var add func(n *bough.Node, parent int)
	add = func(n *bough.Node, parent int) {
		if n == nil {
			return
		}
		at := len(tree.Places)
		tree.Places = append(tree.Places, Place{Node: n, Parent: parent})
		if n.Kind != bough.KindSubTree || !titles[n.ID] {
			for _, child := range n.Children {
				add(child, at)
			}
		}
		tree.Places[at].End = len(tree.Places)
	}
	add(root, -1)
	return tree
}

// OfProgram returns a tree as it was compiled, so that events' nodes index its places.
func OfProgram(program *bough.Program) Tree {
	places := make([]Place, len(program.Nodes()))
	for i, n := range program.Nodes() {
		places[i] = Place{Node: n.Node, Parent: -1, End: n.End}
		if n.Parent != nil {
			places[i].Parent = n.Parent.Index
		}
	}
	return Tree{Places: places}
}

// Role is how a node is drawn.
type Role string

// The roles. A leaf of unknown kind is an action.
const (
	Action    Role = "action"
	Condition Role = "condition"
	Control   Role = "control"
	Decorator Role = "decorator"
	SubTree   Role = "subtree"
)

// RoleOf returns a node's role, judged by its children if its kind is unknown.
func RoleOf(n *bough.Node) Role {
	switch {
	case n.Kind == bough.KindSubTree:
		return SubTree
	case n.Kind == bough.KindControl || len(n.Children) > 1:
		return Control
	case n.Kind == bough.KindDecorator || len(n.Children) == 1:
		return Decorator
	case n.Kind == bough.KindCondition:
		return Condition
	}
	return Action
}

// Ports returns a node's ports and guards, without editors' metadata.
func Ports(n *bough.Node) []bough.Attr {
	var ports []bough.Attr
	for _, a := range n.Attrs {
		if !strings.HasPrefix(a.Name, "_") || a.Name == "_autoremap" || n.IsScript(a.Name) {
			ports = append(ports, a)
		}
	}
	return ports
}

// face is the text on a node, free of control characters.
type face struct {
	role     Role
	symbol   string
	reactive bool
	label    string
	details  []string // its ID if it has a name, then its ports
}

// portColumns keeps a long script from widening a whole picture.
const portColumns = 56

func faceOf(n *bough.Node) face {
	f := face{role: RoleOf(n), label: printable(n.Label())}
	f.symbol, f.reactive = symbolOf(n.ID, f.role)
	if n.Label() != n.ID {
		f.details = append(f.details, printable(n.ID))
	}
	f.details = append(f.details, portLines(Ports(n))...)
	return f
}

// portLines gives each port a line, unless there are many and they are short.
func portLines(ports []bough.Attr) (lines []string) {
	const many, sharedColumns = 3, 40
	for _, port := range ports {
		text, last := cells.Truncate(portText(port), portColumns, "…"), len(lines)-1
		if len(ports) >= many && last >= 0 && cells.StringWidth(lines[last]+text) <= sharedColumns {
			lines[last] += " · " + text
		} else {
			lines = append(lines, text)
		}
	}
	return lines
}

// cells measures text the same way in every locale.
var cells = &runewidth.Condition{StrictEmojiNeutral: true}

func portText(port bough.Attr) string {
	return printable(port.Name + ": " + strings.Join(strings.Fields(port.Value), " "))
}

// nonCharacters are valid in Go but not in XML.
var nonCharacters = strings.NewReplacer("\uFFFE", `\ufffe`, "\uFFFF", `\uffff`)

func printable(s string) string { return nonCharacters.Replace(plain.Text(s)) }

func symbolOf(id string, role Role) (symbol string, reactive bool) {
	switch {
	case role == Decorator:
		return "◇", false
	case role == SubTree:
		return "⊞", false
	case role != Control:
		return "", false
	case strings.Contains(id, "Parallel"):
		symbol = "⇉"
	case strings.Contains(id, "Sequence"):
		symbol = "→"
	case strings.Contains(id, "Fallback") || id == "Selector":
		symbol = "?"
	default:
		symbol = "⋔"
	}
	if strings.HasPrefix(id, "Reactive") || id == "WhileDoElse" {
		return "R" + symbol, true
	}
	return symbol, false
}

// lines returns the text for formats that have no place for a symbol but the first line.
func (f face) lines() []string {
	return append([]string{strings.TrimPrefix(f.symbol+" ", " ") + f.label}, f.details...)
}
