package explore

import (
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/explore/stepping"
)

// anyControl is the stand-in for a control node or a decorator that nothing defines. Each
// time that it is asked, it may halt any children, and then tick any child or return anything.
type anyControl struct {
	Ports bough.AnyPorts
	side  *side
}

var controlResults = []bough.Status{bough.Success, bough.Failure, bough.Running, bough.Skipped}

// decisionsInAStep bounds those that come with no stop between them, which only cleanup has.
const decisionsInAStep = 3

func (c *anyControl) Tick(t bough.Tick) bough.Step {
	kind := bough.Resume
	if t.Starting() {
		kind = bough.Start
	}
	return c.decide(t, kind, 0)
}

func (c *anyControl) Next(t bough.Tick, r bough.Result) bough.Step {
	return c.decide(t, bough.Finish, r.Child<<statusBits|int(r.Status))
}

const statusBits = 3

// heard takes apart the detail that Next gives an act.
func heard(detail int) (child int, status bough.Status) {
	return detail >> statusBits, bough.Status(detail % (1 << statusBits))
}

func (c *anyControl) Halt(t bough.Tick) {
	s, l := c.side, &c.side.leaves[t.Node().Index]
	s.m.judge.acted(s, l, bough.Halt, 0)
	if s.m.handover {
		result{writes: s.chooseWrites(l, s.question(l), bough.Running)}.deliverIn(t)
	}
	s.changeWorld()
}

// decide is told what the node has heard, so that two trees are alike only if it hears the same in both.
func (c *anyControl) decide(t bough.Tick, kind bough.EventKind, detail int) bough.Step {
	s, l := c.side, &c.side.leaves[t.Node().Index]
	s.decisions++
	if s.decisions > decisionsInAStep {
		t.Abort(fmt.Errorf("an unknown node in a cleanup %w: give it a stand-in, as with --node %s=Sequence", stepping.ErrUnexplorable, l.node.Node.ID))
	}
	s.m.judge.acted(s, l, kind, detail)
	call := Call{Node: l.node}
	if kind == bough.Finish {
		call.cause = laterDecision
	}
	// A scenario's control node writes only as it is ticked.
	if s.m.handover || call.cause == ordinary {
		written := result{writes: s.chooseWrites(l, s.question(l), bough.Running)}
		written.deliverIn(t)
		call.Outputs = written.outputs()
	}
	call.Moves = c.haltSome(t)
	choice := s.draw(t.Children() + len(controlResults))
	step := bough.TickChild(choice)
	if choice < t.Children() {
		call.Moves = append(call.Moves, Move{Child: choice + 1})
	} else {
		call.Status = controlResults[choice-t.Children()]
		step = bough.Return(call.Status)
	}
	s.note(call)
	s.changeWorld()
	return step
}

// haltSome halts any of the children that a halt would change, in any order.
func (c *anyControl) haltSome(t bough.Tick) (moves []Move) {
	var left []int
	for i, child := range t.Node().Children {
		if t.ChildRunning(i) || mayAwaitRelease(child.Node) {
			left = append(left, i)
		}
	}
	for len(left) > 0 {
		choice := c.side.draw(len(left)+1) - 1
		if choice < 0 {
			break
		}
		t.HaltChild(left[choice])
		moves = append(moves, Move{Child: left[choice] + 1, Halt: true})
		left = slices.Delete(left, choice, choice+1)
	}
	return moves
}

// mayAwaitRelease is false for the nodes that are sure to keep nothing once they have finished.
func mayAwaitRelease(n *bough.Node) bool {
	return len(n.Children) > 0 && !n.Def.Builtin && !n.Def.Facts.StandIn
}

// roundsIn bounds how often the nodes at and under n go back to a child in one tick of n.
// An unknown node is taken not to use up the tick's rounds by going back itself.
func roundsIn(n *bough.NodeInfo) int {
	known, own := n.Node.Def.Facts, 0
	switch {
	case len(n.Children) == 0 || n.Node.Kind == bough.KindSubTree || known.StandIn:
	case !known.Known():
		return bough.MaxRounds
	case known.Flow == facts.WithRemedy && known.Ports.Rounds != "":
		retries, constant := analysis.Constant[int](n.Node, known.Ports.Rounds)
		if !constant {
			return bough.MaxRounds
		}
		own = min(max(retries, 1), bough.MaxRounds)
	case known.While != 0 && known.Flow == facts.Unknown:
		own = 1 // a decorator begins another round only after a child that ran
	}
	below := 0
	for _, child := range n.Children {
		below = min(below+roundsIn(child), bough.MaxRounds)
	}
	return min(own+(own+1)*below, bough.MaxRounds)
}
