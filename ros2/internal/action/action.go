// Package action is the protocol of ROS 2's actions, for a client and for a server,
// over the three services and two topics that make one.
package action

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/bough/bough/ros2/internal/wire"
)

// What follows an action's name in those of its parts.
const (
	sendGoalName   = "/_action/send_goal"
	getResultName  = "/_action/get_result"
	cancelGoalName = "/_action/cancel_goal"
	feedbackName   = "/_action/feedback"
	statusName     = "/_action/status"
)

var statusQoS = wire.QoS{TransientLocal: true, Depth: 1}

// Status is a goal's, as action_msgs/GoalStatus numbers them.
type Status int64

// The statuses. The last three are ends.
const (
	Unknown Status = iota
	Accepted
	Executing
	Canceling
	Succeeded
	Canceled
	Aborted
)

// The codes of a response to a request to cancel.
const (
	cancelBegun int64 = iota
	_                 // refused
	cancelUnknown
	cancelEnded
)

// ID names a goal.
type ID [16]byte

func newID() (id ID) {
	rand.Read(id[:])
	return id
}

// idOf reads a decoded unique_identifier_msgs/UUID.
func idOf(uuid any) (id ID) {
	for i, b := range uuid.(map[string]any)["uuid"].([]any) {
		id[i] = byte(b.(int64))
	}
	return id
}

func (id ID) message() map[string]any {
	uuid := make([]any, len(id))
	for i, b := range id {
		uuid[i] = int64(b)
	}
	return map[string]any{"uuid": uuid}
}

// MarshalText writes the ID in hex.
func (id ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText reads what MarshalText writes.
func (id *ID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return fmt.Errorf("%q is no goal's ID", text)
	}
	_, err := hex.Decode(id[:], text)
	return err
}

// poll is how often a wait looks at what sends no message, such as a server's coming and going.
const poll = 50 * time.Millisecond
