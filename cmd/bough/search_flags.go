package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/internal/load"
	"github.com/spf13/cobra"
)

// searchFlags are the flags that verify and diff share.
type searchFlags struct {
	treeFlags
	mains                                    []string // one for all the trees, or one for each
	counterexample                           string
	sets, domains, leaves, conditions, nodes []string
	period, maxTime                          time.Duration
	maxStates, maxMemory                     int

	// loaded has the settings that each tree was loaded with, its project's among them.
	loaded []load.Settings
}

func (f *searchFlags) register(cmd *cobra.Command) {
	f.registerLib(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.mains, "main", nil, "the `ID` of the tree to use, if the file has several; diff takes one for both files, or one for each")
	flags.StringVar(&f.counterexample, "counterexample", "", "write the run that is found to `FILE`, as a scenario for bough run")
	flags.DurationVar(&f.period, "period", 0, "prove it only for ticks that are this `TIME` apart; by default they may be spaced in any way")
	flags.StringArrayVar(&f.sets, "set", nil, "an entry's first value, as `KEY=VALUE`; may be repeated")
	flags.StringArrayVar(&f.domains, "domain", nil, "what leaves or the host may write to an entry, as `KEY=VALUES` such as n=1,2,5..9; may be repeated")
	flags.StringArrayVar(&f.leaves, "leaf", nil, "all that a leaf may return, as `NAME=RESULTS` such as Drive=S,R; may be repeated")
	flags.StringArrayVar(&f.conditions, "condition", nil, "the `NAME` of a leaf that is a condition, though not declared so; may be repeated")
	flags.StringArrayVar(&f.nodes, "node", nil, "a stand-in for a control node, as `ID=KNOWN` such as SpeedController=Sequence; an unknown one may do anything without; may be repeated")
	flags.IntVar(&f.maxStates, "max-states", btverify.DefaultStates, "give up after `N` states")
	flags.DurationVar(&f.maxTime, "max-time", btverify.DefaultTime, "give up after this `TIME`")
	flags.IntVar(&f.maxMemory, "max-memory", btverify.DefaultMemory>>20, "give up when the states take this many `MiB`")
}

// tree returns the flags for the first or the second tree.
func (f *searchFlags) tree(i int) *treeFlags {
	flags := f.treeFlags
	if len(f.mains) > 0 {
		flags.main = f.mains[min(i, len(f.mains)-1)]
	}
	return &flags
}

func (f *searchFlags) searchOptions(cmd *cobra.Command) (btverify.Options, error) {
	o := btverify.Options{
		Period: f.period, Conditions: f.conditions,
		MaxStates: f.maxStates, MaxTime: f.maxTime, MaxMemory: min(f.maxMemory, math.MaxInt>>20) << 20,
	}
	var faults [5]error
	o.Blackboard, faults[0] = readPairs("set", f.sets, readValue)
	o.Domains, faults[1] = readPairs("domain", f.domains, readDomain)
	o.Results, faults[2] = readPairs("leaf", f.leaves, readResults)
	o.Nodes, faults[3] = readPairs("node", f.nodes, func(id string) (string, error) { return id, nil })
	if f.period <= 0 && cmd.Flags().Changed("period") || f.maxStates <= 0 || f.maxTime <= 0 || f.maxMemory <= 0 {
		faults[4] = errors.New("--period, --max-states, --max-time and --max-memory must be above zero")
	}
	return o, errors.Join(faults[:]...)
}

// readPairs reads the uses of a flag that takes NAME=VALUE.
func readPairs[V any](flag string, uses []string, read func(string) (V, error)) (map[string]V, error) {
	pairs := map[string]V{}
	var faults []error
	for _, use := range uses {
		name, text, found := strings.Cut(use, "=")
		name = strings.TrimSpace(name)
		value, err := read(strings.TrimSpace(text))
		if _, twice := pairs[name]; twice {
			err = fmt.Errorf("%s is given twice", name)
		} else if !found || name == "" {
			err = errors.New("it takes a name, then =, then a value")
		}
		pairs[name] = value
		if err != nil {
			faults = append(faults, fmt.Errorf("--%s %s: %v", flag, use, err))
		}
	}
	return pairs, errors.Join(faults...)
}

// readValue reads a value as a scenario would, so that a counterexample holds the same one.
func readValue(text string) (any, error) {
	s, err := bttest.Parse("", []byte("blackboard:\n  value: "+text))
	if faults, ok := errors.AsType[bough.Errors](err); ok {
		return nil, faults[0].Err
	}
	return s.Blackboard["value"], err
}

const maxRange = 100_000

var wholeRange = regexp.MustCompile(`^(-?\d{1,15}) *\.\. *(-?\d{1,15})$`)

func readDomain(text string) (domain []any, err error) {
	list, err := readValue("[" + text + "]")
	items, isList := list.([]any)
	if err != nil || !isList {
		return nil, errors.New("it takes values with commas between them; quote any that holds a comma, a colon or a bracket")
	}
	for _, item := range items {
		word, _ := item.(string)
		ends := wholeRange.FindStringSubmatch(word)
		if ends == nil {
			domain = append(domain, item)
			continue
		}
		first, _ := strconv.Atoi(ends[1])
		last, _ := strconv.Atoi(ends[2])
		if last < first || last-first >= maxRange {
			return nil, fmt.Errorf("a range goes upwards, over %d numbers at most", maxRange)
		}
		for n := first; n <= last; n++ {
			domain = append(domain, n)
		}
	}
	return domain, nil
}

func readResults(text string) (results []bough.Status, err error) {
	known := []bough.Status{bough.Success, bough.Failure, bough.Running}
	for word := range strings.SplitSeq(strings.ToUpper(text), ",") {
		word = strings.TrimSpace(word)
		i := slices.IndexFunc(known, func(s bough.Status) bool { return word == s.String() || word == s.String()[:1] })
		if i < 0 {
			return nil, fmt.Errorf("%q is not SUCCESS, FAILURE or RUNNING, nor S, F or R", word)
		}
		results = append(results, known[i])
	}
	return results, nil
}
