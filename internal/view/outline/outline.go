// Package outline draws trees as indented text.
package outline

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
)

// Tree is a tree with its ID.
type Tree struct {
	ID   string
	Root *bough.Node
}

type printer struct {
	*bufio.Writer
	color bool
	drawn map[string]bool // trees, by ID
}

// Write draws trees one below another. A subtree is drawn once: beneath its
// first call, unless it is one of the trees.
func Write(w io.Writer, color bool, trees ...Tree) error {
	p := printer{bufio.NewWriter(w), color, map[string]bool{}}
	for _, tree := range trees {
		p.drawn[tree.ID] = true
	}
	for i, tree := range trees {
		if i > 0 {
			p.WriteString("\n")
		}
		p.WriteString(p.paint("1", tree.ID) + "\n")
		p.children([]*bough.Node{tree.Root}, nil)
	}
	return p.Flush()
}

func (p printer) children(nodes []*bough.Node, indent []byte) {
	for i, n := range nodes {
		branch, below := "├── ", "│   "
		if i == len(nodes)-1 {
			branch, below = "└── ", "    "
		}
		repeated := n.Kind == bough.KindSubTree && len(n.Children) > 0 && p.drawn[n.ID]
		p.Write(indent)
		p.WriteString(branch + plain.Text(n.Label()) + p.paint("2", details(n, repeated)) + "\n")
		if n.Kind == bough.KindSubTree {
			p.drawn[n.ID] = true
		}
		if !repeated {
			p.children(n.Children, append(indent, below...))
		}
	}
}

// details says what a label does not: the node's type, and its ports and guards.
func details(n *bough.Node, repeated bool) string {
	var facts []string
	if n.Kind == bough.KindSubTree || n.Kind == bough.KindCondition {
		facts = append(facts, strings.ToLower(n.Kind.String()))
	}
	if n.Label() != n.ID {
		facts = append(facts, n.ID)
	}
	text := strings.Join(facts, " ")
	if repeated {
		text += ", drawn elsewhere"
	}
	var out strings.Builder
	if text != "" {
		out.WriteString(" (" + text + ")")
	}
	for _, attr := range render.Ports(n) {
		out.WriteString(" " + attr.Name + `="` + attr.Value + `"`)
	}
	return out.String()
}

func (p printer) paint(code, text string) string {
	text = plain.Text(text)
	if !p.color || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

var directions = map[bough.Direction]string{bough.Input: "in", bough.Output: "out", bough.InputOutput: "inout"}

// Palette lists declared nodes with their ports.
func Palette(w io.Writer, color bool, models []*btxml.Model) error {
	p := printer{Writer: bufio.NewWriter(w), color: color}
	for _, model := range models {
		fmt.Fprintf(p, "%s (%s)\n", p.paint("1", model.ID), strings.ToLower(model.Kind.String()))
		for _, port := range model.Ports {
			text := fmt.Sprintf("    %-5s %s", directions[port.Direction], port.Name)
			for _, part := range [][2]string{{": ", port.Type}, {" = ", port.Default}, {"  # ", strings.Join(strings.Fields(port.Doc), " ")}} {
				if part[1] != "" {
					text += part[0] + part[1]
				}
			}
			fmt.Fprintln(p, plain.Text(text))
		}
	}
	return p.Flush()
}
