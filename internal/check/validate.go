package check

import (
	"cmp"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/standin"
)

// validate reports what compiling would, were every node defined.
func (c *checker) validate(root *bough.Node, s *compilable) {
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

// compilable copies a tree so that it compiles without its users' nodes. Each
// copy's line is its number among the originals, which leads an error back to its node.
type compilable struct {
	originals   []*bough.Node
	expanded    map[*bough.Node]bool // the roots of called trees
	firstFaulty map[*bough.Node]int  // a node has a copy for each call, and one speaks for all
}

func (s *compilable) copy(n *bough.Node) *bough.Node {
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
