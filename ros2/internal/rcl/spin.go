//go:build linux && (amd64 || arm64)

package rcl

import (
	"cmp"
	"errors"
	"runtime"
	"slices"

	"github.com/bough/bough/ros2/internal/wire"
)

// inbox lists the endpoints that messages come to. Its lists only grow.
type inbox struct{ subscriptions, clients, services []receiver }

type receiver struct {
	handle pointer
	// take hands over one message, or returns errDry.
	take func() error
}

func (in inbox) size() int { return len(in.subscriptions) + len(in.clients) + len(in.services) }

// spin hands over what comes, until the node is closed.
func (n *node) spin() {
	defer close(n.spun)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for size := 0; ; {
		var in inbox
		if n.use(func() error { in = n.inbox; return nil }) != nil {
			return
		}
		if err := n.wait(in, in.size() != size); err != nil {
			n.note("nothing more can be received from ROS 2: " + err.Error())
			return
		}
		size = in.size()
		set := (*waitSet)(n.set)
		// Feedback comes before the result that follows it. A request or a response seldom has another behind it.
		n.drain(in.subscriptions, set.subscriptions, wire.DefaultQoS.Depth)
		n.drain(in.clients, set.clients, 1)
		n.drain(in.services, set.services, 1)
	}
}

func (n *node) wait(in inbox, hasGrown bool) error {
	lib := n.lib
	return lib.try(func() code {
		result := lib.WaitClear(n.set)
		if hasGrown {
			result = lib.WaitResize(n.set, uint64(len(in.subscriptions)), 1, 0, uint64(len(in.clients)), uint64(len(in.services)), 0)
		}
		add := func(list []receiver, add func(set, handle, index pointer) code) {
			for _, r := range list {
				result = cmp.Or(result, add(n.set, r.handle, nil))
			}
		}
		add([]receiver{{handle: n.guard}}, lib.WaitGuard)
		add(in.subscriptions, lib.WaitSubscription)
		add(in.clients, lib.WaitClient)
		add(in.services, lib.WaitService)
		if result != ok {
			return result
		}
		const forever = -1
		if result := lib.Wait(n.set, forever); result != timedOut {
			return result
		}
		return ok
	})
}

// drain takes a few messages from each endpoint that is ready, so that a flood on one starves no other.
func (n *node) drain(receivers []receiver, ready entities, few int) {
	for _, r := range receivers {
		if !slices.Contains(ready.list(), r.handle) {
			continue
		}
		var err error
		for taken := 0; taken < few && err == nil; taken++ {
			err = r.take()
		}
		if err != nil && !errors.Is(err, errDry) {
			n.note("a message from ROS 2 is lost: " + err.Error())
		}
	}
}
