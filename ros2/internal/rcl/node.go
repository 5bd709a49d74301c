//go:build linux && (amd64 || arm64)

package rcl

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
	"golang.org/x/sys/unix"
)

// node is a context with one node in it.
type node struct {
	lib       *library
	release   string
	workspace *msg.Workspace
	note      func(string)

	context, node, guard, set pointer
	simTime                   bool
	spun                      chan struct{} // closed when spin has returned
	names                     sync.Map      // what each has been resolved to
	lastSent                  atomic.Pointer[time.Time]

	// life is held for reading by whoever uses what rcl has made, and for writing to make or to end that.
	life   sync.RWMutex
	closed bool
	undo   []func() code // in the order of making
	inbox  inbox
}

var errClosed = errors.New("the ROS 2 node is closed")

// Open starts a node. The arguments are a command line, of which it reads those after --ros-args.
// It notes what goes wrong in the background.
func Open(w *msg.Workspace, name string, args []string, note func(string)) (wire.Node, error) {
	release, err := Release(w)
	if err != nil {
		return nil, err
	}
	lib, err := loadLibrary(w)
	if err != nil {
		return nil, err
	}
	n := &node{lib: lib, release: release, workspace: w, note: note, spun: make(chan struct{})}
	if err := n.start(name, args); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start a ROS 2 node: %w", err), n.finish())
	}
	go n.spin()
	return n, nil
}

func (n *node) start(name string, args []string) (err error) {
	lib := n.lib
	if err := n.startContext(args); err != nil {
		return err
	}
	options := lib.NodeOptions()
	n.node, err = n.make(func(node pointer) code { return lib.NodeInit(node, name, "", n.context, &options) }, lib.NodeFini)
	if err != nil {
		return err
	}
	n.guard, err = n.make(func(guard pointer) code { return lib.GuardInit(guard, n.context, lib.allocator) }, lib.GuardFini)
	if err != nil {
		return err
	}
	n.set, err = n.make(func(set pointer) code { return lib.WaitInit(set, 0, 1, 0, 0, 0, 0, n.context, lib.allocator) }, lib.WaitFini)
	if err != nil {
		return err
	}
	return n.readSimTime()
}

func (n *node) startContext(args []string) error {
	lib := n.lib
	argv, err := syscall.SlicePtrFromStrings(append([]string{"bough"}, args...))
	if err != nil {
		return err
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	for _, arg := range argv[:len(argv)-1] {
		pins.Pin(arg)
	}
	options, err := n.make(func(options pointer) code { return lib.InitOptionsInit(options, lib.allocator) }, lib.InitOptionsFini)
	if err != nil {
		return err
	}
	n.context, err = n.make(func(context pointer) code { return lib.Init(int32(len(argv)-1), &argv[0], options, context) }, lib.ContextFini)
	if err != nil {
		return err
	}
	n.undo = append(n.undo, func() code { return lib.Shutdown(n.context) })
	if lib.Unparsed(n.arguments()) > 0 {
		return fmt.Errorf("ROS 2 does not know some of these arguments: %q", args)
	}
	return nil
}

// arguments are the first member of a context.
func (n *node) arguments() pointer { return n.context }

// make has a struct of rcl made in C's memory, and finished when the node is closed.
func (n *node) make(init, fini func(pointer) code) (pointer, error) {
	made := n.lib.Calloc(1, room)
	if err := n.lib.try(func() code { return init(made) }); err != nil {
		n.lib.Free(made)
		return nil, err
	}
	n.undo = append(n.undo, func() code {
		defer n.lib.Free(made)
		return fini(made)
	})
	return made, nil
}

// readSimTime looks among the parameters of the command line and its files. The last that is meant for this node wins.
func (n *node) readSimTime() error {
	var given *parameters
	if err := n.lib.try(func() code { return n.lib.Parameters(n.arguments(), &given) }); err != nil || given == nil {
		return err
	}
	defer n.lib.ParametersFini(given)
	patterns := unsafe.Slice(given.nodeNames, given.count)
	for i, of := range unsafe.Slice(given.nodes, given.count) {
		if !namesNode(unix.BytePtrToString(patterns[i]), n.lib.NodeName(n.node)) {
			continue
		}
		for j, name := range unsafe.Slice(of.names, of.count) {
			if unix.BytePtrToString(name) != "use_sim_time" {
				continue
			}
			value := unsafe.Slice(of.values, of.count)[j].boolean
			if value == nil {
				return errors.New("use_sim_time must be true or false")
			}
			n.simTime = *value
		}
	}
	return nil
}

// namesNode reads a pattern in which * stands for one part of a name, and ** for any number.
func namesNode(pattern, node string) bool {
	wildcards := strings.NewReplacer(`/\*\*`, `(/\w+)*`, `/\*`, `/\w+`)
	quoted := regexp.QuoteMeta("/" + strings.TrimPrefix(pattern, "/"))
	matches, _ := regexp.MatchString("^"+wildcards.Replace(quoted)+"$", node)
	return matches
}

// UsesSimTime implements [wire.Node].
func (n *node) UsesSimTime() bool { return n.simTime }

// Resolve implements [wire.Node].
func (n *node) Resolve(name string) (string, error) {
	if known, ok := n.names.Load(name); ok {
		return known.(string), nil
	}
	var resolved *byte
	if err := n.call(func() code { return n.lib.Resolve(n.node, name, n.lib.allocator, false, false, &resolved) }); err != nil {
		return "", fmt.Errorf("%q is no name in ROS 2: %w", name, err)
	}
	defer n.lib.Free(pointer(resolved))
	text := unix.BytePtrToString(resolved)
	n.names.Store(name, text)
	return text, nil
}

// use keeps the node from being closed while work is done.
func (n *node) use(work func() error) error {
	n.life.RLock()
	defer n.life.RUnlock()
	if n.closed {
		return errClosed
	}
	return work()
}

// send makes a request or a response.
func (n *node) send(t *messageType, data []byte, call func(message pointer) code) error {
	n.lastSent.Store(new(time.Now()))
	return n.use(func() error { return t.send(data, call) })
}

func (n *node) call(call func() code) error {
	return n.use(func() error { return n.lib.try(call) })
}

// linger is how long a node stays after its last request or response, of which DDS gives no receipt.
// Older rclpy servers on Fast DDS crash if a client goes while they answer it.
const linger = 200 * time.Millisecond

// Close implements [wire.Node].
func (n *node) Close() error {
	if last := n.lastSent.Load(); last != nil {
		time.Sleep(time.Until(last.Add(linger)))
	}
	n.life.Lock()
	wasClosed := n.closed
	n.closed = true
	if !wasClosed {
		n.lib.GuardTrigger(n.guard)
	}
	n.life.Unlock()
	if wasClosed {
		return nil
	}
	<-n.spun
	return n.finish()
}

func (n *node) finish() (err error) {
	for _, undo := range slices.Backward(n.undo) {
		err = errors.Join(err, n.lib.try(undo))
	}
	return err
}
