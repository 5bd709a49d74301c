package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/bough/bough"
)

// A command may serve leaves and entries from inside its own process, beside the
// program's or with no program. Its leaves are [bough.Dynamic] ones, and their results
// are saved as the program's are.

// Sensors write entries of the root blackboard from inside the process.
type Sensors interface {
	// Connect is called before the first tick. It returns the present value of each of
	// the sensors' entries, nil for one that has none, and calls set with later ones.
	Connect(ctx context.Context, m *bough.Instance, wake func(), set func(entry string, value any)) (map[string]any, error)
}

var errAbandoned = errors.New("the run was ended without waiting for its actions to halt")

// startInside needs s.mu.
func (s *Session) startInside(job *bough.Job) {
	if s.killed {
		job.Abort(errAbandoned)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	ctx = bough.WithPublisher(ctx, func(outputs any) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.noteProgress(job, outputs.(map[string]any))
	})
	s.inside[job], s.wanted[job] = cancel, 0
	go func() {
		defer cancel()
		result := runInside(ctx, job)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.inside, job)
		s.deliver(job, result)
	}()
}

func runInside(ctx context.Context, job *bough.Job) (result *message) {
	defer func() {
		if cause := recover(); cause != nil {
			result = &message{Status: erred, Reason: fmt.Sprint("panic: ", cause)}
		}
	}()
	call := job.Params.(*bough.Call)
	err := job.Node.Node.Def.Work.Run(ctx, nil, call)
	result = &message{Status: succeeded, Ports: call.Outputs}
	if err != nil {
		result.Status, result.Reason, result.Permanent = failed, err.Error(), bough.IsPermanent(err)
	}
	return result
}

// savable gives a result the line that stands for it in a state file, if JSON can hold it.
// One with a NaN is saved only by the tick that takes it.
func (m *message) savable() bool {
	if m.line == nil {
		m.line, _ = json.Marshal(map[string]any{
			"type": "result", "status": m.Status, "ports": m.Ports, "reason": m.Reason, "permanent": m.Permanent,
		})
	}
	return m.line != nil
}

// takeReading is the set of [Sensors].
func (s *Session) takeReading(entry string, value any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.openBatch().readings[entry] = value
}

// abandonInside ends the wait for the actions that run in this process. It needs s.mu.
func (s *Session) abandonInside() {
	s.killed = true
	for job, cancel := range s.inside {
		cancel()
		job.Abort(errAbandoned)
	}
}
