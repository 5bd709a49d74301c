package explore_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/bough/bough"
)

// This file writes a small tree in Promela, from the manual's rules and with none of the
// engine's code. One atomic step of the model is one tick, and r is the latest status.

type small struct {
	id, name string
	limit    int // of a Retry or a Repeat
	children []*small
}

// smallMaker names each node apart. It makes one Timeout at most, which may then expire at any tick.
type smallMaker struct {
	r        *rand.Rand
	all      []*small
	hasTimer bool
}

func (m *smallMaker) tree(leaves int) *small {
	n := &small{id: pick(m.r, []string{"Action", "Action", "Condition"})}
	switch {
	case m.r.IntN(4) == 0:
		n.id, n.limit = pick(m.r, []string{"Inverter", "RetryUntilSuccessful", "Repeat", "KeepRunningUntilFailure", "Timeout"}), pick(m.r, []int{2, 3, -1})
		if n.id == "Timeout" && m.hasTimer {
			n.id = "Inverter"
		}
		m.hasTimer = m.hasTimer || n.id == "Timeout"
		n.children = []*small{m.tree(leaves)}
	case leaves > 1:
		left := 1 + m.r.IntN(leaves-1)
		n.id = pick(m.r, []string{"Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback"})
		n.children = []*small{m.tree(left), m.tree(leaves - left)}
	}
	n.name, m.all = fmt.Sprint(n.id[:1], len(m.all)), append(m.all, n)
	return n
}

func (n *small) node() *bough.Node {
	var children []*bough.Node
	for _, child := range n.children {
		children = append(children, child.node())
	}
	switch n.id {
	case "Action":
		return &bough.Node{ID: n.name}
	case "Condition":
		return &bough.Node{ID: n.name, Kind: bough.KindCondition}
	case "RetryUntilSuccessful":
		return bough.RetryUntilSuccessful(n.limit, children[0]).Named(n.name)
	case "Repeat":
		return bough.Repeat(n.limit, children[0]).Named(n.name)
	case "Timeout":
		return bough.Timeout(time.Second, children[0]).Named(n.name)
	}
	defs := bough.Builtins()
	return defs[slices.IndexFunc(defs, func(d *bough.Def) bool { return d.ID == n.id })].New(children...).Named(n.name)
}

// own makes each @ in some code the node's name.
func (n *small) own(code string) string { return strings.ReplaceAll(code, "@", n.name) }

func when(condition, then string) string {
	return fmt.Sprintf("if :: (%s) -> %s :: else -> skip fi;\n", condition, then)
}

func (n *small) tick() string {
	return n.own("ticked_@ = 1;\n") + n.body() + n.own("running_@ = (r == R); succeeded_@ = succeeded_@ || r == S; failed_@ = failed_@ || r == F;\n") +
		n.own(when("r != R", "kept_@ = 0;"))
}

func (n *small) halt() string {
	var below string
	for _, child := range n.children {
		below += child.halt()
	}
	return when(n.own("running_@"), below+n.own("running_@ = 0; kept_@ = 0; halted_@ = 1;"))
}

func (n *small) body() string {
	goOn := "S"
	if strings.HasSuffix(n.id, "Fallback") || n.id == "RetryUntilSuccessful" {
		goOn = "F"
	}
	switch n.id {
	case "Action":
		return "if :: r = S :: r = F :: r = R fi;\n"
	case "Condition":
		return n.own("if :: r = S :: r = F fi; holds_@ = (r == S);\n")
	case "Sequence", "Fallback":
		return "r = " + goOn + ";\n" + when(n.own("kept_@ == 0"), n.children[0].tick()) + when("r == "+goOn, n.own("kept_@ = 1;")+n.children[1].tick())
	case "ReactiveSequence", "ReactiveFallback":
		return n.children[0].tick() + fmt.Sprintf("if :: r == %s -> %s :: else -> %s fi;\n", goOn, n.children[1].tick(), n.children[1].halt())
	case "Inverter":
		return n.children[0].tick() + when("r != R", "r = S + F - r;")
	case "KeepRunningUntilFailure":
		return n.children[0].tick() + when("r == S", "r = R;")
	case "Timeout":
		return fmt.Sprintf("if :: true -> %s :: %s -> %s r = F fi;\n", n.children[0].tick(), n.own("running_@"), n.children[0].halt())
	}
	// Another round begins at once only after one that had begun in an earlier tick.
	count := "skip;"
	if n.limit > 0 {
		count = n.own("kept_@++;")
	}
	return "do :: " + n.own("resumed_@ = ") + n.children[0].own("running_@;\n") + n.children[0].tick() +
		when("r != "+goOn, "break;") + count + when(n.own(fmt.Sprint("kept_@ == ", n.limit)), "break;") +
		when(n.own("!resumed_@"), "r = R; break;") + "od;\n" + n.own("resumed_@ = 0;\n")
}

