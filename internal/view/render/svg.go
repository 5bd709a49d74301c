package render

import (
	"bufio"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"io"
	"strconv"
)

// CSS styles the SVG for light and dark pages.
//
//go:embed picture.css
var CSS string

const (
	margin       = 24
	titleHeight  = 40
	cornerRadius = 6
)

// SVG writes trees, one beneath another, as a picture that needs no other file.
func SVG(w io.Writer, trees ...Tree) error {
	heading := 0
	if len(trees) > 1 {
		heading = titleHeight
	}
	layouts := make([]*layout, len(trees))
	width, height := 0, margin
	for i, tree := range trees {
		layouts[i] = layOut(tree, View{})
		width = max(width, layouts[i].width)
		if heading > 0 {
			width = max(width, int(labelWidth(printable(tree.Title))*1.25))
		}
		height += heading + layouts[i].height + margin
	}
	out := bufio.NewWriter(w)
	openSVG(out, width+2*margin, height)
	fmt.Fprintf(out, "<style>\n%s</style>\n<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n", CSS)
	top := margin
	for i, l := range layouts {
		if heading > 0 {
			writeText(out, "heading", margin, top+22, printable(trees[i].Title))
		}
		l.write(out, trees[i], top+heading)
		top += heading + l.height + margin
	}
	out.WriteString("</svg>\n")
	return out.Flush()
}

// Inline writes a tree as an SVG element for a page that has [CSS]. Nodes and the
// edges to them have their place in data-place.
func Inline(w io.Writer, tree Tree, view View) error {
	l := layOut(tree, view)
	out := bufio.NewWriter(w)
	openSVG(out, l.width+2*margin, l.height+2*margin)
	l.write(out, tree, margin)
	out.WriteString("</svg>\n")
	return out.Flush()
}

func openSVG(out *bufio.Writer, width, height int) {
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" class="bough" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">`+"\n", width, height)
}

func (l *layout) write(out *bufio.Writer, tree Tree, top int) {
	fmt.Fprintf(out, "<g class=\"tree %s\" transform=\"translate(%d %d)\">\n<g class=\"edges\">\n", l.direction, margin, top)
	for _, b := range l.boxes {
		for _, child := range b.children {
			fmt.Fprintf(out, "<path class=\"edge\" data-place=\"%d\" d=\"%s\"/>\n", child.place, l.edge(b, child))
		}
	}
	out.WriteString("</g>\n")
	for _, b := range l.boxes {
		writeNode(out, b, tree.Places[b.place])
	}
	out.WriteString("</g>\n")
}

// edge returns a path that leaves the parent, runs along the bend and turns in to the child.
func (l *layout) edge(parent, child *box) string {
	point := func(across, along int) string {
		if l.direction == Right {
			across, along = along, across
		}
		return strconv.Itoa(across) + " " + strconv.Itoa(along)
	}
	_, parentAt, _, length := l.axes(parent)
	_, childAt, _, _ := l.axes(child)
	from, to, bend := l.centre(parent), l.centre(child), parent.bend
	start, end := "M"+point(from, *parentAt+length), "L"+point(to, *childAt)
	if from == to {
		return start + end
	}
	turn := cornerRadius * cmp.Compare(to, from)
	return start + "L" + point(from, bend-cornerRadius) + "Q" + point(from, bend) + " " + point(from+turn, bend) +
		"L" + point(to-turn, bend) + "Q" + point(to, bend) + " " + point(to, bend+cornerRadius) + end
}

var radii = map[Role]int{Action: 2, Condition: rowHeight / 2, Control: 8, Decorator: 8, SubTree: 8}

func writeNode(out *bufio.Writer, b *box, place Place) {
	class := string(b.role)
	if b.reactive {
		class += " reactive"
	}
	fmt.Fprintf(out, `<g class="node %s" data-place="%d" transform="translate(%d %d)"><title>%s`, class, b.place, b.x, b.y, html.EscapeString(b.label))
	for _, port := range Ports(place.Node) {
		out.WriteString("\n" + html.EscapeString(portText(port)))
	}
	out.WriteString("</title>")
	if b.hidden > 0 {
		fmt.Fprintf(out, `<rect class="stack" x="4" y="4" width="%d" height="%d" rx="%d"/>`, b.w, b.h, radii[b.role])
	}
	fmt.Fprintf(out, `<rect class="card" width="%d" height="%d" rx="%d"/>`, b.w, b.h, radii[b.role])
	if b.symbol != "" {
		fmt.Fprintf(out, `<rect class="chip" x="%d" y="%[1]d" width="%d" height="%d" rx="5"/>`, chipInset, b.chipWidth(), chipHeight)
		writeText(out, "symbol", chipInset+b.chipWidth()/2, 22, b.symbol)
	}
	writeText(out, "label", b.textInset(), 21, b.label)
	for i, line := range b.details {
		writeText(out, "detail", b.textInset(), 23+detailHeight*(i+1), line)
	}
	out.WriteString("</g>\n")
}

func writeText(out *bufio.Writer, class string, x, y int, text string) {
	fmt.Fprintf(out, `<text class="%s" x="%d" y="%d">%s</text>`, class, x, y, html.EscapeString(text))
}
