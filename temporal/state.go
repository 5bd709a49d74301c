package temporal

import (
	"encoding/json"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

// State is what a query of a mission returns, and its workflow's result.
type State struct {
	// Status is the last tick's. It is zero once the mission was cancelled or met an error.
	Status bough.Status `json:"status,omitempty"`
	// Why explains a status of FAILURE.
	Why string `json:"why,omitempty"`
	// Running holds the paths of the running leaves.
	Running []string `json:"running,omitempty"`
	// Blackboard holds the root blackboard. A value with no JSON form is given as text.
	// If they come to more than a server accepts, the largest give way to a note of their size.
	Blackboard map[string]json.RawMessage `json:"blackboard,omitempty"`
	// Refused says why the last bad signal was dropped.
	Refused string `json:"refused,omitempty"`
}

func (m *mission) state() *State {
	state := &State{Status: m.status, Why: m.why, Refused: m.inbox.Refused, Blackboard: map[string]json.RawMessage{}}
	for _, n := range m.tree.Program().Nodes() {
		if len(n.Children) == 0 && m.tree.IsRunning(n) {
			state.Running = append(state.Running, n.Path())
		}
	}
	for name, value := range m.tree.Blackboard().All() {
		data, err := json.Marshal(value)
		if err != nil {
			data, _ = json.Marshal(board.Of(value).String())
		}
		state.Blackboard[name] = data
	}
	shrink(state.Blackboard)
	return state
}
