package bough

import (
	"errors"
	"slices"

	"github.com/bough/bough/internal/explore/stepping"
	"github.com/bough/bough/internal/handover"
)

// A stepper's actions are of no fixed kind: see [stepping.World]. Each time that one begins,
// the stepper sets the fields that its kind would have given it, and the handover goes on as ever.

// steppedActions is the part of a stepper that deals with them.
type steppedActions struct {
	workers    []*action // those that may work outside the tick
	remembered []*action // those whose attempts are kept
	lanes      []*handover.Lane
	ticked     *Job // whose action is being ticked
	concluding bool // the tick is at its end
}

func (s *stepper) takeOverActions() {
	m := s.m
	s.lanes = []*handover.Lane{nil}
	for _, n := range m.code.nodes {
		if n.action != nil {
			s.takeOver(n.action)
		}
	}
	if m.code.hasActions {
		m.hasStandInResult = s.world.HasResult
	}
	if m.outside != nil {
		m.outside.executor, m.outside.look = s, s.look
	}
}

func (s *stepper) takeOver(a *action) {
	m, n, planned := s.m, a.node, a.rivals
	keepsAttempts := planned != nil && s.world.KeepsAttempts(n)
	if keepsAttempts {
		s.remembered = append(s.remembered, a)
	}
	a.start = nil
	a.canStart = func(Tick) bool {
		if !s.world.CanStart(n) {
			return false
		}
		a.rivals = s.chosenOver(a, planned)
		if a.rivals == nil && keepsAttempts {
			m.attempts()[a.attempt] = m.beat // as admit does for an action with rivals
		}
		return true
	}
	a.stepped = func(m *Instance) Status {
		status := a.call(m)
		if planned != nil && !keepsAttempts {
			m.attempts()[a.attempt] = 0
		}
		return status
	}
	if n.Node.Def.Work != nil {
		s.allowWork(a)
	}
}

// chosenOver returns the running rival that the world's kinds give an action, or nil.
func (s *stepper) chosenOver(a *action, planned *rival) *rival {
	m := s.m
	for a.rivals = planned; a.runningRival(m) != nil; {
		r := a.runningRival(m)
		if s.world.IsChosen(a.node, r.reactive) {
			m.anyRunning(m.code.marked(m.words[r.place]), s.learnRole)
			return r
		}
		a.rivals = r.outer
	}
	if m.wouldDisplace(a.node) {
		s.world.GoesAhead(a.node)
	}
	return nil
}

// learnRole is holdsSomething, once the world has said whether an action does.
func (s *stepper) learnRole(n *node) bool {
	if a := n.action; a != nil {
		a.role = handover.Instant
		if s.hasJob(a) || s.world.Holds(n) {
			a.role = handover.Polled
		}
	}
	return n.holdsSomething()
}

func (s *stepper) hasJob(a *action) bool {
	return a.node.Node.Def.Work != nil && *a.currentJob(s.m) != nil
}

// ageAttempts stands for the beat's moving on, which would make every tick's state a new one.
func (s *stepper) ageAttempts() {
	for _, a := range s.remembered {
		if attempt := &s.m.attempts()[a.attempt]; *attempt == s.m.beat {
			*attempt--
		} else {
			*attempt = 0
		}
	}
}

// allowWork lets an action begin as outside work too.
func (s *stepper) allowWork(a *action) {
	m, n, inTick, haltHook := s.m, a.node, a.stepped, a.node.onHalt
	a.jobCell = len(m.cells)
	m.cells, n.cells = append(m.cells, new(cellOf[*Job])), append(n.cells, a.jobCell)
	n.hasState = true
	s.workers = append(s.workers, a)
	a.stepped = func(m *Instance) Status {
		if !s.hasJob(a) && (m.IsRunning(n) || !s.world.WorksOutside(n)) {
			return inTick(m)
		}
		a.rivals, s.ticked = nil, *a.currentJob(m)
		status := tickWork(Tick{m, n}, a.currentJob(m), s)
		s.ticked = nil
		return m.returned(n, status)
	}
	n.onHalt = func(t Tick) {
		if s.hasJob(a) {
			a.withdraw(t)
		} else {
			haltHook(t)
		}
	}
}

// A stepper is the Executor of its jobs, and their ports. A job's outputs are the world's number for its result.

func (s *stepper) Start(job *Job)  { s.world.Launched(job.Node) }
func (s *stepper) Cancel(job *Job) { s.world.Cancelled(job.Node) }
func (s *stepper) read(Tick) any   { return nil }

func (s *stepper) writeProgress(Tick, any, any) {}

var errJobFailed = errors.New("it failed")

