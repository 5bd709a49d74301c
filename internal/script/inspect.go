package script

import "github.com/bough/bough/internal/board"

// Uses is what a script does, as far as its text shows. Each list of names is
// in order of first use, without repeats, and a name keeps its "@".
type Uses struct {
	Reads   []string // names whose value is needed: enums too, and the left side of +=
	Assigns []string // names written by any assignment, := included
	Creates []string // names written by :=
	Tested  []string // names given to isSet
	Calls   []Call   // every call but those of isSet

	Constant bool // it has no names or calls, and is always true or always false
	Truth    bool // which of the two

	Extended bool // it uses something that BehaviorTree.CPP cannot parse
}

// Call is one call of a function.
type Call struct {
	Name    string
	Args    int      // how many arguments it has
	Strings []string // those of them that are string constants
}

// Inspect parses src and reports what it uses.
func Inspect(src string) (Uses, error) {
	parsed, err := parse(src)
	if err != nil {
		return Uses{}, locate(err, src)
	}
	in := inspector{Uses: Uses{Extended: parsed.extended}, seen: map[listed]bool{}}
	for _, s := range parsed.statements {
		in.visit(s.node)
	}
	if len(in.seen)+len(in.Calls) == 0 {
		if s, err := compileParsed(src, parsed.statements, Env{}); err == nil {
			in.Truth, err = s.Test(nil)
			in.Constant = err == nil
		}
	}
	return in.Uses, nil
}

type inspector struct {
	Uses
	seen map[listed]bool
}

type listed struct {
	list *[]string
	name string
}

func (in *inspector) add(list *[]string, v variable) {
	if key := (listed{list, v.name}); !in.seen[key] {
		in.seen[key] = true
		*list = append(*list, v.name)
	}
}

func (in *inspector) visit(nodes ...node) {
	for _, n := range nodes {
		switch n := n.(type) {
		case variable:
			in.add(&in.Reads, n)
		case setTest:
			in.add(&in.Tested, n.variable)
		case unary:
			in.visit(n.operand)
		case chain:
			in.visit(n.first)
			for _, l := range n.links {
				in.visit(l.operand)
			}
		case choice:
			in.visit(n.condition, n.then, n.otherwise)
		case assignment:
			in.assignment(n)
		case call:
			in.call(n)
		}
	}
}

func (in *inspector) assignment(n assignment) {
	in.visit(n.value)
	in.add(&in.Assigns, n.target)
	if n.op == create {
		in.add(&in.Creates, n.target)
	} else if n.op != assign {
		in.add(&in.Reads, n.target)
	}
}

func (in *inspector) call(n call) {
	c := Call{Name: n.name, Args: len(n.args)}
	for _, arg := range n.args {
		if k, ok := arg.(constant); ok && k.value.Kind() == board.String {
			c.Strings = append(c.Strings, k.value.String())
		}
	}
	in.Calls = append(in.Calls, c)
	in.visit(n.args...)
}
