// Package handover holds the rules by which one action gives way to another:
// conditions decide, actions act, and what a chosen action displaces has stopped
// before it acts. It knows nodes by their index, and nothing of the engine.
//
// When a tree is compiled, [Rivals] says which running branches each action halts
// before it acts, [Lanes] which nodes run side by side, and [Starved] whether some
// work could never finish. As the tree runs, a [Ledger] says who must wait for work
// that was halted, and [Attempts] keeps an action that fails at once from halting
// its rival on every tick.
package handover
