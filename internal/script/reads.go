package script

import "github.com/bough/bough/internal/board"

// Read is one place where a script needs a value, with all that it does with it there.
// With neither a Test nor Into, any two values may make the script go differently.
type Read struct {
	// Name is that of an entry, or of a function whose result is read, followed by "()".
	Name string
	// Test, unless nil, is all that the script asks of the value.
	Test *Test
	// Into, unless empty, is the entry that the value goes into, by sums and products alone.
	Into string
	// Copied says that it goes there unchanged.
	Copied bool
}

// Test is a question about a value: whether it is true, or how it compares with a constant.
type Test struct {
	// Constant is unset if the question is whether the value is true.
	Constant board.Value
	// Orders says that it asks which is the greater, and not whether they are equal.
	Orders bool
	Holds  func(board.Value) (bool, error)
}

// Reads lists what a script does with each value that it reads. A script that is run for
// its effect does nothing with its result; any other takes that as a condition.
func Reads(src string, forEffect bool, env Env) []Read {
	parsed, err := parse(src)
	if err != nil {
		return nil
	}
	r := readFinder{env: env}
	for i, s := range parsed.statements {
		if forEffect || i < len(parsed.statements)-1 {
			r.statement(s.node)
		} else {
			r.visit(s.node, asCondition)
		}
	}
	return r.found
}

type readFinder struct {
	env   Env
	found []Read
}

var (
	asCondition = Read{Test: truthTest(textTruth)}
	asChoice    = Read{Test: truthTest(choiceTruth)}
	asValue     = Read{}
)

func truthTest(judge func(board.Value) (bool, error)) *Test {
	return &Test{Holds: func(v board.Value) (bool, error) {
		if f, ok := v.Number(); ok {
			return f != 0, nil
		}
		return judge(v)
	}}
}

// statement visits a node whose value nothing uses.
func (r *readFinder) statement(n node) {
	a, assigns := n.(assignment)
	if !assigns || a.op == divideBy {
		r.visit(n, asValue)
		return
	}
	compound := compounds[a.op] != end
	if compound {
		r.visit(a.target, Read{Into: a.target.name})
	}
	r.visit(a.value, Read{Into: a.target.name, Copied: !compound})
}

// visit is told what becomes of the node's value.
func (r *readFinder) visit(n node, use Read) {
	switch n := n.(type) {
	case variable:
		if _, isEnum := r.env.Enums[n.name]; !isEnum {
			use.Name = n.name
			r.found = append(r.found, use)
		}
	case call:
		r.call(n, use)
	case unary:
		if n.op == not {
			r.visit(n.operand, asCondition)
		} else {
			r.visit(n.operand, asValue)
		}
	case choice:
		r.visit(n.condition, asChoice)
		r.visit(n.then, use)
		r.visit(n.otherwise, use)
	case assignment:
		r.visit(n.value, asValue)
		if compounds[n.op] != end {
			r.visit(n.target, asValue)
		}
	case chain:
		r.chain(n, use)
	}
}

func (r *readFinder) call(n call, use Read) {
	form, isForm := r.env.Forms[n.name]
	argumentUse := asValue
	if form.Echo {
		argumentUse = use
	} else if isForm {
		argumentUse = asCondition
	}
	use.Name = n.name + "()"
	r.found = append(r.found, use)
	for _, arg := range n.args {
		r.visit(arg, argumentUse)
	}
}

func (r *readFinder) chain(n chain, use Read) {
	operandUse := Read{Into: use.Into}
	for _, l := range n.links {
		switch levels[l.op] {
		case comparisonLevel:
			r.comparison(n)
			return
		case orLevel, andLevel:
			operandUse = asCondition
		default:
			if l.op != plus && l.op != minus && l.op != times {
				operandUse = asValue
			}
		}
	}
	r.visit(n.first, operandUse)
	for _, l := range n.links {
		r.visit(l.operand, operandUse)
	}
}

func (r *readFinder) comparison(n chain) {
	left := n.first
	for _, l := range n.links {
		r.visit(left, r.against(l.operand, l.op, false))
		r.visit(l.operand, r.against(left, l.op, true))
		left = l.operand
	}
}

// against says what becomes of a value that is compared with another node's.
func (r *readFinder) against(other node, op symbol, onTheRight bool) Read {
	c := compiler{Env: Env{Enums: r.env.Enums}}
	value := c.compile(other).asValue()
	if c.err != nil {
		return asValue // it has a name in it
	}
	constant, err := value(nil)
	if err != nil {
		return asValue
	}
	holds := func(v board.Value) (bool, error) {
		if onTheRight {
			return compare(op, constant, v, r.env.Enums)
		}
		return compare(op, v, constant, r.env.Enums)
	}
	return Read{Test: &Test{Constant: constant, Orders: op != equal && op != notEqual, Holds: holds}}
}