func (s *stepper) write(t Tick, outputs any, _ bool) {
	succeeded, err := s.world.Deliver(t.n, outputs.(int))
	if err != nil {
		t.Abort(err)
	}
	if !succeeded {
		(*t.n.action.currentJob(t.m)).err = errJobFailed
	}
}

func (s *stepper) look(job *Job) {
	if result := s.world.Look(job.Node, s.standingOf(job)); result != 0 {
		job.Finish(result, nil)
	}
}

func (s *stepper) standingOf(job *Job) stepping.Job {
	q := s.m.outside.current
	at := slices.Index(q.stopping, job)
	inTheSameWay := func(later *Job) bool { return q.ledger.LaneOf(later.claim) == q.ledger.LaneOf(job.claim) }
	switch {
	case job == s.ticked:
		return stepping.Working
	case !job.withdrawn:
		return stepping.Awaited
	case at < 0:
		return stepping.Halting
	case slices.ContainsFunc(q.stopping[at+1:], inTheSameWay):
		return stepping.Superseded
	case s.concluding:
		return stepping.StillStopping
	}
	return stepping.Stopping
}

// saveWork appends the jobs of running actions, and the queues.
func (s *stepper) saveWork(buf []byte) []byte {
	if len(s.workers) == 0 && !s.m.code.holdsBack {
		return buf
	}
	for i, a := range s.workers {
		if job := *a.currentJob(s.m); job != nil {
			result, _ := job.outputs.(int)
			buf = stepping.Append(buf, i+1, stepping.Flag(job.begun), result)
		}
	}
	return s.saveQueue(saveJobs(append(buf, 0), s.m.outside.ready), &s.m.outside.tree)
}

func (s *stepper) loadWork(in *stepping.Reader) {
	if len(s.workers) == 0 && !s.m.code.holdsBack {
		return
	}
	for _, a := range s.workers {
		*a.currentJob(s.m) = nil
	}
	for i := in.Next(); i != 0; i = in.Next() {
		a := s.workers[i-1]
		job := &Job{Node: a.node, begun: in.Next() != 0}
		if result := int(in.Next()); result != 0 {
			job.Finish(result, nil)
		}
		*a.currentJob(s.m) = job
	}
	o := s.m.outside
	o.ready, o.cleaned, o.spare = s.loadJobs(in), nil, nil
	s.loadQueue(in, &o.tree)
}

// saveJobs appends the nodes of jobs that have yet to begin.
func saveJobs(buf []byte, jobs []*Job) []byte {
	for _, job := range jobs {
		if !job.withdrawn {
			buf = stepping.Append(buf, job.Node.Index+1)
		}
	}
	return append(buf, 0)
}

func (s *stepper) loadJobs(in *stepping.Reader) (jobs []*Job) {
	for i := in.Next(); i != 0; i = in.Next() {
		jobs = append(jobs, *s.m.code.nodes[i-1].action.currentJob(s.m))
	}
	return jobs
}

func (s *stepper) saveQueue(buf []byte, q *queue) []byte {
	buf = stepping.Append(saveJobs(buf, q.waiting), q.seen, len(q.stopping))
	for _, job := range q.stopping {
		buf = stepping.Append(buf, job.Node.Index, s.laneNumber(q.ledger.LaneOf(job.claim)))
	}
	buf = stepping.Append(buf, len(q.cleanups))
	for _, c := range q.cleanups {
		buf = stepping.Append(buf, c.node.Index, s.laneNumber(q.ledger.LaneOf(c.claim)), stepping.Flag(c.begun), stepping.Flag(c.ended))
		buf = s.saveQueue(buf, &c.queue)
	}
	return buf
}

// loadQueue leaves all displaced work a grace that never ends.
func (s *stepper) loadQueue(in *stepping.Reader, q *queue) {
	nodes := s.m.code.nodes
	*q = queue{waiting: s.loadJobs(in), seen: int(in.Next())}
	for range in.Next() {
		job := &Job{Node: nodes[in.Next()], begun: true, withdrawn: true}
		job.displaced = displaced{claim: q.ledger.Add(s.lanes[in.Next()]), deadline: never}
		q.stopping = append(q.stopping, job)
	}
	for range in.Next() {
		c := &cleanup{catcher: nodes[in.Next()].catcher}
		c.displaced = displaced{claim: q.ledger.Owe(s.lanes[in.Next()]), deadline: never}
		c.begun, c.ended = in.Next() != 0, in.Next() != 0
		if c.begun {
			q.ledger.Begin(&c.claim)
		}
		s.loadQueue(in, &c.queue)
		q.cleanups = append(q.cleanups, c)
	}
}

func (s *stepper) laneNumber(lane *handover.Lane) int {
	if !slices.Contains(s.lanes, lane) {
		s.lanes = append(s.lanes, lane)
	}
	return slices.Index(s.lanes, lane)
}
