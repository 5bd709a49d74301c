package bough

import (
	"slices"

	"github.com/bough/bough/internal/handover"
)

// A Temporal history replays only by the rules that it was recorded under. So a mission that
// the first release started has its tree compiled with firstRules, and nothing else does:
//
//   - Parallel with policies keeps no result, and Timeout does not look for one.
//   - Of the actions inside the tick, only those with a Start hook wait, and that hook takes a tick.
//   - RandomFallback and UtilityFallback read every rank for each choice.
//   - No tree is refused for work that can never finish.
//   - Cleanup is ticked once, in the halt. The jobs that this starts are its leftovers.
//     They run one by one, as displaced work, and their results count for nothing.

func (a *action) admitByFirstRules(m *Instance) (instead Status) {
	if a.start == nil {
		return 0
	}
	m.takePlace(a.node, waiting)
	m.outside.tree.starting = append(m.outside.tree.starting, a.node)
	return Running
}

// concludeByFirstRules comes at the end of each tick.
func (q *queue) concludeByFirstRules(m *Instance) {
	q.advanceLeftovers(m)
	for _, n := range q.starting {
		if m.isWaiting(n) && len(m.faults) == 0 && !n.action.isBlocked(m) {
			m.words[n.place] = n.mark()
			m.protect(n, n.action.start)
			m.clock.wakeBy(0)
		}
	}
	q.starting = nil
}

func (q *queue) keepLeftover(job *Job) {
	job.withdrawn, job.claim = false, q.ledger.Owe(job.Node.action.lane)
	q.waiting = slices.DeleteFunc(q.waiting, func(other *Job) bool { return other == job })
	q.leftovers = append(q.leftovers, job)
}

func (q *queue) advanceLeftovers(m *Instance) {
	q.leftovers = slices.DeleteFunc(q.leftovers, func(job *Job) bool { return q.endLeftover(m, job) })
	for _, job := range q.leftovers {
		if !job.begun && (job.Urgent() || !q.isDelayed(job.Node.action.lane)) {
			q.ledger.Begin(&job.claim)
			job.begun, job.deadline = true, m.clock.after(m.outside.grace)
			m.clock.wakeBy(job.deadline)
			m.outside.ready = append(m.outside.ready, job)
		}
	}
}

// endLeftover reports whether a job has returned, or has been halted for taking too long.
func (q *queue) endLeftover(m *Instance, job *Job) bool {
	switch {
	case job.done.Load():
		q.ledger.Remove(job.claim)
		if job.fatal {
			m.faults = append(m.faults, job.Node.errorOf(job.err))
		}
		return true
	case job.begun && m.clock.reached(job.deadline):
		job.cleanup = false
		q.stopping = append(q.stopping, job)
		m.outside.executor.Cancel(job)
		return true
	}
	return false
}

// isDelayed asks for cleanup as if it were owed just now.
func (q *queue) isDelayed(lane *handover.Lane) bool {
	claim := q.ledger.Owe(lane)
	defer q.ledger.Remove(claim)
	return q.ledger.Delays(claim)
}
