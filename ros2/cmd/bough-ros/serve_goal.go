package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/bridge"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/calls"
	"github.com/bough/bough/ros2/internal/action"
)

// execute runs the tree of one goal.
func (s *server) execute(ctx context.Context, goal map[string]any, feedback func(map[string]any)) action.Outcome {
	id, _ := goal["target_tree"].(string)
	payload, _ := goal["payload"].(string)
	settings, known := s.trees[id]
	if !known {
		return s.conclude(id, action.Aborted, "IDLE", fmt.Sprintf("unknown tree %.80q%s", id, plain.Hint(id, slices.Values(s.ids))))
	}
	s.console.Note(id + ": started")

	config, progress := s.config, progress{send: feedback}
	config.Compile, config.Options, config.Report = s.compile(settings), s.Options(), progress.add
	config.Sensors = withPayload{s.mission, payload}
	status, err := s.console.Run(ctx, config)
	s.Disconnect()

	switch {
	case err == bridge.ErrInterrupted && errors.Is(context.Cause(ctx), action.ErrCanceled):
		return s.conclude(id, action.Canceled, "RUNNING", "the goal was cancelled, and the tree is halted")
	case err == bridge.ErrInterrupted:
		return s.conclude(id, action.Aborted, "RUNNING", "the server was stopped, and the tree is halted")
	case err != nil:
		s.stopIfUnsafe(ctx, err)
		return s.conclude(id, action.Aborted, "IDLE", err.Error())
	case status == bough.Success:
		return s.conclude(id, action.Succeeded, "SUCCESS", "SUCCESS")
	case status == bough.Failure:
		return s.conclude(id, action.Aborted, "FAILURE", "FAILURE: "+progress.whyFailed)
	}
	return s.conclude(id, action.Aborted, status.String(), status.String())
}

// stopIfUnsafe ends the server when a halted action has not ended, since the next tree would run beside it.
func (s *server) stopIfUnsafe(ctx context.Context, err error) {
	_, isOverdue := errors.AsType[*bough.GraceError](err)
	isStopping := ctx.Err() != nil && !errors.Is(context.Cause(ctx), action.ErrCanceled)
	if isOverdue || isStopping {
		s.fault = err
		s.stop()
	}
}

// conclude takes the tree's status as a constant of NodeStatus.
func (s *server) conclude(id string, end action.Status, status, message string) action.Outcome {
	s.console.Note(plain.Clip(id, 80) + ": " + message)
	result := map[string]any{"node_status": map[string]any{"status": status}, "return_message": sendable(message)}
	return action.Outcome{Status: end, Result: result}
}

// sendable makes text fit for a string of ROS 2.
func sendable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// progress sends the names of the running leaves whenever they change.
type progress struct {
	send      func(map[string]any)
	last      string
	whyFailed string
}

func (p *progress) add(trace *bough.Trace) error {
	if trace.Status == bough.Failure {
		p.whyFailed = calls.WhyFailed(trace)
	}
	var names []string
	for _, n := range trace.Program.Nodes() {
		if len(n.Children) == 0 && trace.Instance().IsRunning(n) {
			names = append(names, n.Label())
		}
	}
	running := strings.Join(names, ", ")
	if running != p.last && running != "" {
		p.send(map[string]any{"message": sendable(running)})
	}
	p.last = running
	return nil
}

// withPayload gives a tree its goal's payload as an entry, and each member of one that is a JSON object too.
type withPayload struct {
	bridge.Sensors
	payload string
}

func (w withPayload) Connect(ctx context.Context, m *bough.Instance, wake func(), set func(string, any)) (map[string]any, error) {
	entries := map[string]any{}
	if json.Valid([]byte(w.payload)) && strings.HasPrefix(strings.TrimSpace(w.payload), "{") {
		decoder := json.NewDecoder(strings.NewReader(w.payload))
		decoder.UseNumber()
		_ = decoder.Decode(&entries) // it is an object
		if _, err := board.WithNumbers(entries); err != nil {
			return nil, fmt.Errorf("the payload: %w", err)
		}
	}
	entries["payload"] = w.payload
	readings, err := w.Sensors.Connect(ctx, m, wake, set)
	maps.Copy(entries, readings)
	return entries, err
}
