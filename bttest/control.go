package bttest

import (
	"cmp"
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/fault"
)

// scriptedControl is the stand-in for a control node or a decorator.
type scriptedControl struct {
	Ports  bough.AnyPorts
	player *Player
}

// turn is what is left of a control node's present call.
type turn struct {
	Result
	passes  bool
	skipped int // children since it started, while it passes through
}

func (c *scriptedControl) Tick(t bough.Tick) bough.Step {
	part := &c.player.parts[t.Node().Index]
	turn := &part.turn
	turn.Result = part.next(c.player.ticks, t.Starting(), Result{})
	turn.passes = turn.Status == 0 && len(turn.Moves) == 0
	if t.Starting() {
		turn.skipped = 0
	}
	if part.tally != nil {
		setPorts(t, c.Ports, part.outputs)
		setPorts(t, c.Ports, turn.Outputs)
	}
	if turn.passes {
		return bough.TickChild(firstRunning(t))
	}
	return turn.move(t, 0)
}

func (c *scriptedControl) Next(t bough.Tick, r bough.Result) bough.Step {
	turn := &c.player.parts[t.Node().Index].turn
	if turn.passes {
		return turn.pass(t, r)
	}
	return turn.move(t, r.Status)
}

// firstRunning returns the first child that runs, or else the first child.
func firstRunning(t bough.Tick) int {
	for child := range t.Children() {
		if t.ChildRunning(child) {
			return child
		}
	}
	return 0
}

// pass goes on as a Sequence does.
func (u *turn) pass(t bough.Tick, r bough.Result) bough.Step {
	if r.Status == bough.Skipped {
		u.skipped++
	}
	switch {
	case r.Status == bough.Running, r.Status == bough.Failure:
		return bough.Return(r.Status)
	case r.Child+1 < t.Children():
		return bough.TickChild(r.Child + 1)
	case u.skipped == t.Children():
		return bough.Return(bough.Skipped)
	}
	return bough.Return(bough.Success)
}

// move makes the moves up to the next that ticks a child.
func (u *turn) move(t bough.Tick, last bough.Status) bough.Step {
	for len(u.Moves) > 0 {
		next := u.Moves[0]
		u.Moves = u.Moves[1:]
		if next.Child > t.Children() {
			t.Abort(fmt.Errorf("its script names child %d, and it has %d", next.Child, t.Children()))
		}
		if !next.Halt {
			return bough.TickChild(next.Child - 1)
		}
		t.HaltChild(next.Child - 1)
	}
	return bough.Return(cmp.Or(u.Status, last))
}

// Passing returns the IDs of the control nodes and decorators that pass through because
// nothing says what they do.
func (p *Player) Passing() (ids []string) {
	for _, n := range p.passing {
		ids = append(ids, n.ID)
	}
	return ids
}

// unsaid refuses a test that would rest on a guess.
func (p *Player) unsaid() error {
	var faults bough.Errors
	for _, n := range p.passing {
		err := fmt.Errorf("a test must say what the unknown node %q does, as in controls: {%[1]s: pass} or nodes: {%[1]s: Sequence}%s", n.ID, load.ControlHint(n.ID))
		faults = append(faults, &bough.Error{Pos: n.Pos, Err: err})
	}
	return fault.ByLine(faults)
}
