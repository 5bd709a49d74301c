package bough

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/explore/stepping"
	"github.com/bough/bough/internal/handover"
)

// stepper is a [stepping.Stepper].
type stepper struct {
	m     *Instance
	world stepping.World[NodeInfo]
	from  label // where the next Step goes on, or betweenTicks

	words         []int64 // the instance's, less the attempts if none is kept
	stamps        []variable
	timers        []int32
	ignoresRounds bool

	entries []*board.Entry
	values  []board.Value // every value that was saved, by its number
	known   map[valueKey]uint64
	numbers []uint64 // what each entry held when it was last saved or loaded
	size    int

	steppedActions
}

const betweenTicks label = -1

// Stepper takes over a new instance that has no agent, and its program too.
func (in internals) Stepper(world stepping.World[NodeInfo]) (stepping.Stepper[NodeInfo, Trace, Blackboard], error) {
	m, p := in.m, in.m.code.Program
	Explain()(m)
	in.ChooseWith(func(t Tick, children []int) (int, bool) { return world.Pick(t.n, children), true })
	// The clock stands at its first moment for good.
	m.clock.started, m.clock.fresh = true, true
	s := &stepper{
		m: m, world: world, from: betweenTicks, values: []board.Value{{}}, known: map[valueKey]uint64{},
		entries: slices.Clone(m.slots), numbers: make([]uint64, len(m.slots)),
	}
	for _, n := range p.nodes {
		for _, v := range n.variables {
			switch v.kind {
			case timerWord:
				s.timers = append(s.timers, v.at)
			case stampWord:
				s.stamps = append(s.stamps, v)
			}
		}
	}
	s.takeOverActions()
	s.words = m.words
	if p.attempts > 0 && len(s.remembered) == 0 {
		s.words = m.words[:p.firstAttemptWord]
	}
	m.code = p.code[stepped]()
	return s, m.broken
}

// Step is [Instance.Tick], in pieces.
func (s *stepper) Step() (next *NodeInfo, trace *Trace) {
	m := s.m
	m.clearTrail()
	if s.from == betweenTicks {
		s.from = m.code.entry
		if !m.isSettled() {
			m.outside.tree.advance(m, true)
		}
	}
	var status Status
	if len(m.faults) == 0 {
		status = m.code.run(m, s.from)
	}
	if status == paused {
		trace = m.readTrail()
		s.from, trace.Status, trace.Err = m.pausedAt, 0, nil
		return m.pausedFor, trace
	}
	status, err := s.endTick(status)
	trace = m.readTrail()
	trace.Status, trace.Err = status, err
	return nil, trace
}

func (s *stepper) endTick(status Status) (_ Status, err error) {
	m := s.m
	if status == 0 {
		err = m.takeFaults()
	}
	if m.outside != nil && !m.outside.isIdle() {
		s.concluding = true
		status, err = m.conclude(status, err, false)
		s.concluding = false
	}
	s.from, m.rounds = betweenTicks, 0
	s.ageAttempts()
	return status, err
}

func (s *stepper) Blamed() (n *NodeInfo, failed bool) {
	trace := s.m.readTrail()
	e := trace.Events[trace.forWhy().Decider(len(trace.Events)-1)]
	return trace.Node(e), e.Kind == Finish && e.Status == Failure
}

func (s *stepper) Timers() int { return len(s.timers) }

// The clock's first moment is 1, so a timer's word is one more than its time left.
const expiredWord = 1

func (s *stepper) Advance(d time.Duration) {
	for _, word := range s.timers {
		if deadline := &s.m.words[word]; *deadline != 0 {
			*deadline = max(*deadline-int64(d), expiredWord)
		}
	}
}

func (s *stepper) Timer(i int) (left time.Duration, pending bool) {
	deadline := s.m.words[s.timers[i]]
	if deadline == never {
		return 0, true
	}
	return time.Duration(deadline - expiredWord), deadline > expiredWord
}

func (s *stepper) Decide(i int, expires bool) {
	s.m.words[s.timers[i]] = never
	if expires {
		s.m.words[s.timers[i]] = expiredWord
	}
}

func (s *stepper) IgnoreRounds() { s.ignoresRounds = true }

func (s *stepper) IsRunning(n *NodeInfo) bool { return s.m.IsRunning(n) }

func (s *stepper) RunsAlone() *NodeInfo {
	mark := s.m.words[s.m.code.nodes[0].place]
	if mark == 0 || len(s.m.code.marked(mark).Children) > 0 {
		return nil
	}
	return s.m.code.marked(mark)
}

