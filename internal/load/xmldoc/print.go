package xmldoc

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxIndent keeps the output of a very deep tree in step with its size.
const maxIndent = 40

// Write writes the document as well-formed XML in UTF-8.
func (d *Document) Write(w io.Writer) error {
	p := printer{bufio.NewWriter(w)}
	p.WriteString(`<?xml version="1.0" encoding="UTF-8"?>` + "\n")
	p.element(d.Root, 0)
	p.asides(d.After, 0)
	return p.Flush()
}

// String returns the element as XML.
func (e *Element) String() string {
	var text strings.Builder
	p := printer{bufio.NewWriterSize(&text, 64)}
	p.element(e, 0)
	p.Flush()
	return strings.TrimSpace(text.String())
}

// printer leaves errors to Flush, which returns the first.
type printer struct{ *bufio.Writer }

func (p printer) indent(depth int) {
	for range min(depth, maxIndent) {
		p.WriteString("  ")
	}
}

func (p printer) element(e *Element, depth int) {
	p.asides(e.Before, depth)
	p.indent(depth)
	p.WriteString("<" + e.Name)
	for _, attr := range e.Attrs {
		p.WriteString(" " + attr.Name + `="`)
		p.escape(attr.Value, "<&\"\n\t")
		p.WriteByte('"')
	}
	hasLines := len(e.Children) > 0 || len(e.Closing) > 0
	if !hasLines && e.Text == "" {
		p.WriteString("/>")
	} else {
		p.WriteByte('>')
		p.escape(e.Text, "<&>")
		if hasLines {
			p.WriteByte('\n')
			for _, child := range e.Children {
				p.element(child, depth+1)
			}
			p.asides(e.Closing, depth+1)
			p.indent(depth)
		}
		p.WriteString("</" + e.Name + ">")
	}
	if e.Beside != "" {
		p.WriteByte(' ')
		p.aside(e.Beside)
	}
	p.WriteByte('\n')
}

func (p printer) asides(list []string, depth int) {
	for _, text := range list {
		if text != "" {
			p.indent(depth)
			p.aside(text)
		}
		p.WriteByte('\n')
	}
}

// aside writes a comment or the like. XML has no "--" in a comment, so a space goes between.
func (p printer) aside(text string) {
	if body, ok := strings.CutPrefix(text, "<!--"); ok {
		body = strings.TrimSuffix(body, "->") // what is left ends with the first "-" of "-->"
		text = "<!--" + strings.ReplaceAll(strings.ReplaceAll(body, "--", "- -"), "--", "- -") + "->"
	}
	p.escape(text, "")
}

var escapes = map[rune]string{'<': "&lt;", '>': "&gt;", '&': "&amp;", '"': "&quot;"}

// escape writes text with references in place of the special characters, and
// of those that would act on a terminal.
func (p printer) escape(text, special string) {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		acts := unicode.IsControl(r) && r != '\n' && r != '\t' || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
		switch {
		case !acts && !strings.ContainsRune(special, r):
			p.WriteString(text[:size])
		case escapes[r] != "":
			p.WriteString(escapes[r])
		default:
			fmt.Fprintf(p, "&#%d;", r)
		}
		text = text[size:]
	}
}
