package check

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/standin"
)

func (r rule) finding(e *bough.Error) Finding {
	return Finding{Pos: e.Pos, Severity: r.severity, Rule: r.name, Message: e.Err.Error(), cause: e.Err}
}

func (r rule) findings(err error) (findings []Finding) {
	for _, e := range fault.List(err) {
		findings = append(findings, r.finding(e))
	}
	return findings
}

// reportErrors gives each error the one node on its line or, of several, the one whose ID it quotes.
func (c *checker) reportErrors(r rule, err error, nodes []*bough.Node) {
	faults := fault.List(err)
	if len(faults) == 0 {
		return
	}
	type place struct {
		pos bough.Pos
		id  string
	}
	byID, alone := map[place]*bough.Node{}, map[bough.Pos]*bough.Node{}
	for _, n := range nodes {
		byID[place{n.Pos, n.ID}] = n
		if _, taken := alone[n.Pos]; taken {
			alone[n.Pos] = nil
		} else {
			alone[n.Pos] = n
		}
	}
	for _, e := range faults {
		if n := cmp.Or(alone[e.Pos], byID[place{e.Pos, firstQuoted(e.Err.Error())}]); n != nil {
			c.report(n, r, "%w", e.Err)
		} else {
			c.add(r.finding(e))
		}
	}
}

func firstQuoted(message string) string {
	quoted, _ := strconv.QuotedPrefix(message[max(strings.IndexByte(message, '"'), 0):])
	text, _ := strconv.Unquote(quoted)
	return text
}

// validate reports what compiling would, were every node defined.
func (c *checker) validate(root *bough.Node, s *standIns) {
	for _, e := range fault.List(bough.Validate(s.copy(root), append(load.Enums(c.Enums), c.Compile...)...)) {
		number := max(e.Pos.Line, 1)
		n := s.originals[number-1]
		s.firstFaulty[n] = cmp.Or(s.firstFaulty[n], number)
		if s.firstFaulty[n] == number {
			c.report(n, ruleLoad, "%v", e.Err)
		}
	}
}

// expandInFull is how many nodes are validated before repeated calls are left out.
const expandInFull = 100_000

// standIns copies a tree so that it compiles without its users' nodes. Each
// copy's line is its number among the originals, which leads an error back to its node.
type standIns struct {
	originals   []*bough.Node
	expanded    map[*bough.Node]bool // the roots of called trees
	firstFaulty map[*bough.Node]int  // a node has a copy for each call, and one speaks for all
}

func (s *standIns) copy(n *bough.Node) *bough.Node {
	s.originals = append(s.originals, n)
	made := n.Over(make([]*bough.Node, len(n.Children))...)
	made.Pos = bough.Pos{Line: len(s.originals)}
	if isCall(n) {
		// Subtrees may fan out exponentially, so in a large tree each is entered once.
		if s.expanded[n.Children[0]] && len(s.originals) > expandInFull {
			return made.Over(bough.AlwaysSuccess())
		}
		s.expanded[n.Children[0]] = true
	}
	for i, child := range n.Children {
		made.Children[i] = s.copy(child)
	}
	return standin.Fill(made)
}
