package action

import (
	"context"
	"fmt"
	"time"

	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

// Service is a client of one service.
type Service struct {
	name string
	typ  *msg.Service
	wire wire.Client
}

// NewService makes a client.
func NewService(node wire.Node, name string, typ *msg.Service) (*Service, error) {
	client, err := node.Client(name, typ)
	return &Service{name, typ, client}, err
}

// Call waits for the server, and then for its response, for at most the timeout in all.
// A request cannot be taken back, so halt ends only the wait for the server.
func (s *Service) Call(halt context.Context, request map[string]any, timeout time.Duration) (map[string]any, error) {
	late := time.After(timeout)
	if !Await(halt, late, s.wire.Available) {
		return nil, fmt.Errorf("no server of the service %s appeared within %v", s.name, timeout)
	}
	answers := newAnswers()
	defer answers.forget()
	if err := s.send(request, answers); err != nil {
		return nil, err
	}
	select {
	case response := <-answers.come:
		return s.typ.Response.Decode(response)
	case <-late:
		return nil, fmt.Errorf("the service %s did not respond within %v", s.name, timeout)
	}
}

// Await reports whether a condition comes to hold before ctx ends, or it is late.
func Await(ctx context.Context, late <-chan time.Time, holds func() bool) bool {
	const often = 5 * time.Millisecond
	for pause := often; ctx.Err() == nil; pause = min(pause+time.Millisecond, poll) {
		if holds() {
			return true
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		case <-late:
			return false
		}
	}
	return false
}

// answers gathers the responses to one question, which may be asked again.
type answers struct {
	come    chan []byte
	pending []func()
}

func newAnswers() *answers {
	const room = 8
	return &answers{come: make(chan []byte, room)}
}

func (a *answers) forget() {
	for _, forget := range a.pending {
		forget()
	}
	a.pending = nil
}

func (s *Service) send(request map[string]any, to *answers) error {
	data, err := s.typ.Request.Encode(request)
	if err != nil {
		return err
	}
	forget, err := s.wire.Send(data, func(response []byte) {
		select {
		case to.come <- response:
		default: // others like it wait to be read
		}
	})
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	to.pending = append(to.pending, forget)
	return nil
}
