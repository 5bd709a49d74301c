package bridge

import (
	"slices"

	"github.com/bough/bough"
)

// executor runs actions in the program.
type executor struct{ *Session }

// putsOff has an action wait if the run is about to be halted, so that no cleanup is owed for it.
// One that it admits begins though an interrupt comes in the meantime, since cleanup is owed by then.
func (s *Session) putsOff(action *bough.NodeInfo) bool {
	stopping, halted := s.phase()
	if stopping && !halted && s.isNewStep(action) {
		return true
	}
	s.admitted[action] = true
	return false
}

func (s *Session) isNewStep(action *bough.NodeInfo) bool {
	isInstant := action.Node.Def.Work == nil
	return !isInstant || !s.state.hasStep(action) && !isRefresh(s.instance, action)
}

// takeAdmission reports whether putsOff has just admitted an action.
func (s *Session) takeAdmission(action *bough.NodeInfo) bool {
	defer delete(s.admitted, action)
	return s.admitted[action]
}

// Start holds the job back if the run is about to be halted.
func (e executor) Start(job *bough.Job) {
	e.mu.Lock()
	defer e.mu.Unlock()
	isOwed := e.takeAdmission(job.Node) && e.fault == nil && e.gone == nil
	if e.cause != nil && !e.halted && !isOwed {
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
	if cancel := e.inside[job]; cancel != nil {
		cancel()
	} else if e.jobs[id] == job {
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
	if job.Node.Node.Def.Work.Run != nil {
		s.startInside(job)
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
	call, isInside := job.Params.(*bough.Call)
	switch {
	case result.Status == erred:
		job.Abort(result.reason())
	case isInside:
		call.Outputs = result.Ports
		job.Finish(call, result.reason())
	default:
		job.Finish(map[string]any(result.Ports), result.reason())
	}
}
