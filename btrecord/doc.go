// Package btrecord records an instance's ticks, and reads them back.
//
// A [Recorder] keeps the last ticks in memory, and a [Writer] streams them to a
// file. Each has a Record method to use as a [bough.Listener]. A [Recording]
// comes from a recorder or a file, holds the tree too, and gives the events, the
// nodes' states and the blackboard at any tick.
//
// A recording is a series of frames: one for each tick, and one for anything done
// between two ticks, such as a halt. A frame's index counts from 0 when recording
// began, so it stays the same when earlier frames are dropped.
package btrecord
