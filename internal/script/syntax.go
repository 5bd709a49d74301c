package script

import "github.com/bough/bough/internal/board"

// node is a piece of a parsed script: one of the types below.
type node any

type constant struct{ value board.Value }

type variable struct {
	name string
	at   position
}

type unary struct {
	op      symbol
	at      position
	operand node
}

// chain is a run of operators of one precedence. It is flat, so that the
// length of a sum costs no stack.
type chain struct {
	first node
	links []link
}

type link struct {
	op      symbol
	at      position
	operand node
}

type choice struct {
	at                         position
	condition, then, otherwise node
}

type assignment struct {
	op     symbol
	at     position
	target variable
	value  node
}

type call struct {
	name string
	at   position
	args []node
}

// setTest is isSet(name).
type setTest struct{ variable }

// statement is a node that stands alone, and where it starts.
type statement struct {
	node node
	at   position
}

// level is a precedence: higher levels bind tighter.
type level uint8

const (
	notBinary level = iota
	orLevel
	andLevel
	comparisonLevel
	bitOrLevel
	bitAndLevel
	sumLevel
	productLevel
)

var levels = [len(spellings)]level{
	or:    orLevel,
	and:   andLevel,
	equal: comparisonLevel, notEqual: comparisonLevel,
	less: comparisonLevel, lessOrEqual: comparisonLevel,
	greater: comparisonLevel, greaterOrEqual: comparisonLevel,
	bitOr: bitOrLevel, bitXor: bitOrLevel,
	bitAnd: bitAndLevel,
	plus:   sumLevel, minus: sumLevel, join: sumLevel,
	times: productLevel, divide: productLevel,
}

// compounds gives the operator that each of += -= *= /= applies.
var compounds = [len(spellings)]symbol{addTo: plus, subtractFrom: minus, multiplyBy: times, divideBy: divide}

func (s symbol) assigns() bool { return s == create || s == assign || compounds[s] != end }
