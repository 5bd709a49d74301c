package btverify

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/explore"
)

// The budget of a search, unless [Options] gives another.
const (
	DefaultStates = 10_000_000
	DefaultTime   = 30 * time.Second
	DefaultMemory = 512 << 20
)

// Options says what may happen around a tree, and how far to search. Every field may be left out.
type Options struct {
	// Period narrows a proof to ticks that are this far apart. With zero they may be spaced in any way.
	Period time.Duration
	// Blackboard is written before the first tick.
	Blackboard map[string]any
	// Domains gives, by an entry's name, the values that leaves or the host may write
	// to it; nil among them unsets it. An empty domain says that they write none. An entry
	// that is only compared with constants needs no domain.
	Domains map[string][]any
	// Results narrows what leaves may return, by their name or else their ID.
	Results map[string][]bough.Status
	// Conditions lists, by name or ID, leaves that are conditions though not declared so.
	Conditions []string
	// Endless lists, by name or ID, actions that may run for ever. Others end in time, unless they are halted.
	Endless []string
	// Assume holds expressions, as in a [Property], that are true after every tick. Other runs do not count.
	Assume []string
	// Nodes maps the ID of a control node to that of a known one, which stands in for it.
	// An unknown one that has no stand-in may do anything.
	Nodes map[string]string

	// Files are those that the trees were read from. Their models say which ports leaves write.
	Files []*btxml.Document
	// Compile holds the enums and functions that the trees' scripts use. A function
	// is refused unless PureFuncs says that it depends on its arguments alone.
	Compile   []bough.CompileOption
	PureFuncs []string

	// MaxStates, MaxTime and MaxMemory (in bytes) bound the search; zero means the default.
	MaxStates int
	MaxTime   time.Duration
	MaxMemory int
	// Progress is called a few times a second, with the states and ticks explored so far.
	Progress func(states, ticks int)
}

func (o Options) resolve() (explore.World, explore.Budget, error) {
	world := explore.World{
		Period: o.Period, Blackboard: rootKeys(o.Blackboard), Domains: rootKeys(o.Domains),
		Results: o.Results, Conditions: o.Conditions, Endless: o.Endless, Assume: o.Assume,
		Nodes: o.Nodes, Compile: o.Compile, PureFuncs: o.PureFuncs, Files: o.Files,
	}
	budget := explore.Budget{
		States: cmp.Or(o.MaxStates, DefaultStates), Time: cmp.Or(o.MaxTime, DefaultTime),
		Memory: cmp.Or(o.MaxMemory, DefaultMemory), Progress: o.Progress,
	}
	return world, budget, o.check()
}

func (o Options) check() error {
	if o.Period < 0 || o.MaxStates < 0 || o.MaxTime < 0 || o.MaxMemory < 0 {
		return errors.New("the period and the budget cannot be negative")
	}
	for _, name := range slices.Sorted(maps.Keys(o.Results)) {
		for _, status := range o.Results[name] {
			if status != bough.Success && status != bough.Failure && status != bough.Running {
				return fmt.Errorf("leaf %s: its results may be SUCCESS, FAILURE and RUNNING, not %v", name, status)
			}
		}
	}
	return nil
}

// rootKeys drops the mark of a global key, since those are the root blackboard's.
func rootKeys[V any](byKey map[string]V) map[string]V {
	plain := make(map[string]V, len(byKey))
	for key, value := range byKey {
		plain[strings.TrimPrefix(key, "@")] = value
	}
	return plain
}