// model has the variables that formulas need. Spin has no next, so a formula that looks
// ahead by some ticks is judged that much later, with its other atoms held back.
type model struct {
	*smallMaker
	root    *small
	endless []string
	vars    strings.Builder
	after   strings.Builder // what keeps the variables up to date, at the end of a tick
	count   int
}

const furthestNext = 2

func (m *model) variable(code string) string {
	name := fmt.Sprint("v", m.count)
	m.count++
	fmt.Fprintf(&m.vars, "byte %s, %[1]s_now;\n", name)
	fmt.Fprintln(&m.after, strings.ReplaceAll(code, "@", name))
	return name
}

func (m *model) previous(expr string) string { return m.variable("@ = @_now; @_now = " + expr + ";") }

// atom returns an expression about the present and the past, in both languages.
func (m *model) atom(depth int) (script, promela string) {
	way := m.r.IntN(10)
	if depth > 0 && way < 2 {
		script, promela = m.atom(depth - 1)
		if way == 0 {
			return "prev(" + script + ")", m.previous(promela)
		}
		limit := m.r.IntN(3)
		counter := m.variable(when("restarted", "@ = 0;") + when(promela+" && @ < 3", "@++;"))
		return fmt.Sprintf("count(%s) > %d", script, limit), fmt.Sprintf("(%s > %d)", counter, limit)
	}
	if way < 4 {
		return "finished()", "finished"
	}
	n := pick(m.r, m.all)
	function := pick(m.r, []string{"running", "running", "ticked", "ticked", "succeeded", "failed", "halted"})
	if n.id == "Condition" {
		function = pick(m.r, []string{"holds", "holds", "ticked"})
	}
	return fmt.Sprintf("%s('%s')", function, n.name), function + "_" + n.name
}

// formula holds its atoms back by some ticks. Each next takes one off.
func (m *model) formula(size, back int) (script, ltl string) {
	if size == 0 {
		script, ltl = m.atom(1)
		for range back {
			ltl = m.previous(ltl)
		}
		return "(" + script + ")", ltl
	}
	op := pick(m.r, [][2]string{
		{"!%s", "!%s"}, {"eventually(%s)", "<> %s"}, {"eventually(%s)", "<> %s"}, {"always(%s)", "[] %s"}, {"next(%s)", "%s"},
		{"%s && %s", "%s && %s"}, {"%s || %s", "%s || %s"}, {"!%s || eventually(%s)", "!%s || <> %s"}, {"until(%s, %s)", "%s U %s"},
	})
	if op[0] == "next(%s)" {
		if back == 0 {
			return m.formula(size, back)
		}
		back--
	}
	var scripts, ltls []any
	for _, size := range []int{size - 1, m.r.IntN(size)}[:strings.Count(op[0], "%s")] {
		script, ltl := m.formula(size, back)
		scripts, ltls = append(scripts, script), append(ltls, ltl)
	}
	return "(" + fmt.Sprintf(op[0], scripts...) + ")", "(" + fmt.Sprintf(op[1], ltls...) + ")"
}

// text sets fair each time that every action and timer has been seen to stop, in turn.
func (m *model) text() string {
	var vars, begin, fairness strings.Builder
	duties := 0
	for _, n := range m.all {
		vars.WriteString(n.own("bool running_@, ticked_@, succeeded_@, failed_@, halted_@, holds_@, resumed_@; byte kept_@;\n"))
		begin.WriteString(n.own("ticked_@ = 0; succeeded_@ = 0; failed_@ = 0; halted_@ = 0;\n"))
		if n.id == "Condition" {
			begin.WriteString(n.own("if :: holds_@ = 0 :: holds_@ = 1 fi;\n"))
		}
		if n.id == "Timeout" || n.id == "Action" && !slices.Contains(m.endless, n.name) {
			fairness.WriteString(when(n.own(fmt.Sprintf("duty == %d && (!running_@ || succeeded_@ || failed_@ || halted_@)", duties)), "duty++;"))
			duties++
		}
	}
	return fmt.Sprintf(`#define S 1
#define F 2
#define R 3
byte r, duty, age; bool finished, restarted, fair;
%s%s
active proctype tree() { do :: atomic {
restarted = finished;
%s%s finished = (r != R); r = 0;
%s%s fair = (duty == %d); %s%s restarted = 0;
} od }
`, &vars, &m.vars, &begin, m.root.tick(), &m.after, &fairness, duties, when("fair", "duty = 0;"), when(fmt.Sprint("age <= ", furthestNext), "age++;"))
}
