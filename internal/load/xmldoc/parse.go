package xmldoc

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
)

// Error is something wrong at a line of a file.
type Error struct {
	Line    int
	Message string
	// Foreign is set when the file is not of the kind asked for, not even a damaged one.
	// The message then holds nothing from the file.
	Foreign bool
}

// Limits say how much a file may hold.
type Limits struct {
	Elements int
	// Depth is how deep elements may nest, not counting the Outermost levels.
	Depth, Outermost int
}

// Parse reads a file whose root element must have the given name.
//
// Beyond XML it takes a bare "&" or "<" in an attribute, "--" in a comment, and
// anything after the root's end. Line breaks in attributes are kept. A DOCTYPE
// is not acted on.
func Parse(data []byte, root string, limits Limits) (*Document, *Error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, &Error{Line: 1, Message: "the file is empty", Foreign: true}
	}
	if i := strings.IndexByte(text, 0); i >= 0 {
		return nil, &Error{Line: lineAt(text, i), Foreign: !treeTag.MatchString(strings.ReplaceAll(text, "\x00", "")),
			Message: "a NUL byte: the file is not text, or is UTF-16 without a byte order mark"}
	}
	p := parser{text: text, input: parse.NewInputString(text), line: 1, limits: limits}
	p.lexer = xml.NewLexer(p.input)
	doc := p.document(root)
	if p.err != nil {
		return nil, p.err
	}
	doc.Lax = p.lax
	if bytes.IndexByte(data, 0) >= 0 {
		doc.Lax = append(doc.Lax, &Error{Line: 1, Message: "a file in UTF-16"})
	}
	if i := firstInvalid(text); i >= 0 {
		doc.Warnings = append(doc.Warnings, &Error{Line: lineAt(text, i),
			Message: "the text is not UTF-8; save it so, or name its encoding in <?xml … encoding=\"…\"?>"})
	}
	return doc, nil
}

// treeTag tells a tree file whose beginning is damaged, as by a merge conflict, from other XML.
var treeTag = regexp.MustCompile(`<(BehaviorTree|TreeNodesModel)[\s>]`)

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// parser takes each token's text from its own copy of the file: the lexer
// overwrites line breaks in attributes, and substrings cost no allocation.
type parser struct {
	text   string
	input  *parse.Input
	lexer  *xml.Lexer
	limits Limits

	kind    xml.TokenType
	token   string
	line    int        // of the token's start
	spare   []Element  // elements are allocated in batches
	attrs   []Attr     // those of the open tag, so that its element gets a slice that fits
	pending []*Element // the children so far of all open elements
	err     *Error
	lax     []*Error
	begun   bool // something other than <?…?> has been read
}

// next moves to the next token. It reports false at the end, and after an error.
func (p *parser) next() bool {
	if p.err != nil {
		return false
	}
	p.line += strings.Count(p.token, "\n")
	start := p.input.Offset()
	p.kind, _ = p.lexer.Next()
	p.token = p.text[start:p.input.Offset()]
	return p.kind != xml.ErrorToken
}

// contentLine returns the line of the token's first character that is not space.
func (p *parser) contentLine() int {
	return p.line + strings.Count(p.token[:len(p.token)-len(strings.TrimLeft(p.token, space))], "\n")
}

const space = " \t\n"

func (p *parser) fail(line int, format string, args ...any) {
	if p.err == nil {
		p.err = &Error{Line: line, Message: fmt.Sprintf(format, args...)}
	}
}

func (p *parser) document(root string) *Document {
	before := p.prolog()
	if p.kind != xml.StartTagToken || p.token[1:] != root {
		p.fail(p.contentLine(), "it does not begin with <%s>", root)
		p.err.Foreign = !treeTag.MatchString(p.text[p.input.Offset()-len(p.token):])
		return nil
	}
	p.begun = true
	p.countElements()
	doc := &Document{Root: p.element(1 - p.limits.Outermost)}
	if p.err != nil {
		return nil
	}
	doc.Root.Before = before
	doc.After = p.prolog()
	if p.kind != xml.ErrorToken {
		doc.After = append(doc.After, Comment(strings.TrimSpace(p.text[p.input.Offset()-len(p.token):])))
		doc.Warnings = []*Error{{Line: p.contentLine(), Message: fmt.Sprintf("everything after </%s> is ignored", root)}}
		p.judgeRest(root)
	}
	return doc
}

// judgeRest notes whether what follows the root is broken: an element that is not whole, or text at the very end.
func (p *parser) judgeRest(root string) {
	line, broken := p.contentLine(), false
	for more := true; more && p.kind != xml.EndTagToken; more = p.next() {
		broken = p.kind == xml.TextToken && strings.Trim(p.token, space) != ""
		if p.kind == xml.StartTagToken {
			p.element(1)
		}
	}
	if p.err != nil || broken && p.kind != xml.EndTagToken {
		p.lax = append(p.lax, &Error{Line: line, Message: fmt.Sprintf("what follows </%s>, which is not XML", root)})
	}
	p.err = nil
}

