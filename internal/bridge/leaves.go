package bridge

import (
	"maps"
	"slices"
	"time"

	"github.com/bough/bough"
)

// leaves returns a node for each leaf that the program declares.
func leaves(declared *message) (nodes []*bough.Node) {
	for _, id := range declared.Actions {
		nodes = append(nodes, bough.Remote(id))
	}
	for _, id := range declared.Conditions {
		nodes = append(nodes, bough.Condition[*Session](id, &condition{}))
	}
	return nodes
}

// checkKinds refuses an action where the tree wants a condition: it would run, and so preempt, on every tick.
func checkKinds(tree *bough.Program) error {
	var wrong bough.Errors
	for _, n := range tree.Nodes() {
		if n.Node.Kind == bough.KindCondition && n.Node.Def.Work != nil {
			wrong = append(wrong, &bough.Error{Pos: n.Node.Pos, Err: faultf("declares the condition %q as an action", n.Node.ID)})
		}
	}
	if wrong == nil {
		return nil
	}
	return wrong
}

func requestFor(verb string, leaf *bough.NodeInfo, ports map[string]any) request {
	return request{Type: verb, Leaf: leaf.Node.ID, Name: leaf.Label(), Ports: ports}
}

type condition struct{ Ports bough.AnyPorts }

func (c *condition) Check(t bough.Tick, s *Session) bool {
	result, err := s.check(requestFor("check", t.Node(), maps.Collect(c.Ports.All(t))))
	if err != nil {
		t.Abort(err)
	}
	if result.Status == erred {
		t.Abort(result.reason())
	}
	for _, port := range slices.Sorted(maps.Keys(result.Ports)) {
		c.Ports.Set(t, port, result.Ports[port])
	}
	if result.Status == failed && result.Reason != "" {
		t.Fail(result.reason())
	}
	return result.Status == succeeded
}

// check asks a condition, and waits for the answer.
func (s *Session) check(r request) (*message, error) {
	answer := make(chan *message, 1)
	s.mu.Lock()
	id, err := s.ask(r)
	if err == nil {
		s.checks[id] = answer
	}
	s.mu.Unlock()
	if err != nil {
		return nil, err
	}
	select {
	case result, ok := <-answer:
		if !ok {
			return nil, s.gone
		}
		return result, nil
	case <-time.After(s.CheckTimeout):
		s.mu.Lock()
		defer s.mu.Unlock()
		s.fail(faultf("did not answer this condition within %v", s.CheckTimeout))
		return nil, s.fault
	}
}

// ask numbers a request and sends it. The caller holds s.mu.
func (s *Session) ask(r request) (id int64, err error) {
	if s.gone != nil {
		return 0, s.gone
	}
	s.lastID++
	r.ID = s.lastID
	return r.ID, s.peer.send(r)
}

// executor runs actions in the program.
type executor struct{ *Session }

// Start holds the job back if the run is about to be halted.
func (e executor) Start(job *bough.Job) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.cause != nil && !e.halted {
		e.held = append(e.held, job)
	} else {
		e.start(job)
	}
}

// Cancel asks the program to halt the job, unless it never got it or has ended it.
func (e executor) Cancel(job *bough.Job) {
	e.mu.Lock()
	defer e.mu.Unlock()
	id := e.wanted[job]
	delete(e.wanted, job)
	if e.jobs[id] == job {
		_ = e.peer.send(request{Type: "halt", ID: id}) // only ports can fail to encode
	} else if i := slices.Index(e.held, job); i >= 0 {
		e.held = slices.Delete(e.held, i, i+1)
		job.Finish(nil, nil)
	}
}

// start sends a job, unless the saved run has its result. The caller holds s.mu.
func (s *Session) start(job *bough.Job) {
	if result := s.state.resultOf(job.Node); result != nil {
		s.finish(job, result)
		return
	}
	id, err := s.ask(requestFor("start", job.Node, job.Params.(map[string]any)))
	if err != nil {
		job.Abort(err)
		return
	}
	s.jobs[id], s.wanted[job] = job, id
}

func (s *Session) finish(job *bough.Job, result *message) {
	delete(s.wanted, job)
	if result.Status == erred {
		job.Abort(result.reason())
	} else {
		job.Finish(map[string]any(result.Ports), result.reason())
	}
}
