package temporal

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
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
// after a signal grows with the weight of all the progress that the run holds.
const (
	bytesPerWeight = 2_000
	weightPerE     = 500 // by which the pause grows e times
	longestPause   = 1000 * time.Hour
)

func (p progress) weight() int { return 1 + p.Outputs.size()/bytesPerWeight }

// pauseAfter takes it that each of the mission's other actions has sent as much as this one.
func (r request) pauseAfter(last, sent int, heartbeat time.Duration) time.Duration {
	growth := math.Exp(float64(r.Progress+sent*r.Jobs) / weightPerE)
	return time.Duration(min(float64(heartbeat)*float64(last*r.Jobs)*growth, float64(longestPause)))
}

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
	sent, weight, run := ports{}, 0, activity.GetInfo(ctx).WorkflowExecution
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
		signal := progress{p.req.Job, changed}
		err := activity.GetClient(ctx).SignalWorkflow(ctx, run.ID, run.RunID, progressName, signal)
		if err == nil {
			maps.Copy(sent, changed)
			weight += signal.weight()
		} else {
			p.notify()
		}
		if !lasts(ctx, p.req.pauseAfter(signal.weight(), weight, p.pacer.interval(p.req.Limits))) {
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
		m.jobs.progress += p.weight()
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