// countElements refuses a file that has too many, before any is built.
func (p *parser) countElements() {
	if strings.Count(p.text, "<") <= p.limits.Elements {
		return
	}
	input := parse.NewInputString(p.text)
	lexer := xml.NewLexer(input)
	for count := 0; count <= p.limits.Elements; {
		switch kind, _ := lexer.Next(); kind {
		case xml.ErrorToken:
			return
		case xml.StartTagToken:
			count++
		}
	}
	p.fail(lineAt(p.text, input.Offset()), "the file has too many nodes: the limit is %d elements", p.limits.Elements)
}

// prolog returns the comments and the like up to the next token that is none.
func (p *parser) prolog() (asides []string) {
	for p.next() {
		switch p.kind {
		case xml.CommentToken, xml.DOCTYPEToken, xml.StartTagPIToken:
			asides = p.aside(asides)
		default:
			if strings.Trim(p.token, space) != "" {
				return asides
			}
		}
	}
	return asides
}

// aside adds the comment, DOCTYPE or processing instruction that begins here to a list.
func (p *parser) aside(list []string) []string {
	line, start, opening := p.line, p.input.Offset()-len(p.token), p.token
	switch p.kind {
	case xml.CommentToken:
		p.begun = true
		if !strings.HasSuffix(p.token[len("<!--"):], "-->") {
			p.fail(line, "the comment is never closed")
		}
	case xml.StartTagPIToken:
		if p.begun {
			p.lax = append(p.lax, &Error{Line: line, Message: "<?…?> anywhere but at the top of the file"})
		}
		for p.next() && p.kind == xml.AttributeToken {
		}
		if strings.EqualFold(opening, "<?xml") {
			return list
		}
	}
	return append(list, p.text[start:p.input.Offset()])
}

// element reads the element whose start tag begins at the current token.
func (p *parser) element(depth int) *Element {
	if len(p.spare) == 0 {
		p.spare = make([]Element, 16)
	}
	e := &p.spare[0]
	p.spare = p.spare[1:]
	e.Name, e.Line = p.token[1:], p.line
	switch {
	case strings.HasPrefix(e.Name, "<<<<<<"):
		p.fail(p.line, "a merge conflict is left in the file")
	case !IsName(e.Name):
		p.fail(p.line, `"<" is not followed by a name`)
	case depth > p.limits.Depth:
		p.fail(p.line, "elements are nested too deep: the limit is %d", p.limits.Depth)
	}
	p.attrs = p.attrs[:0]
	for p.next() && p.kind == xml.AttributeToken {
		p.attrs = append(p.attrs, p.attribute(e))
	}
	e.Attrs = append(e.Attrs, p.attrs...)
	if err := e.CheckAttrs(); err != nil {
		p.fail(e.Line, "%v", err)
	}
	if p.kind == xml.StartTagCloseToken {
		p.content(e, depth)
	} else if p.kind != xml.StartTagCloseVoidToken {
		p.fail(e.Line, `the tag <%s does not end with ">" or "/>"`, e.Name)
	}
	return e
}

func (p *parser) attribute(e *Element) Attr {
	name, value, _ := strings.Cut(p.token, "=")
	name, value = strings.Trim(name, space), strings.TrimLeft(value, space)
	switch {
	case !IsName(name):
		p.fail(p.contentLine(), `stray text in the tag <%s>; is a quote or a ">" missing, or one too many?`, e.Name)
	case len(value) < 2 || value[0] != value[len(value)-1] || value[0] != '"' && value[0] != '\'':
		p.fail(p.contentLine(), `an attribute of <%s> is not written as name="value"; is a quote missing?`, e.Name)
	default:
		return Attr{name, unescape(value[1 : len(value)-1])}
	}
	return Attr{}
}

// content reads what e holds, and its end tag.
func (p *parser) content(e *Element, depth int) {
	var text strings.Builder
	var asides []string
	first, lastLine := len(p.pending), 0 // lastLine is where the latest child ended
	for p.next() {
		switch p.kind {
		case xml.StartTagToken:
			child := p.element(depth + 1)
			child.Before = asides
			asides, lastLine = nil, p.line
			p.pending = append(p.pending, child)
		case xml.TextToken:
			if text.Len() > 0 || strings.Trim(p.token, space) != "" {
				text.WriteString(unescape(p.token))
			} else if strings.Count(p.token, "\n") > 1 {
				asides = append(asides, "")
			}
		case xml.CDATAToken:
			text.Write(p.lexer.Text())
		case xml.EndTagToken:
			if name := strings.TrimRight(p.token[len("</"):], space+">"); !IsName(name) || !strings.HasSuffix(p.token, ">") {
				p.fail(p.line, "a malformed end tag, where <%s> from line %d is open", e.Name, e.Line)
			} else if name != e.Name {
				p.fail(p.line, "found </%s>, but <%s> from line %d is still open", name, e.Name, e.Line)
			}
			e.Children, p.pending = slices.Clone(p.pending[first:]), p.pending[:first]
			e.Text, e.Closing = strings.Trim(text.String(), space), asides
			return
		default:
			beside := p.kind == xml.CommentToken && p.line == lastLine && len(asides) == 0
			asides = p.aside(asides)
			if beside {
				p.pending[len(p.pending)-1].Beside = asides[0]
				asides, lastLine = nil, 0
			}
		}
	}
	p.fail(e.Line, "<%s> is never closed", e.Name)
}
