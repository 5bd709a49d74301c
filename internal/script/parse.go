package script

import (
	"strings"
	"unicode/utf8"

	"github.com/bough/bough/internal/board"
)

const isSet = "isSet"

// parser reads a script by recursive descent. After its first error it sees
// only the end of the source, so every loop and call unwinds by itself.
type parser struct {
	src         string
	next        token
	err         error
	nesting     int // of brackets, prefixes and choices
	assignments int // nested, as in a := b := 1
	statements  []statement
	extended    bool // the script uses syntax that BehaviorTree.CPP lacks
}

func parse(src string) (*parser, error) {
	p := &parser{src: src}
	p.take()
	p.extended = p.next.kind == semicolon
	for p.next.kind != end {
		if !p.accept(semicolon) {
			at := p.next.at
			p.statements = append(p.statements, statement{p.expression(), at})
		}
	}
	if len(p.statements) == 0 {
		p.fail(p.next.at.errorf("the script is empty"))
	}
	return p, p.err
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.next = token{at: position(len(p.src))}
}

// take moves past the next token and returns it.
func (p *parser) take() token {
	taken := p.next
	var err error
	if p.next, err = scan(p.src, taken.at+position(len(taken.text))); err != nil {
		p.fail(err)
	}
	return taken
}

func (p *parser) accept(s symbol) bool {
	found := p.next.kind == s
	if found {
		p.take()
	}
	return found
}

func (p *parser) expect(s symbol) {
	if !p.accept(s) {
		p.unexpected(quote(s.String()))
	}
}

func (p *parser) unexpected(wanted string) {
	found := "the end of the script"
	if p.next.kind != end {
		found = quote(p.next.text)
	}
	p.fail(p.next.at.errorf("expected %s, found %s", wanted, found))
}

// nested calls read one level deeper.
func (p *parser) nested(depth *int, read func() node) node {
	if *depth == maxNesting {
		p.fail(p.next.at.errorf("the script nests more than %d deep", maxNesting))
		return nil
	}
	*depth++
	n := read()
	*depth--
	return n
}

func (p *parser) expression() node {
	left := p.choice()
	if !p.next.kind.assigns() {
		return left
	}
	op := p.take()
	target, ok := left.(variable)
	if !ok {
		p.fail(op.at.errorf("the left side of %s must be a name", op.kind))
	}
	return assignment{op.kind, op.at, target, p.nested(&p.assignments, p.expression)}
}

func (p *parser) choice() node {
	condition := p.binary(orLevel)
	if p.next.kind != question {
		return condition
	}
	at := p.take().at
	then := p.nested(&p.nesting, p.expression)
	p.expect(colon)
	return choice{at, condition, then, p.nested(&p.nesting, p.choice)}
}

// binary reads operands joined by operators of the lowest level or above.
func (p *parser) binary(lowest level) node {
	left := p.operand()
	for levels[p.next.kind] >= lowest {
		c := chain{first: left}
		for this := levels[p.next.kind]; levels[p.next.kind] == this; {
			op := p.take()
			c.links = append(c.links, link{op.kind, op.at, p.binary(this + 1)})
		}
		left = c
	}
	return left
}

func (p *parser) operand() node {
	switch p.next.kind {
	case minus, not, complement:
		op := p.take()
		return unary{op.kind, op.at, p.nested(&p.nesting, p.operand)}
	case leftParen:
		p.take()
		inner := p.nested(&p.nesting, p.expression)
		p.expect(rightParen)
		return inner
	case number:
		return p.number(p.take())
	case text:
		quoted := p.take().text
		p.extended = p.extended || quoted[0] == '"'
		return constant{board.OfString(quoted[1 : len(quoted)-1])}
	case name:
		return p.named(p.take())
	}
	p.unexpected("a value")
	return nil
}

func (p *parser) number(t token) node {
	v := board.Literal(t.text).Resolve()
	_, fraction, hasPoint := strings.Cut(t.text, ".")
	switch {
	case v.IsLiteral() && strings.Trim(t.text, "0123456789") == "":
		p.fail(t.at.errorf("%s has more than 64 bits; add .0 to round it", quote(t.text)))
	case v.IsLiteral() || hasPoint && (fraction == "" || fraction[0] > '9'):
		p.fail(t.at.errorf("%s is not a valid number", quote(t.text)))
	}
	return constant{v}
}

func (p *parser) named(t token) node {
	switch t.text {
	case "true", "false":
		return constant{ofTruth(t.text == "true")}
	case "@":
		p.fail(t.at.errorf("expected a name after @"))
	}
	// Semicolons are optional, so a bracket on a later line starts a statement.
	if p.next.kind == leftParen && !strings.Contains(p.src[t.at:p.next.at], "\n") {
		return p.call(t)
	}
	p.extended = p.extended || utf8.RuneCountInString(t.text) != len(t.text)
	return variable{t.text, t.at}
}

func (p *parser) call(t token) node {
	p.extended = true
	p.take()
	var args []node
	for more := p.next.kind != rightParen; more; more = p.accept(comma) {
		args = append(args, p.nested(&p.nesting, p.expression))
	}
	p.expect(rightParen)
	if t.text != isSet {
		return call{t.text, t.at, args}
	}
	if len(args) == 1 {
		if v, ok := args[0].(variable); ok {
			return setTest{v}
		}
	}
	p.fail(t.at.errorf("%s takes one name, without quotes", isSet))
	return nil
}
