package bridge

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// patience is how long a program has to exit by itself once its input ends.
const patience = time.Second

// process is the running command, with all that it starts.
type process struct {
	// Its standard error is a pipe too, so that its prints never wait for whoever reads bough's.
	input, output, errors *os.File

	family  *family
	exited  chan struct{}
	relayed chan struct{}    // closed when its standard error has ended
	state   *os.ProcessState // set once exited is closed
	kill    func()
}

// startProcess runs the command in the system's shell. The lock, if there is one,
// stays held for as long as any of its processes may live.
func startProcess(config *Config, lock *flock.Flock) (*process, error) {
	stdin, input, err1 := os.Pipe()
	output, stdout, err2 := os.Pipe()
	errors, stderr, err3 := os.Pipe()
	defer closeAll(stdin, stdout, stderr)

	cmd := shell(config.Command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	p := &process{input: input, output: output, errors: errors, exited: make(chan struct{}), relayed: make(chan struct{})}
	err := cmp.Or(err1, err2, err3)
	if err == nil {
		p.family, err = startFamily(cmd, p, config, lock)
	}
	if err != nil {
		closeAll(input, output, errors)
		return nil, fmt.Errorf("cannot start the leaves program: %w", err)
	}
	p.kill = sync.OnceFunc(p.family.kill)
	go p.await(cmd)
	go p.relay(config.Stderr)
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// relay goes on reading when it cannot write, or the program's prints would block.
func (p *process) relay(stderr io.Writer) {
	defer close(p.relayed)
	_, _ = io.Copy(stderr, p.errors)
	_, _ = io.Copy(io.Discard, p.errors)
}

func (p *process) await(cmd *exec.Cmd) {
	_ = cmd.Wait() // the state says it all
	p.state = cmd.ProcessState
	close(p.exited)
}

// fate says why the program's output ended.
func (p *process) fate() string {
	if within(patience, p.exited) {
		return fmt.Sprintf("ended (%v)", p.state)
	}
	return "closed its standard output"
}

// end closes the program's input, and returns when all its processes are gone.
// The reader closes drained when the output ends.
func (p *process) end(drained <-chan struct{}, grace time.Duration) {
	p.input.Close()
	if !within(patience, p.exited, drained) {
		p.family.terminate()
		within(grace, p.exited, drained)
	}
	p.kill()
	<-p.exited
	within(patience/4, p.relayed) // a daemon that it started may keep that open
	closeAll(p.output, p.errors)
}

// within reports whether all the events come in time. It counts the time in slices, so that a
// busy machine which holds bough up takes one slice, and not the program's last lines.
func within(limit time.Duration, events ...<-chan struct{}) bool {
	const slices = 25
	for passed := 0; passed < slices && len(events) > 0; {
		select {
		case <-events[0]:
			events = events[1:]
		case <-time.After(limit / slices):
			passed++
		}
	}
	return len(events) == 0
}
