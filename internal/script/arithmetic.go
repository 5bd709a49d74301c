package script

import "github.com/bough/bough/internal/board"

// step is a compiled link of a chain.
type step[T any] struct {
	op      symbol
	at      position
	operand func(slots) (T, error)
}

// operands compiles the first operand of n, and then that of each link.
func (c *compiler) operands(n chain) (code, []code) {
	first, rest := c.compile(n.first), make([]code, len(n.links))
	for i, l := range n.links {
		rest[i] = c.compile(l.operand)
	}
	return first, rest
}

func valueSteps(links []link, operands []code) []step[board.Value] {
	steps := make([]step[board.Value], len(links))
	for i, l := range links {
		steps[i] = step[board.Value]{l.op, l.at, operands[i].asValue()}
	}
	return steps
}

func (c *compiler) arithmetic(n chain) code {
	first, rest := c.operands(n)
	if inDoubles(n.links, first, rest) {
		return code{number: numberChain(n.links, first, rest)}
	}
	start, steps := first.asValue(), valueSteps(n.links, rest)
	return code{value: func(s slots) (board.Value, error) {
		total, err := start(s)
		for i := 0; i < len(steps) && err == nil; i++ {
			var v board.Value
			if v, err = steps[i].operand(s); err == nil {
				total, err = apply(steps[i].op, total, v)
				err = steps[i].at.wrap(err)
			}
		}
		return total, err
	}}
}

// inDoubles reports whether a chain is sure to be arithmetic, or an error. A
// run of + alone may be joining strings, unless it has a number in it.
func inDoubles(links []link, first code, rest []code) bool {
	numeric := first.numeric()
	for i, l := range links {
		if l.op == join || levels[l.op] < sumLevel {
			return false
		}
		numeric = numeric || l.op != plus || rest[i].numeric()
	}
	return numeric
}

func numberChain(links []link, first code, rest []code) numberFn {
	start := first.asNumber(links[0].op, links[0].at)
	steps := make([]step[float64], len(links))
	for i, l := range links {
		steps[i] = step[float64]{l.op, l.at, rest[i].asNumber(l.op, l.at)}
	}
	return func(s slots) (float64, error) {
		total, err := start(s)
		for i := 0; i < len(steps) && err == nil; i++ {
			var f float64
			f, err = steps[i].operand(s)
			total = calculate(steps[i].op, total, f)
		}
		return total, err
	}
}
