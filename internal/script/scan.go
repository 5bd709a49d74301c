package script

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// symbol is the kind of a token, and the operator of a node.
type symbol uint8

const (
	end symbol = iota
	number
	text
	name

	// Two-character operators come first, so that the longest one matches.
	create
	addTo
	subtractFrom
	multiplyBy
	divideBy
	or
	and
	equal
	notEqual
	lessOrEqual
	greaterOrEqual
	join
	assign
	less
	greater
	bitOr
	bitXor
	bitAnd
	plus
	minus
	times
	divide
	not
	complement
	question
	colon
	semicolon
	comma
	leftParen
	rightParen
)

var spellings = [...]string{
	create: ":=", assign: "=", addTo: "+=", subtractFrom: "-=", multiplyBy: "*=", divideBy: "/=",
	or: "||", and: "&&", not: "!",
	equal: "==", notEqual: "!=", less: "<", greater: ">", lessOrEqual: "<=", greaterOrEqual: ">=",
	bitOr: "|", bitXor: "^", bitAnd: "&", complement: "~",
	plus: "+", minus: "-", times: "*", divide: "/", join: "..",
	question: "?", colon: ":", semicolon: ";", comma: ",", leftParen: "(", rightParen: ")",
}

func (s symbol) String() string { return spellings[s] }

// advice explains characters that people bring from other languages.
var advice = map[rune]string{
	'{': "; a script names an entry without braces",
	'%': "; there is no remainder operator",
	'.': "; names have no fields, and a number starts with a digit",
	'‘': "; write a straight quote", '’': "; write a straight quote",
	'“': "; write a straight quote", '”': "; write a straight quote",
}

type token struct {
	kind symbol
	at   position
	text string // as written
}

// scan returns the first token of src at or after from.
func scan(src string, from position) (token, error) {
	rest := strings.TrimLeftFunc(src[from:], unicode.IsSpace)
	at := position(len(src) - len(rest))
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return token{end, at, ""}, nil
	case first == '\'' || first == '"':
		length := strings.IndexRune(rest[1:], first)
		if length < 0 {
			return token{}, at.errorf("the string has no closing quote")
		}
		return token{text, at, rest[:length+2]}, nil
	case '0' <= first && first <= '9':
		return token{number, at, rest[:numberLength(rest)]}, nil
	case first == '@' || first == '_' || unicode.IsLetter(first):
		after := strings.TrimLeftFunc(rest[size:], inName)
		return token{name, at, rest[:len(rest)-len(after)]}, nil
	}
	for s := create; int(s) < len(spellings); s++ {
		if spelling := spellings[s]; spelling[0] == rest[0] && strings.HasPrefix(rest, spelling) {
			return token{s, at, spelling}, nil
		}
	}
	return token{}, at.errorf("unexpected %s%s", quote(rest[:size]), advice[first])
}

func inName(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// numberLength takes in whatever clings to a number, so that "3rd" is one bad
// number and not two statements.
func numberLength(s string) int {
	hex := strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X")
	for i, r := range s {
		point := r == '.' && !strings.HasPrefix(s[i:], "..")
		sign := (r == '+' || r == '-') && !hex && (s[i-1] == 'e' || s[i-1] == 'E')
		if !inName(r) && !point && !sign {
			return i
		}
	}
	return len(s)
}
