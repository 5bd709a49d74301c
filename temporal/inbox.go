package temporal

import (
	"encoding/json"
	"errors"
	"slices"

	"go.temporal.io/sdk/workflow"
)

var errEnded = errors.New("the mission has ended")

// inbox holds the writes that wait for their tick.
type inbox struct {
	signals  workflow.ReceiveChannel
	progress workflow.ReceiveChannel
	updates  []*update
	closed   bool
	record

	signalCount, updateCount int // in this run
}

// record is the part of an inbox that outlasts a run.
type record struct {
	Refused string `json:"refused,omitempty"` // why the last bad signal was dropped
	// Applied holds the latest updates' IDs. The server knows only those of one run, and a
	// client may send again an update that was answered just as the last run ended.
	Applied []string `json:"applied,omitempty"`
}

const updatesRemembered = 100

type update struct {
	id     string
	values json.RawMessage
	done   bool
	err    error
}

func (in *inbox) waiting() bool { return len(in.updates) > 0 || in.signals.Len() > 0 }

func (m *mission) listen() error {
	m.inbox.signals = workflow.GetSignalChannel(m.ctx, SetName)
	m.inbox.progress = workflow.GetSignalChannel(m.ctx, progressName)
	return errors.Join(
		workflow.SetQueryHandler(m.ctx, StateName, func() (*State, error) { return m.state(), nil }),
		workflow.SetUpdateHandlerWithOptions(m.ctx, SetName, m.update, workflow.UpdateHandlerOptions{Validator: m.validate}),
	)
}

// validate keeps a bad update out of the history.
func (m *mission) validate(values json.RawMessage) error {
	if m.inbox.closed {
		return errEnded
	}
	_, err := m.program.entries.check(m.tree.Blackboard(), values)
	return err
}

// update returns in the workflow task whose tick has seen the write.
func (m *mission) update(ctx workflow.Context, values json.RawMessage) error {
	if m.inbox.closed {
		return errEnded
	}
	u := &update{id: workflow.GetCurrentUpdateInfo(ctx).ID, values: values}
	m.inbox.updates = append(m.inbox.updates, u)
	m.inbox.updateCount++
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	await(ctx, func() bool { return u.done })
	return u.err
}

// applyNextWrite reports whether it changed the blackboard. Signals go first: the
// server has recorded them before it hands over any update.
func (m *mission) applyNextWrite() bool {
	in := &m.inbox
	var values json.RawMessage
	if in.signals.ReceiveAsync(&values) {
		in.signalCount++
		err := m.program.entries.write(m.tree.Blackboard(), values)
		if err != nil {
			in.Refused = brief(err)
			workflow.GetLogger(m.ctx).Warn("A signal was refused.", "Error", in.Refused)
		}
		return err == nil
	}
	if len(in.updates) == 0 {
		return false // the SDK has logged and dropped a signal that is not JSON
	}
	u := in.updates[0]
	in.updates = in.updates[1:]
	u.done = true
	if slices.Contains(in.Applied, u.id) {
		return false
	}
	u.err = m.program.entries.write(m.tree.Blackboard(), u.values)
	if u.err != nil {
		return false
	}
	in.Applied = append(in.Applied[max(len(in.Applied)-updatesRemembered+1, 0):], u.id)
	return true
}

// answerUpdates lets the handlers of finished updates return. It reports false if
// a write has come in the meantime.
func (m *mission) answerUpdates() bool {
	await(m.ctx, func() bool { return workflow.AllHandlersFinished(m.ctx) || len(m.inbox.updates) > 0 })
	return !m.inbox.waiting()
}

func (m *mission) closeInbox() {
	for _, u := range m.inbox.updates {
		u.done, u.err = true, errEnded
	}
	m.inbox.updates, m.inbox.closed = nil, true
}
