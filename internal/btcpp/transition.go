package btcpp

import (
	"encoding/binary"
	"fmt"
)

// Status is a node's status as BehaviorTree.CPP numbers it.
type Status uint8

// The statuses.
const (
	Idle Status = iota
	Running
	Success
	Failure
	Skipped
)

// Transition is a change of one node's status.
type Transition struct {
	At     int64 // in microseconds since 1970
	Node   int32 // an index into the program's nodes
	Status Status
}

// PackedSize is the size of a transition in a .btlog file, and in a publisher's reply.
const PackedSize = 9

// Unpack reads a transition: six bytes of microseconds since origin, two of the node's uid,
// and its status.
func (t *Tree) Unpack(packed []byte, origin int64) (Transition, error) {
	word := binary.LittleEndian.Uint64(packed)
	since := int64(word<<16) >> 16 // negative if the robot's clock was set back
	return t.Transition(origin+since, int64(word>>48), int64(packed[8]))
}

// Transition checks the numbers of a transition against the tree.
func (t *Tree) Transition(at, uid, status int64) (Transition, error) {
	if uid < 0 || uid >= int64(len(t.byUID)) || t.byUID[uid] == nil {
		return Transition{}, fmt.Errorf("the tree has no node with _uid %d", uid)
	}
	if status < 0 || status > int64(Skipped) {
		return Transition{}, fmt.Errorf("%d is no status", status)
	}
	return Transition{at, int32(t.byUID[uid].Index), Status(status)}, nil
}
