package temporal

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/bough/bough"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// mission is one run of a workflow.
type mission struct {
	ctx       workflow.Context // not cancelled with the workflow, since halting takes activities and timers
	cancelled func() bool
	fleet     *Fleet
	plan      plan
	program   *program
	tree      *bough.Instance
	jobs      *executor
	inbox     inbox
	alarm     alarm
	pace

	status     bough.Status
	why        string
	restoredAt time.Time // the time, while a snapshot is being restored
}

// workflow takes a new mission's blackboard, or what its last run left.
func (f *Fleet) workflow(ctx workflow.Context, blackboard json.RawMessage, from *continuation) (*State, error) {
	m := f.newMission(ctx, from)
	if from == nil && len(blackboard) > 0 {
		if err := m.program.entries.start(m.tree.Blackboard(), blackboard); err != nil {
			return nil, fatal(fmt.Errorf("the mission's blackboard: %w", err))
		}
	}
	if err := m.listen(); err != nil {
		return nil, err
	}
	err := m.run()
	if workflow.IsContinueAsNewError(err) {
		return nil, err
	}
	halted := err == nil && m.status == bough.Running
	err = m.windDown(err)
	switch {
	case err != nil:
		return nil, fatal(err)
	case halted:
		return nil, sdk.NewCanceledError(*m.state())
	}
	return m.state(), nil
}

// newMission panics if this worker cannot run the mission. That fails only the
// workflow's task, so the mission waits for a worker that can.
func (f *Fleet) newMission(ctx workflow.Context, from *continuation) *mission {
	m := &mission{fleet: f, status: bough.Running, cancelled: func() bool { return ctx.Err() != nil }}
	m.ctx, _ = workflow.NewDisconnectedContext(ctx)
	var err error
	if from != nil {
		m.plan = from.Plan
	} else if err = workflow.SideEffect(m.ctx, f.newPlan).Get(&m.plan); err != nil {
		panic(err)
	}
	m.program, err = f.load(m.plan)
	if err != nil {
		panic(fmt.Errorf("this worker cannot run the mission's tree; does Config.Retired lack a node?\n%w", err))
	}
	m.jobs = newExecutor(m.ctx, f, m.plan)
	m.tree = m.program.newInstance(bough.WithExecutor(m.jobs), bough.WithGrace(m.plan.Limits.handover()),
		bough.WithClock(m.now), bough.WithRandom(rand.NewPCG(m.plan.Seed, 0)), bough.Explain())
	if from != nil {
		if err := m.restore(from); err != nil {
			panic(fmt.Errorf("this worker cannot restore the mission: %w", err))
		}
	}
	return m
}

func (m *mission) now() time.Time {
	if !m.restoredAt.IsZero() {
		return m.restoredAt
	}
	return workflow.Now(m.ctx)
}

// run ticks until the tree finishes, meets an error, is cancelled or continues as new.
func (m *mission) run() error {
	// A write that came with the start is seen by the first tick.
	for due := !m.inbox.waiting(); ; {
		if err := m.catchUp(due); err != nil || m.over() {
			return err
		}
		fullness := m.fullness()
		if fullness == full && m.isOnCron() {
			return errCron
		}
		if fullness > roomy && !m.isOnCron() && m.canContinue() && m.answerUpdates() {
			// What a snapshot cannot hold may be gone, or the mission over, before the run is full.
			if err := m.continueAsNew(); workflow.IsContinueAsNewError(err) || fullness == full {
				return err
			}
		}
		if err := m.dispatch(fullness); err != nil {
			return err
		}
		m.wait(func() bool { return m.cancelled() || m.inbox.waiting() || m.fullness() != fullness })
		due = m.takeNews()
	}
}

func (m *mission) over() bool { return m.status != bough.Running || m.cancelled() }

// takeNews reports whether the actions or the alarm call for a tick.
func (m *mission) takeNews() (due bool) {
	progressed := m.hearProgress()
	returned := m.jobs.collect()
	rang := m.alarm.rang()
	return progressed || returned || rang
}

// wait blocks until an action returns or publishes, the tree's next timer is due, or something else happens.
func (m *mission) wait(happened func() bool) {
	wait, ok := m.nextTick()
	m.alarm.set(m.ctx, wait, ok)
	await(m.ctx, func() bool {
		return m.jobs.has((*job).returned) || m.inbox.progress.Len() > 0 || m.alarm.ringing() || happened()
	})
}

// windDown halts the tree, waits for its actions, and runs their cleanup to its end. It adds
// to err whatever goes wrong. It does not wait for an action that has overrun its grace.
func (m *mission) windDown(err error) error {
	m.closeInbox()
	m.rest = 0
	err = errors.Join(err, m.tree.Halt())
	for {
		err = errors.Join(err, m.settleCleanup())
		if !m.jobs.has(m.jobs.withinGrace) && !slices.ContainsFunc(m.tree.Program().Nodes(), m.tree.IsRunning) {
			break
		}
		m.jobs.launch(anyJob)
		m.wait(func() bool { return false })
		m.takeNews()
	}
	if m.status == bough.Running {
		m.status = 0
	}
	m.answerUpdates()
	return err
}
