// Package btcpp reads what BehaviorTree.CPP programs log, and makes recordings of it.
//
// Such a program tells its tree, as XML, and then each change of a node's status: a
// [Transition]. It says nothing of ticks, nor of a node that is ticked and keeps its
// status. Halting a node and resetting a finished one both read "now IDLE".
//
//   - [Open] reads the transitions of a .btlog file (btlog.go) or a database (sqlite.go).
//   - An [Assembler] walks the tree along with them, as the tick did, and so makes the
//     events of bough's own traces (assembler.go, walk.go).
//   - A tick has ended where the walk cannot go on to the next transition (boundary.go).
//   - A halt is put in the tick of what brought it about (halts.go).
//
// Package groot gets the same transitions from a running program, and package reenact
// makes a scenario of a recording.
package btcpp
