// Package viewer serves the page that shows runs of trees. A [Source] supplies the
// runs: live instances, a recording or a playground.
package viewer

import (
	"encoding/json"

	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/analysis/identity"
	"github.com/bough/bough/internal/view/render"
)

// Source is what a page shows and what it may ask for. It is called from several goroutines.
type Source struct {
	// Scene returns what there is to show now. Where there are choices, it has the
	// chosen run, or the first if choice is empty.
	Scene func(choice string) Scene
	// Commands are the source's own calls, by name. Their results go to the page as JSON.
	Commands map[string]func(Request) (any, error)
}

// Request is a call from the page. Each call uses a few of the fields.
type Request struct {
	Run  string
	Tick int64
	Node identity.Key
	On   bool
	// Until, unless zero, is the last moment to do a command, by the call "clock".
	Until int64

	Want Happening
	Back bool

	From    int64
	Count   int64
	Columns int
	ByTime  bool

	Direction render.Direction
	Folded    []int
	Compact   bool

	Results map[string]string
	Outputs map[string]map[string]string
	Write   string
	Unwrite []string
	Period  string
	ToTimer bool

	Entries   json.RawMessage
	StartOver bool
}

// Mode is the kind of source.
type Mode string

// The modes.
const (
	Live       Mode = "live"
	Recorded   Mode = "recording"
	Playground Mode = "playground"
)

// Scene is the runs to show side by side.
type Scene struct {
	Mode Mode
	// Choices names the runs that may be picked.
	Choices []string
	Runs    []Run
	// Version changes when ticks that were shown are played again.
	Version int
	// Differs is the first tick at which the runs differ, or 0.
	Differs int64
	// Loop is the tick from which a counterexample repeats for ever, or 0.
	Loop     int64
	Problems []Problem
	// Stopped names the other choices that the page has paused.
	Stopped []string
	// Breaks counts the breaks of all the choices.
	Breaks int
}

// Run is one instance's ticks.
type Run struct {
	Name      string
	Recording *btrecord.Recording
	// LacksValues says that the recording has no entries because its source does not tell them.
	LacksValues bool
	// Tree is shown while there are no ticks.
	Tree render.Tree
	// Keys may be nil, unless the source's commands take keys.
	Keys   *Keys
	Paused bool
	Health Health
	// Debugger is nil unless the page may pause the run.
	Debugger *Debugger
	// Controls names the operator's calls that the run allows.
	Controls []string
}

// Debugger is the state of a run that may be paused.
type Debugger struct {
	Breaks []identity.Key `json:"breaks"`
	// Off says that the run takes no command now.
	Off bool `json:"off"`
}

// Health is why a live run is not ticking. It is zero if there is nothing to tell.
type Health struct {
	Word string `json:"word"` // in place of "live"
	Text string `json:"text"`
}

// Problem is something wrong with a run's file.
type Problem struct {
	Run string `json:"run"`
	// Places are the nodes that it concerns.
	Places   []int  `json:"places,omitempty"`
	Severity string `json:"severity"`
	Where    string `json:"where"`
	Text     string `json:"text"`
}

type state struct {
	Boot     string     `json:"boot"`
	Mode     Mode       `json:"mode"`
	Choices  []string   `json:"choices"`
	Runs     []runState `json:"runs"`
	Version  int        `json:"version"`
	Differs  int64      `json:"differs"`
	Loop     int64      `json:"loop"`
	Problems []Problem  `json:"problems"`
	Stopped  []string   `json:"stopped"`
	Breaks   int        `json:"breaks"`
}

type runState struct {
	Name     string    `json:"name"`
	First    int64     `json:"first"`
	Last     int64     `json:"last"`
	Dropped  int64     `json:"dropped"`
	Paused   bool      `json:"paused"`
	Health   Health    `json:"health"`
	Debugger *Debugger `json:"debugger,omitempty"`
	Controls []string  `json:"controls,omitempty"`
}

func (s Scene) state(boot string) state {
	runs := make([]runState, len(s.Runs))
	for i, run := range s.Runs {
		first, last := run.ticks()
		if s.Mode == Playground {
			first = 0 // from where the first tick can be played again
		}
		runs[i] = runState{run.Name, first, last, run.dropped(), run.Paused, run.Health, run.Debugger, run.Controls}
	}
	return state{boot, s.Mode, orEmpty(s.Choices), runs, s.Version, s.Differs, s.Loop, orEmpty(s.Problems), orEmpty(s.Stopped), s.Breaks}
}

// ticks returns the first and last ticks that are held, or zeros.
func (r Run) ticks() (first, last int64) {
	held := r.Recording.Range()
	if held.From == held.To {
		return 0, 0
	}
	return r.Recording.Frame(held.From).Trace.Tick, r.Recording.Frame(held.To).Trace.Tick
}

// dropped counts the frames that were lost, and not the old ones that a recorder lets go.
func (r Run) dropped() int64 { return r.Recording.Dropped() - r.Recording.Range().From }

// orEmpty makes a nil slice an empty array in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
