package btview

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/view/viewer"
)

// Controls is what an operator may do to a run, from the page or from a script. One that is
// nil is not allowed. They are called on the server's goroutines, and the operator is shown their errors.
type Controls struct {
	// Write sets entries of the root blackboard, and unsets those that are nil.
	Write func(entries map[string]any) error
	// Cancel ends the run.
	Cancel func() error
	// Reload reads the tree again and goes on in it, or starts over in it with the
	// entries and lasting state. It returns what could not be carried over.
	Reload func(startOver bool) (dropped bough.Errors, err error)
}

// Operate gives the controls to all who can reach the viewer.
func Operate(controls Controls) WatchOption {
	return func(w *watch) { w.controls = controls }
}

// ControlsOf returns the controls of a runner. Cancel is [bough.Runner.Halt].
//
// Reload is allowed unless load is nil. It halts the tree, waits for its actions, and goes on in the
// loaded tree as [bough.Instance.Restore] would. If it could not go on there, nothing is halted.
func ControlsOf(runner *bough.Runner, load func() (*bough.Program, error)) Controls {
	controls := Controls{
		Write: func(entries map[string]any) error {
			return await(runner, func(m *bough.Instance) (refusal, fault error) { return m.Internals().SetAll(entries), nil })
		},
		Cancel: func() error {
			err := await(runner, func(*bough.Instance) (refusal, fault error) { return nil, bough.ErrHalted })
			if errors.Is(err, bough.ErrHalted) {
				return nil
			}
			return err
		},
	}
	if load != nil {
		controls.Reload = func(startOver bool) (bough.Errors, error) { return reload(runner, load, startOver) }
	}
	return controls
}

func reload(runner *bough.Runner, load func() (*bough.Program, error), startOver bool) (dropped bough.Errors, err error) {
	tree, err := load()
	if err != nil {
		return nil, err
	}
	err = await(runner, func(m *bough.Instance) (refusal, fault error) {
		refusal, fault = m.Internals().Reload(tree, startOver)
		dropped = m.Dropped()
		return refusal, fault
	})
	if err != nil {
		return nil, err
	}
	return dropped, nil
}

// await has a command done between ticks, soon or never. A fault also ends the run.
func await(runner *bough.Runner, command func(*bough.Instance) (refusal, fault error)) error {
	if !runner.IsRunning() {
		return errors.New("the tree is not being run")
	}
	var claimed atomic.Bool // by the runner, or else by the end of the wait
	outcome := make(chan error, 1)
	runner.Post(func(m *bough.Instance) error {
		if !claimed.CompareAndSwap(false, true) {
			return nil
		}
		refusal, fault := command(m)
		outcome <- errors.Join(refusal, fault)
		return fault
	})
	late := time.AfterFunc(patience, func() {
		if claimed.CompareAndSwap(false, true) {
			outcome <- errors.New("the program did not take the command in time, so it will not be done")
		}
	})
	defer late.Stop()
	return <-outcome
}

// operatorCalls are the calls that docs/viewer.md gives to scripts.
var operatorCalls = map[string]func(Controls, viewer.Request) (answer, error){
	"write":  Controls.write,
	"cancel": Controls.cancel,
	"reload": Controls.reload,
}

type answer struct {
	Dropped []string `json:"dropped,omitzero"`
}

var errNotAllowed = errors.New("the run does not allow that")

// withOperatorCalls adds them to the page's others.
func (v *Viewer) withOperatorCalls(commands map[string]func(viewer.Request) (any, error)) map[string]func(viewer.Request) (any, error) {
	for name, call := range operatorCalls {
		commands[name] = func(q viewer.Request) (any, error) {
			w := v.find(q.Run)
			if w == nil {
				return nil, fmt.Errorf("there is no run %q", q.Run)
			}
			return call(w.controls, q)
		}
	}
	return commands
}

// allowed names the calls that the page is to offer.
func (c Controls) allowed() (calls []string) {
	if c.Write != nil {
		calls = append(calls, "write")
	}
	if c.Cancel != nil {
		calls = append(calls, "cancel")
	}
	if c.Reload != nil {
		calls = append(calls, "reload")
	}
	return calls
}

func (c Controls) write(q viewer.Request) (answer, error) {
	if c.Write == nil {
		return answer{}, errNotAllowed
	}
	entries, err := readEntries(q.Entries)
	if err != nil {
		return answer{}, err
	}
	return answer{}, c.Write(entries)
}

// readEntries keeps whole numbers exact.
func readEntries(text json.RawMessage) (entries map[string]any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&entries); err != nil || len(entries) == 0 {
		return nil, errors.New(`give the entries to write, as in {"entries":{"goal":"dock"}}`)
	}
	if _, unnamed := entries[""]; unnamed {
		return nil, errors.New("an entry needs a name")
	}
	_, err = board.WithNumbers(entries)
	return entries, err
}

func (c Controls) cancel(viewer.Request) (answer, error) {
	if c.Cancel == nil {
		return answer{}, errNotAllowed
	}
	return answer{}, c.Cancel()
}

func (c Controls) reload(q viewer.Request) (answer, error) {
	if c.Reload == nil {
		return answer{}, errNotAllowed
	}
	dropped, err := c.Reload(q.StartOver)
	lines := []string{}
	for _, remark := range dropped {
		lines = append(lines, remark.Error())
	}
	return answer{lines}, err
}
