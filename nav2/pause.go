package nav2

import (
	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// PauseResumeController runs its first child, which it halts while an entry such as
// "{paused}" is true. That entry takes the place of Nav2's two services.
//
// Up to three more children say what to do while paused, on pausing and on resuming.
// It succeeds when the first child does, and fails when any does.
func PauseResumeController(paused string, children ...*bough.Node) *bough.Node {
	return pauseNode.Over(children...).With("paused", paused)
}

var pauseNode = known(bough.Control("PauseResumeController", bough.Shape{Min: 1, Max: 4}, &pauseResume{}), facts.Node{
	Flow: facts.OwnChoice, Reactive: true, Ports: facts.Ports{Signal: "paused"},
})

// The phases. Each is the index of the child that is ticked in it.
const (
	resumed = iota
	paused
	pausing
	resuming
)

var afterPhase = [...]int{resumed: resumed, paused: paused, pausing: paused, resuming: resumed}

type pauseResume struct {
	Paused        bough.In[bool]   `bt:"paused" default:"{@nav2_paused}" doc:"Whether a pause is asked for"`
	PauseService  bough.In[string] `bt:"pause_service_name" doc:"Nav2's service for pausing, which is not served"`
	ResumeService bough.In[string] `bt:"resume_service_name" doc:"Nav2's service for resuming, which is not served"`

	phase bough.Counter
}

func (p *pauseResume) Tick(t bough.Tick) bough.Step {
	wanted, _ := p.Paused.Lookup(t)
	switch phase := p.phase.Get(t); {
	case wanted && (phase == resumed || phase == resuming):
		p.interrupt(t, pausing)
	case !wanted && phase == paused:
		p.interrupt(t, resuming)
	}
	if phase := p.phase.Get(t); phase < t.Children() {
		return bough.TickChild(phase)
	}
	return p.advance(t)
}

func (p *pauseResume) interrupt(t bough.Tick, phase int) {
	for child := range t.Children() {
		t.HaltChild(child)
	}
	p.phase.Set(t, phase)
}

func (p *pauseResume) Next(t bough.Tick, r bough.Result) bough.Step {
	switch {
	case r.Status == bough.Running, r.Status == bough.Failure:
		return bough.Return(r.Status)
	case r.Child == resumed:
		return bough.Return(bough.Success)
	}
	return p.advance(t)
}

func (p *pauseResume) advance(t bough.Tick) bough.Step {
	p.phase.Set(t, afterPhase[p.phase.Get(t)])
	return bough.Return(bough.Running)
}
