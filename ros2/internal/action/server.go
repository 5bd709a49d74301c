package action

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

// Server offers an action. It accepts every goal, and executes one at a time, in the order that they came.
type Server struct {
	// Name has been resolved.
	Name string
	Type *msg.Action
	Now  func() time.Time
	// Execute does a goal. Its context ends with [ErrCanceled] as the cause, or else as the server's does.
	Execute func(ctx context.Context, goal map[string]any, feedback func(map[string]any)) Outcome
	// Note is told of messages that cannot be read or sent.
	Note func(string)

	status, feedback wire.Publisher
	arrived          chan struct{}

	mu     sync.Mutex
	goals  []*served
	closed bool
}

// ErrCanceled says that a client has cancelled a goal.
var ErrCanceled = errors.New("the goal was cancelled")

// keptResults is how many goals that have ended can still be asked about.
const keptResults = 100

// timeToAsk is how long a client's request for a result may take, while DDS still joins it to the server.
const timeToAsk = 5 * time.Second

type served struct {
	Outcome
	id       ID
	stamp    int64
	request  map[string]any
	cancel   context.CancelCauseFunc // nil while it waits its turn
	askers   []func([]byte) error    // for its result
	wasAsked bool
}

func (g *served) hasEnded() bool { return g.Status >= Succeeded }

func (g *served) info() map[string]any {
	return map[string]any{"goal_id": g.id.message(), "stamp": msg.Stamp(g.stamp)}
}

// Offer makes the server's endpoints. Goals are executed once Run is called.
func (s *Server) Offer(node wire.Node) error {
	s.arrived = make(chan struct{}, 1)
	var err1, err2 error
	s.status, err1 = node.Publisher(s.Name+statusName, s.Type.Status, statusQoS)
	s.feedback, err2 = node.Publisher(s.Name+feedbackName, s.Type.FeedbackMessage, wire.DefaultQoS)
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	return cmp.Or(
		s.serve(node, getResultName, s.Type.GetResult, s.takeResultRequest),
		s.serve(node, cancelGoalName, s.Type.CancelGoal, s.takeCancel),
		s.serve(node, sendGoalName, s.Type.SendGoal, s.takeGoal),
	)
}

