package temporal

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/bough/bough"
	"go.temporal.io/sdk/activity"
)

// progressName is the signal by which a running Task's outputs reach its mission.
const progressName = "bough.progress"

// progress holds the outputs that have changed since the job's last.
type progress struct {
	Job     int   `json:"job"`
	Outputs ports `json:"outputs"`
}

// Each signal adds to the history, and a run that is full stops its actions. So the pause
// after a signal grows with the action's age, the signal's size, and the number of actions.
const (
	signalsPerAge      = 600
	signalBytesASecond = 2_000
)

// publisher is the worker's side of [bough.Publish].
type publisher struct {
	action
	req  request
	news chan struct{}

	mu     sync.Mutex
	latest ports
}

// withPublisher sends what the action publishes, for as long as ctx lasts.
func (a action) withPublisher(ctx context.Context, req request) context.Context {
	if a.mocked || req.Job == 0 || a.def.Work.Params == nil {
		return ctx
	}
	p := &publisher{action: a, req: req, news: make(chan struct{}, 1)}
	go p.relay(ctx)
	return bough.WithPublisher(ctx, p.publish)
}

// publish panics where the engine would meet an error, which likewise ends the mission.
func (p *publisher) publish(params any) {
	if want := reflect.PointerTo(p.def.Work.Params); reflect.TypeOf(params) != want {
		panic(fmt.Errorf("it published a %T, not a %v", params, want))
	}
	outputs, err := p.fleet.nodes.encodePorts(p.def, params, bough.Output)
	if err != nil {
		panic(err)
	}
	p.mu.Lock()
	p.latest = outputs
	p.mu.Unlock()
	p.notify()
}

func (p *publisher) notify() {
	select {
	case p.news <- struct{}{}:
	default:
	}
}

func (p *publisher) relay(ctx context.Context) {
	began, sent, run := time.Now(), ports{}, activity.GetInfo(ctx).WorkflowExecution
	for {
		select {
		case <-p.news:
		case <-ctx.Done():
			return
		}
		changed := p.changedSince(sent)
		if len(changed) == 0 {
			continue
		}
		err := activity.GetClient(ctx).SignalWorkflow(ctx, run.ID, run.RunID, progressName, progress{p.req.Job, changed})
		if err == nil {
			maps.Copy(sent, changed)
		} else {
			p.notify()
		}
		forSize := time.Duration(changed.size()) * time.Second / signalBytesASecond
		pause := max(p.pacer.interval(p.req.Limits), time.Since(began)/signalsPerAge, forSize)
		if !lasts(ctx, pause*time.Duration(p.req.Jobs)) {
			return
		}
	}
}

func (p *publisher) changedSince(sent ports) ports {
	p.mu.Lock()
	defer p.mu.Unlock()
	changed := ports{}
	for name, data := range p.latest {
		if !bytes.Equal(data, sent[name]) {
			changed[name] = data
		}
	}
	return changed
}

// hearProgress gives the tree what running jobs have published, and reports whether there was any.
func (m *mission) hearProgress() (heard bool) {
	for m.inbox.progress.Len() > 0 {
		var p progress
		m.inbox.progress.ReceiveAsync(&p)
		m.inbox.signalCount++
		i := slices.IndexFunc(m.jobs.jobs, func(j *job) bool { return j.number == p.Job })
		if i >= 0 && m.jobs.jobs[i].haltedAt.IsZero() {
			m.jobs.publish(m.jobs.jobs[i], p.Outputs)
			heard = true
		}
	}
	return heard
}

// publish drops outputs that do not decode. The job's result will be an error for the same reason.
func (e *executor) publish(j *job, changed ports) {
	if j.published == nil {
		j.published = ports{}
	}
	maps.Copy(j.published, changed)
	if params, err := e.fleet.nodes.decodePorts(j.Node.Node.Def, j.published); err == nil && params != nil {
		j.Publish(params)
	}
}