func (s *stepper) Forget(leaf *NodeInfo) {
	if !s.m.IsRunning(leaf) {
		return
	}
	s.m.words[leaf.place] = 0
	if leaf.Parent != nil && leaf.Parent.control != nil {
		leaf.Parent.control.census(s.m).remove()
	}
}

func (s *stepper) Blackboard() *Blackboard { return s.m.Blackboard() }

func (s *stepper) Entry(n *NodeInfo, key string) *board.Entry {
	entry := Tick{s.m, n}.entryNamed(key)
	owner, name := n.scope.resolve(key)
	if _, named := owner.slots[name]; !named && !slices.Contains(s.entries, entry) {
		s.entries, s.numbers = append(s.entries, entry), append(s.numbers, 0)
	}
	return entry
}

func (s *stepper) Constant(n *NodeInfo, attribute string) board.Value {
	attr, _ := n.Node.attr(attribute)
	return attr.constant()
}

func (s *stepper) Enums() map[string]int { return s.m.code.enums }

func (s *stepper) Size() int { return s.size }

func (s *stepper) Save(buf []byte) []byte {
	m := s.m
	if s.ignoresRounds {
		m.rounds = 0
	}
	buf = s.saveWork(stepping.Append(buf, int(s.from-betweenTicks), int(m.rounds)))
	for i, entry := range s.entries {
		if value := entry.Load(); value != s.values[s.numbers[i]] {
			s.numbers[i] = s.number(value)
		}
		buf = binary.AppendUvarint(buf, s.numbers[i])
	}
	for _, v := range s.stamps {
		m.words[v.at] = m.portableStamp(v)
	}
	last := -1
	for i, word := range s.words {
		if word != 0 {
			buf = binary.AppendUvarint(binary.AppendUvarint(buf, uint64(i-last)), uint64(word))
			last = i
		}
	}
	s.loadStamps()
	return append(buf, 0)
}

func (s *stepper) Load(saved []byte) (rest []byte) {
	m, in := s.m, stepping.Reader{Bytes: saved}
	s.from, m.rounds = label(in.Next())+betweenTicks, uint16(in.Next())
	s.loadWork(&in)
	for i, entry := range s.entries {
		s.numbers[i] = in.Next()
		if value := s.values[s.numbers[i]]; value != entry.Load() {
			entry.Reset(value)
		}
	}
	clear(s.words)
	for i, gap := -1, in.Next(); gap != 0; gap = in.Next() {
		i += int(gap)
		m.words[i] = int64(in.Next())
	}
	s.loadStamps()
	return in.Rest()
}

func (s *stepper) loadStamps() {
	for _, v := range s.stamps {
		s.m.restoreStamp(v, s.m.words[v.at])
	}
}

// valueKey tells values apart, including those that Go cannot compare.
type valueKey struct {
	scalar board.Value
	other  string
}

// bytesPerValue is a value's share of the list and the map, with their room to grow.
const bytesPerValue = 200

func (s *stepper) number(value board.Value) uint64 {
	key := valueKey{scalar: value}
	switch value.Kind() {
	case board.Unset:
		return 0
	case board.Other:
		key = valueKey{other: fmt.Sprintf("%#v", value.Any())}
	}
	number, ok := s.known[key]
	if !ok {
		number = uint64(len(s.values))
		s.values, s.known[key] = append(s.values, value), number
		text, _ := value.Text()
		s.size += bytesPerValue + len(text) + len(key.other)
	}
	return number
}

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
	n, planned := a.node, a.rivals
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
			s.NoteAttempt(n) // as admit does for an action with rivals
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
			if m.beat.Follows(m.attempts()[a.attempt]) {
				s.world.GoesAhead(a.node) // it gave way in the last tick
			}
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

func (s *stepper) NoteAttempt(n *NodeInfo) {
	if slices.Contains(s.remembered, n.action) {
		s.m.attempts()[n.action.attempt] = s.m.beat
	}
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
		if c.isUrgent && !c.begun {
			c.closeGate()
		}
		q.cleanups = append(q.cleanups, c)
	}
}

func (s *stepper) laneNumber(lane *handover.Lane) int {
	if !slices.Contains(s.lanes, lane) {
		s.lanes = append(s.lanes, lane)
	}
	return slices.Index(s.lanes, lane)
}
