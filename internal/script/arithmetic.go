package script

import (
	"math"

	"github.com/bough/bough/internal/board"
)

// step is a compiled link of a chain.
type step struct {
	op      symbol
	at      position
	operand valueFn
}

// operands compiles the first operand of n, and then that of each link.
func (c *compiler) operands(n chain) (code, []code) {
	first, rest := c.compile(n.first), make([]code, len(n.links))
	for i, l := range n.links {
		rest[i] = c.compile(l.operand)
	}
	return first, rest
}

func valueSteps(links []link, operands []code) []step {
	steps := make([]step, len(links))
	for i, l := range links {
		steps[i] = step{l.op, l.at, operands[i].asValue()}
	}
	return steps
}

func (c *compiler) arithmetic(n chain) code {
	first, rest := c.operands(n)
	start, steps := first.asValue(), valueSteps(n.links, rest)
	return withShortcut(plainChain(n.links, first, rest), func(s slots) (board.Value, error) {
		total, err := start(s)
		if err != nil {
			return total, err
		}
		for _, step := range steps {
			operand, err := step.operand(s)
			if err != nil {
				return total, err
			}
			if total, err = apply(step.op, total, operand); err != nil {
				return total, step.at.wrap(err)
			}
		}
		return total, nil
	})
}

// plainChain returns nil unless the chain can be arithmetic on plain numbers.
func plainChain(links []link, first code, rest []code) plainFn {
	type plainStep struct {
		op      symbol
		operand plainFn
	}
	start, steps := first.asPlain(), make([]plainStep, len(links))
	for i, l := range links {
		steps[i] = plainStep{l.op, rest[i].asPlain()}
		if start == nil || steps[i].operand == nil || l.op == join || levels[l.op] < sumLevel {
			return nil
		}
	}
	return func(s slots) (float64, bool) {
		total, ok := start(s)
		for i := 0; ok && i < len(steps); i++ {
			var operand float64
			operand, ok = steps[i].operand(s)
			total = calculate(steps[i].op, total, operand)
			ok = ok && isSmall(total)
		}
		return total, ok
	}
}

func isSmall(f float64) bool { return math.Abs(f) < board.ExactBelow }
