package robot

import (
	"context"
	"sync"
	"time"

	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

// publisher holds its messages while it is new, since DDS drops
// what is sent before a publisher and a subscriber have found each other.
type publisher struct {
	wire      wire.Publisher
	isLatched bool

	mu     sync.Mutex
	opened bool
	held   [][]byte
}

// settling is how long no further subscriber must be found before a publisher opens. It also
// gives those that it has found the time to find it, of which DDS tells nothing.
const settling = 250 * time.Millisecond

func (r *Robot) newPublisher(name string, typ *msg.Type, qos wire.QoS) (*publisher, error) {
	made, err := r.Node.Publisher(name, typ, qos)
	if err != nil {
		return nil, err
	}
	p := &publisher{wire: made, isLatched: qos.TransientLocal}
	go func() {
		p.awaitSubscribers(r.life)
		if err := p.open(); err != nil {
			r.note("a message on " + name + " is lost: " + err.Error())
		}
	}()
	return p, nil
}

func (p *publisher) awaitSubscribers(life context.Context) {
	late := time.After(discovery)
	ticker := time.NewTicker(look)
	defer ticker.Stop()
	for found, since := 0, time.Now(); found == 0 || time.Since(since) < settling; {
		select {
		case <-ticker.C:
		case <-late:
			return
		case <-life.Done():
			return
		}
		if now := p.wire.Subscribers(); now != found {
			found, since = now, time.Now()
		}
	}
}

func (p *publisher) publish(message []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.opened {
		p.held = append(p.held, message)
		return nil
	}
	return p.wire.Publish(message)
}

func (p *publisher) open() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	held := p.held
	p.opened, p.held = true, nil
	for _, message := range held {
		if err := p.wire.Publish(message); err != nil {
			return err
		}
	}
	return nil
}

func (p *publisher) isOpen() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.opened
}

func (p *publisher) holdsNothing() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.held) == 0
}
