package script

import (
	"maps"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/plain"
)

// compiler turns nodes into closures. It keeps its first error and goes on.
type compiler struct {
	Env
	src         string
	err         error
	assignments int // how many it has compiled
}

func compileParsed(src string, statements []statement, env Env) (*Script, error) {
	c := &compiler{Env: env, src: src}
	last := statements[len(statements)-1]
	before := make([]valueFn, len(statements)-1)
	for i := range before {
		before[i] = c.compile(statements[i].node).asValue()
	}
	result := c.compile(last.node)
	if c.err != nil {
		return nil, locate(c.err, src)
	}
	return &Script{src, after(before, result.asValue()), after(before, result.asTest(last.at, textTruth))}, nil
}

// after returns a function that runs some statements, and then last.
func after[T any](statements []valueFn, last func(slots) (T, error)) func(slots) (T, error) {
	if len(statements) == 0 {
		return last
	}
	return func(s slots) (none T, _ error) {
		for _, run := range statements {
			if _, err := run(s); err != nil {
				return none, err
			}
		}
		return last(s)
	}
}

func (c *compiler) fail(err error) code {
	if c.err == nil {
		c.err = err
	}
	return code{constant: board.OfInt(0)}
}

func (c *compiler) compile(n node) code {
	switch n := n.(type) {
	case constant:
		return code{constant: n.value}
	case variable:
		if enum, ok := c.Enums[n.name]; ok {
			return code{constant: ofInteger(int64(enum))}
		}
		return code{entry: c.bind(n)}
	case setTest:
		slot := c.bind(n.variable).slot
		return code{test: func(s slots) (bool, error) { return s[slot].Load().IsSet(), nil }}
	case unary:
		return c.unary(n)
	case choice:
		return c.choice(n)
	case assignment:
		return c.assignment(n)
	case call:
		return c.call(n)
	}
	switch n := n.(chain); levels[n.links[0].op] {
	case orLevel, andLevel:
		return c.logic(n)
	case comparisonLevel:
		return c.comparison(n)
	default:
		return c.arithmetic(n)
	}
}

func (c *compiler) bind(v variable) *reference {
	if c.Slot == nil {
		c.fail(v.at.errorf("unknown name %s%s", quote(v.name), plain.Hint(v.name, maps.Keys(c.Enums))))
		return &reference{variable: v}
	}
	return &reference{v, c.Slot(v.name)}
}

func (c *compiler) unary(n unary) code {
	operand := c.compile(n.operand)
	if n.op == not {
		test := operand.asTest(n.at, textTruth)
		return code{test: func(s slots) (bool, error) {
			ok, err := test(s)
			return !ok, err
		}}
	}
	if n.op == complement {
		return code{value: applied(flipBits, n.at, operand.asValue())}
	}
	if negative, err := negate(operand.constant); err == nil {
		return code{constant: negative}
	}
	general, plain := applied(negate, n.at, operand.asValue()), operand.asPlain()
	if plain == nil {
		return withShortcut(nil, general)
	}
	return withShortcut(func(s slots) (float64, bool) {
		f, ok := plain(s)
		return -f, ok
	}, general)
}

func applied(operator func(board.Value) (board.Value, error), at position, operand valueFn) valueFn {
	return func(s slots) (board.Value, error) {
		v, err := operand(s)
		if err != nil {
			return v, err
		}
		v, err = operator(v)
		return v, at.wrap(err)
	}
}

func (c *compiler) choice(n choice) code {
	condition := c.compile(n.condition).asTest(n.at, choiceTruth)
	then, otherwise := c.compile(n.then), c.compile(n.otherwise)
	return code{value: choose(condition, then.asValue(), otherwise.asValue())}
}

func choose(condition testFn, then, otherwise valueFn) valueFn {
	return func(s slots) (none board.Value, _ error) {
		ok, err := condition(s)
		switch {
		case err != nil:
			return none, err
		case ok:
			return then(s)
		}
		return otherwise(s)
	}
}

// logic compiles a run of && or of ||. Once the answer is known, only operands
// that assign still run: BehaviorTree.CPP runs them all, and trees may count
// on those writes.
func (c *compiler) logic(n chain) code {
	decisive := n.links[0].op == or
	tests := []testFn{c.compile(n.first).asTest(n.links[0].at, textTruth)}
	assigns := []bool{false}
	for _, l := range n.links {
		before := c.assignments
		tests = append(tests, c.compile(l.operand).asTest(l.at, textTruth))
		assigns = append(assigns, c.assignments > before)
	}
	if len(tests) == 2 && !assigns[1] {
		left, right := tests[0], tests[1]
		return code{test: func(s slots) (bool, error) {
			if ok, err := left(s); ok == decisive || err != nil {
				return ok, err
			}
			return right(s)
		}}
	}
	return code{test: func(s slots) (bool, error) {
		decided := false
		for i, test := range tests {
			if decided && !assigns[i] {
				continue
			}
			ok, err := test(s)
			if err != nil {
				return false, err
			}
			decided = decided || ok == decisive
		}
		return decided == decisive, nil
	}}
}