func (s *Server) serve(node wire.Node, part string, typ *msg.Service, take func(map[string]any, func([]byte) error)) error {
	return node.Serve(s.Name+part, typ, func(data []byte, respond func([]byte) error) {
		request, err := typ.Request.Decode(data)
		if err != nil {
			s.Note(s.Name + ": " + err.Error())
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		take(request, respond)
	})
}

func (s *Server) send(to func([]byte) error, typ *msg.Type, message map[string]any) {
	data, err := typ.Encode(message)
	if err == nil {
		err = to(data)
	}
	if err != nil {
		s.Note(s.Name + ": " + err.Error())
	}
}

// Run executes goals until ctx is done. Then it waits for the one under way, and aborts the rest.
func (s *Server) Run(ctx context.Context) {
	for ctx.Err() == nil {
		if g, halt := s.next(ctx); g != nil {
			s.execute(halt, g)
			continue
		}
		select {
		case <-s.arrived:
		case <-ctx.Done():
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for _, g := range slices.Clone(s.goals) {
		if !g.hasEnded() {
			s.end(g, Outcome{Status: Aborted})
		}
	}
}

// Linger is for after Run. It gives the clients of recent goals the time to ask how they ended.
func (s *Server) Linger() {
	Await(context.Background(), time.After(timeToAsk), func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		recent := s.Now().Add(-timeToAsk).UnixNano()
		return !slices.ContainsFunc(s.goals, func(g *served) bool { return !g.wasAsked && g.stamp > recent })
	})
}

func (s *Server) next(ctx context.Context) (*served, context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, g := range s.goals {
		if g.Status == Accepted {
			g.Status = Executing
			ctx, g.cancel = context.WithCancelCause(ctx)
			s.publishStatus()
			return g, ctx
		}
	}
	return nil, nil
}

func (s *Server) execute(halt context.Context, g *served) {
	defer g.cancel(nil)
	outcome := s.Execute(halt, g.request, func(feedback map[string]any) {
		s.send(s.feedback.Publish, s.Type.FeedbackMessage, map[string]any{"goal_id": g.id.message(), "feedback": feedback})
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end(g, outcome)
}

// The methods below need s.mu.

func (s *Server) find(id ID) *served {
	if i := slices.IndexFunc(s.goals, func(g *served) bool { return g.id == id }); i >= 0 {
		return s.goals[i]
	}
	return nil
}

func (s *Server) takeGoal(request map[string]any, respond func([]byte) error) {
	g := &served{Outcome: Outcome{Status: Accepted}, id: idOf(request["goal_id"]), stamp: s.Now().UnixNano(), request: request["goal"].(map[string]any)}
	accepted := !s.closed && s.find(g.id) == nil
	s.send(respond, s.Type.SendGoal.Response, map[string]any{"accepted": accepted, "stamp": msg.Stamp(g.stamp)})
	if !accepted {
		return
	}
	s.goals = append(s.goals, g)
	s.publishStatus()
	select {
	case s.arrived <- struct{}{}:
	default:
	}
}

func (s *Server) takeResultRequest(request map[string]any, respond func([]byte) error) {
	switch g := s.find(idOf(request["goal_id"])); {
	case g == nil:
		s.sendResult(respond, Outcome{Status: Unknown})
	case g.hasEnded():
		g.wasAsked = true
		s.sendResult(respond, g.Outcome)
	default:
		g.askers, g.wasAsked = append(g.askers, respond), true
		// A client drops a status that overtakes the goal's acceptance. With none, ros2's command does not cancel at Ctrl-C.
		s.publishStatus()
	}
}

func (s *Server) sendResult(to func([]byte) error, outcome Outcome) {
	s.send(to, s.Type.GetResult.Response, map[string]any{"status": outcome.Status, "result": outcome.Result})
}

// takeCancel cancels the goal with the ID, and all up to the stamp. With neither it cancels all.
func (s *Server) takeCancel(request map[string]any, respond func([]byte) error) {
	info := request["goal_info"].(map[string]any)
	id, stamp := idOf(info["goal_id"]), msg.Nanoseconds(info["stamp"].(map[string]any))
	var chosen []*served
	var infos []any
	for _, g := range s.goals {
		isMeant := g.id == id || stamp != 0 && g.stamp <= stamp || stamp == 0 && id == ID{}
		if isMeant && !g.hasEnded() {
			chosen, infos = append(chosen, g), append(infos, g.info())
		}
	}
	code := cancelBegun
	switch {
	case len(chosen) > 0 || id == ID{}:
	case s.find(id) == nil:
		code = cancelUnknown
	default:
		code = cancelEnded
	}
	s.send(respond, s.Type.CancelGoal.Response, map[string]any{"return_code": code, "goals_canceling": infos})
	for _, g := range chosen {
		s.cancel(g)
	}
}

func (s *Server) cancel(g *served) {
	if g.cancel == nil {
		s.end(g, Outcome{Status: Canceled})
		return
	}
	g.Status = Canceling
	g.cancel(ErrCanceled)
	s.publishStatus()
}

func (s *Server) end(g *served, outcome Outcome) {
	g.Outcome, g.request = outcome, nil
	s.publishStatus()
	for _, respond := range g.askers {
		s.sendResult(respond, outcome)
	}
	g.askers = nil
	if len(s.goals) > keptResults {
		oldest := slices.IndexFunc(s.goals, (*served).hasEnded)
		if s.goals[oldest] != g {
			s.goals = slices.Delete(s.goals, oldest, oldest+1)
		}
	}
}

func (s *Server) publishStatus() {
	var list []any
	for _, g := range s.goals {
		list = append(list, map[string]any{"goal_info": g.info(), "status": g.Status})
	}
	s.send(s.status.Publish, s.Type.Status, map[string]any{"status_list": list})
}
