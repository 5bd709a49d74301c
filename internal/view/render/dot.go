package render

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
)

var dotShapes = map[Role]string{
	Action:    "shape=box",
	Condition: "shape=ellipse",
	Control:   "shape=box, style=rounded",
	Decorator: "shape=hexagon",
	SubTree:   "shape=box, peripheries=2",
}

// Graphviz reads backslashes and HTML entities even in a quoted label.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)

// dotLineLength keeps a line under the 16 kB that Graphviz can read, and within the width that it can lay out.
const dotLineLength = 1000

func dotLabel(lines ...string) string {
	var wrapped []string
	for _, line := range lines {
		for part := range slices.Chunk([]rune(line), dotLineLength) {
			wrapped = append(wrapped, string(part))
		}
	}
	return dotEscapes.Replace(strings.Join(wrapped, "\n"))
}

// DOT writes trees as one Graphviz graph.
func DOT(w io.Writer, trees ...Tree) error {
	out := bufio.NewWriter(w)
	out.WriteString("digraph bough {\n  ordering=out;\n")
	if growsRight(trees) {
		out.WriteString("  rankdir=LR;\n")
	}
	out.WriteString("  node [fontname=\"Helvetica\", fontsize=11];\n  edge [arrowhead=none];\n")
	first := 0
	for i, tree := range trees {
		if len(trees) > 1 {
			fmt.Fprintf(out, "  subgraph cluster%d {\n  label=\"%s\";\n", i, dotLabel(printable(tree.Title)))
		}
		writeDOTNodes(out, tree, first)
		if len(trees) > 1 {
			out.WriteString("  }\n")
		}
		first += len(tree.Places)
	}
	out.WriteString("}\n")
	return out.Flush()
}

func writeDOTNodes(out *bufio.Writer, tree Tree, first int) {
	for i, place := range tree.Places {
		f := faceOf(place.Node)
		fmt.Fprintf(out, "  n%d [label=\"%s\", %s];\n", first+i, dotLabel(f.lines()...), dotShapes[f.role])
		if place.Parent >= 0 {
			fmt.Fprintf(out, "  n%d -> n%d;\n", first+place.Parent, first+i)
		}
	}
}
