package bridge

import (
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
	input, output *os.File
	family        *family
	exited        chan struct{}
	state         *os.ProcessState // set once exited is closed
	kill          func()
}

// startProcess runs command in the system's shell. The lock, if there is one,
// stays held for as long as any of its processes may live.
func startProcess(command string, stderr io.Writer, grace time.Duration, lock *flock.Flock) (*process, error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		input.Close()
		return nil, err
	}
	defer stdout.Close()

	cmd := shell(command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdin, stdout, stderr, patience
	p := &process{input: input, output: output, exited: make(chan struct{})}
	if p.family, err = startFamily(cmd, output, lock, grace); err != nil {
		input.Close()
		output.Close()
		return nil, fmt.Errorf("cannot start the leaves program: %w", err)
	}
	p.kill = sync.OnceFunc(p.family.kill)
	go p.await(cmd)
	return p, nil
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
	p.output.Close()
}

// within reports whether all the events come in time.
func within(limit time.Duration, events ...<-chan struct{}) bool {
	late := time.After(limit)
	for _, event := range events {
		select {
		case <-event:
		case <-late:
			return false
		}
	}
	return true
}
