package temporal

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/workflow"
)

// What one run may hold. By default a server allows 51,200 events, 50 MB, 10,000
// signals and 2,000 updates; the rest is room for the time that actions take to stop.
const (
	maxEvents  = 32_768
	maxBytes   = 32 << 20
	maxSignals = 8_000
	maxUpdates = 1_600

	minEvents = 200 // so that every run gets something done
)

// fullness says how near a run is to those limits.
type fullness int

const (
	roomy   fullness = iota
	filling          // it continues as new when no action is in flight
	full             // it stops its actions to do so
)

func (m *mission) fullness() fullness {
	info := workflow.GetInfo(m.ctx)
	reached := func(share int) bool {
		return info.GetCurrentHistoryLength() >= m.plan.Limits.History/share || info.GetCurrentHistorySize() >= maxBytes/share ||
			m.inbox.signalCount >= maxSignals/share || m.inbox.updateCount >= maxUpdates/share
	}
	switch {
	case reached(1):
		return full
	case reached(8) || info.GetContinueAsNewSuggested():
		return filling
	}
	return roomy
}

var errCron = errors.New("the mission's history is full, and to continue as new would end its CronSchedule: start it from a Schedule instead")

// isOnCron is true of a mission that must stay in one run.
func (m *mission) isOnCron() bool {
	return workflow.GetInfo(m.ctx).CronSchedule != "" && m.plan.Rules != firstRules
}

// canContinue is true when a snapshot would hold all that is left to do. Cleanup's next
// step and an urgent action go first, rather than wait for the next run.
func (m *mission) canContinue() bool {
	return !m.jobs.has(func(j *job) bool { return j.inFlight() || j.pressing() })
}

func (j *job) pressing() bool { return j.Cleanup() || j.Urgent() && !j.stopped() }

// dispatch launches the waiting jobs. In a full run it holds back those that can
// wait and stops those in flight: the urgent ones last, and cleanup never.
func (m *mission) dispatch(f fullness) error {
	if f < full {
		m.jobs.launch(anyJob)
		return nil
	}
	m.jobs.launch((*job).pressing)
	onlyUrgent := !m.jobs.has(func(j *job) bool { return j.inFlight() && (j.Cleanup() || !j.Urgent()) })
	for _, j := range m.jobs.jobs {
		switch {
		case !j.inFlight() || j.Cleanup():
		case m.jobs.overdue(j.stoppedAt): // or the history would grow until the server ended the mission
			return fmt.Errorf("%s: the action was stopped to continue as new, and has not returned within %v", j.Node.Path(), m.plan.Limits.handover())
		case !j.stopped() && (onlyUrgent || !j.Urgent()):
			j.stoppedAt = m.now()
			j.cancel()
		}
	}
	return nil
}

// continuation is what a run leaves for the next.
type continuation struct {
	Plan     plan      `json:"plan"`
	Snapshot string    `json:"snapshot"`
	At       time.Time `json:"at"`
	record
}

func (m *mission) continueAsNew() error {
	snapshot, err := m.tree.Snapshot()
	next := continuation{m.nextPlan(), string(snapshot), m.now(), m.inbox.record}
	if payload, _ := json.Marshal(next); len(payload) > maxPayload {
		err = fmt.Errorf("its tree and snapshot come to %d bytes, and the limit is %d", len(payload), maxPayload)
	}
	if err != nil {
		return fmt.Errorf("the mission cannot continue as new: %w", err)
	}
	return workflow.NewContinueAsNewError(m.ctx, m.fleet.name, nil, next)
}

// restore sets the clock back to the snapshot's time, so that timers count the gap between runs.
func (m *mission) restore(from *continuation) error {
	m.restoredAt, m.inbox.record = from.At, from.record
	defer func() { m.restoredAt = time.Time{} }()
	return m.tree.Restore([]byte(from.Snapshot))
}
