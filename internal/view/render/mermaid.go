package render

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var mermaidShapes = map[Role]string{
	Action: `["%s"]`, Condition: `(["%s"])`, Control: `("%s")`, Decorator: `{{"%s"}}`, SubTree: `[["%s"]]`,
}

// Mermaid writes trees as one Mermaid flowchart.
func Mermaid(w io.Writer, trees ...Tree) error {
	out := bufio.NewWriter(w)
	if growsRight(trees) {
		out.WriteString("flowchart LR\n")
	} else {
		out.WriteString("flowchart TD\n")
	}
	first := 0
	for i, tree := range trees {
		if len(trees) > 1 {
			fmt.Fprintf(out, "  subgraph tree%d [\"%s\"]\n", i, mermaidText(printable(tree.Title)))
		}
		writeMermaidNodes(out, tree, first)
		if len(trees) > 1 {
			out.WriteString("  end\n")
		}
		first += len(tree.Places)
	}
	return out.Flush()
}

func writeMermaidNodes(out *bufio.Writer, tree Tree, first int) {
	for i, place := range tree.Places {
		f := faceOf(place.Node)
		lines := f.lines()
		for j, line := range lines {
			lines[j] = mermaidText(line)
		}
		fmt.Fprintf(out, "  n%d"+mermaidShapes[f.role]+"\n", first+i, strings.Join(lines, "<br>"))
		if place.Parent >= 0 {
			fmt.Fprintf(out, "  n%d --> n%d\n", first+place.Parent, first+i)
		}
	}
}

// mermaidText spells as an entity whatever Mermaid could take for HTML, Markdown,
// mathematics, an icon, a directive or the end of the label.
func mermaidText(s string) string {
	if s == "" {
		return "#32;"
	}
	var out strings.Builder
	runes := []rune(s)
	isWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		switch {
		case isWord(i), r > unicode.MaxLatin1, strings.ContainsRune(" ?,/{}", r),
			strings.ContainsRune("_.-", r) && isWord(i-1) && isWord(i+1):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	// Mermaid drops any line with "direction LR" in it, even within quotes.
	return directionWord.ReplaceAllStringFunc(out.String(), func(match string) string {
		space, _ := utf8.DecodeLastRuneInString(match)
		return fmt.Sprintf("direction#%d;", space)
	})
}

var directionWord = regexp.MustCompile(`direction[\pZ\x{FEFF}]`)

// growsRight reports whether any of the trees is too wide to draw from the top down.
func growsRight(trees []Tree) bool {
	for _, tree := range trees {
		if layOut(tree, View{}).direction == Right {
			return true
		}
	}
	return false
}
