package load

import "github.com/bough/bough"

// Kind is a kind of leaf, as far as the handover can tell them apart.
type Kind struct {
	Name string
	// Long says that it has a halt hook or works outside the tick, and so is taken to run long.
	Long, Outside bool
	// Starts and Asks say that it has a Start hook, or a CanStart hook.
	Starts, Asks bool
}

// These kinds are no actions. The second is for a scripted control node whose children wait for each other's halted work.
const ConditionKind, SequentialKind = "condition", "sequential"

// The shapes of a control node that nothing defines.
var (
	Concurrent = bough.Shape{Min: 1, Max: -1, Concurrent: true}
	Sequential = bough.Shape{Min: 1, Max: -1}
)

// ActionKinds lists the kinds of action, the plainest first. A Start hook makes no
// difference to the handover of a polled action that has CanStart.
var ActionKinds = []Kind{
	{Name: "instant"},
	{Name: "polled", Long: true},
	{Name: "outside", Long: true, Outside: true},
	{Name: "polled+start", Long: true, Starts: true},
	{Name: "instant+start", Starts: true},
	{Name: "polled+ask", Long: true, Asks: true},
	{Name: "instant+ask", Asks: true},
	{Name: "instant+start+ask", Starts: true, Asks: true},
}
