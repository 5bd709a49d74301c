package playground

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/analysis/identity"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
	"github.com/bough/bough/internal/view/viewer"
)

// row is the leaves that one switch of the page sets: all with a label, or those at one
// of its places. Two trees share their rows.
type row struct {
	key     string
	leaves  []*leaf
	isPlace bool
	places  []row // if it has several
}

func (p *playground) rows() (rows []row) {
	var all []*leaf
	for _, t := range p.trees {
		all = append(all, t.leaves...)
	}
	partners := p.partners()
	for _, group := range byLabel(all) {
		var places []row
		rowOf := map[*bough.NodeInfo]int{}
		for _, l := range group {
			if at, paired := rowOf[partners[l.NodeInfo]]; paired {
				places[at].leaves = append(places[at].leaves, l)
				continue
			}
			rowOf[l.NodeInfo] = len(places)
			places = append(places, row{key: fmt.Sprintf("%s %d/%s", l.Label(), l.id.side, l.id.key), leaves: []*leaf{l}, isPlace: true})
		}
		if !slices.ContainsFunc(group, func(l *leaf) bool { return l.aside != "" }) || len(places) == 1 {
			places = nil
		}
		rows = append(rows, row{key: group[0].Label(), leaves: group, places: places})
	}
	return rows
}

// partners gives the nodes of the second tree their places in the first.
func (p *playground) partners() map[*bough.NodeInfo]*bough.NodeInfo {
	partners := map[*bough.NodeInfo]*bough.NodeInfo{}
	if len(p.trees) < 2 || p.trees[0].program == nil || p.trees[1].program == nil {
		return partners
	}
	first, second, keys := p.trees[0].program, p.trees[1].program, &p.keys[0]
	for i, at := range identity.Match(keys.Nodes(render.OfProgram(second)), keys.Nodes(render.OfProgram(first))) {
		if at != identity.None {
			partners[second.Nodes()[i]] = first.Nodes()[at]
		}
	}
	return partners
}

// inputs is what the next tick is played with, unless the page changes it.
type inputs struct {
	Tick   int        `json:"tick"`
	Rows   []rowState `json:"rows"`
	Writes []written  `json:"writes"`
	// Entries are the keys that may be written.
	Entries []string `json:"entries"`
	Period  string   `json:"period"`
	// Timer is how many milliseconds the first timer has left, or zero.
	Timer   float64 `json:"timer"`
	CanUndo bool    `json:"canUndo"`
}

type rowState struct {
	Key     string `json:"key"`
	Label   string `json:"label"`
	Aside   string `json:"aside"`
	IsPlace bool   `json:"isPlace"`
	// Places counts those of a label that has several, and Listed the rows that follow for them.
	Places    int            `json:"places"`
	Listed    int            `json:"listed"`
	Nodes     []identity.Key `json:"nodes"`
	Condition bool           `json:"condition"`
	// Result is empty if it depends on the run, or if the leaves differ.
	Result  string        `json:"result"`
	Outputs []outputState `json:"outputs"`
}

type outputState struct {
	Port  string `json:"port"`
	Value string `json:"value"`
}

type written struct {
	Key  string `json:"key"`
	Text string `json:"text"`
}

func (p *playground) inputs(q viewer.Request) (any, error) {
	tick := p.tickAfter(int(min(max(q.Tick, 0), maxTicks)))
	edits := p.edits.upTo(tick)
	in := inputs{
		Tick: tick, Rows: []rowState{}, Writes: []written{}, Entries: p.writableKeys(), CanUndo: len(p.earlier) > 0,
		Period: cmp.Or(edits.periodAt(p.trees[0].given, tick), bttest.DefaultPeriod).String(), Timer: p.timerAfter(tick-1).Seconds() * 1000,
	}
	for _, r := range p.rows() {
		in.Rows = append(in.Rows, r.states(edits, tick, q)...)
	}
	writes := edits.stepAt(tick).writes
	for _, key := range slices.Sorted(maps.Keys(writes)) {
		in.Writes = append(in.Writes, written{key, plain.Text(key + ": " + writes[key].text())})
	}
	return in, nil
}

// writableKeys lists the trees' entries, for the page to suggest.
func (p *playground) writableKeys() []string {
	const most = 500
	keys := []string{}
	for _, t := range p.trees {
		for _, e := range t.entries {
			keys = append(keys, e.key)
		}
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	keys = keys[:min(len(keys), most)]
	for i, key := range keys {
		keys[i] = asTyped(key)
	}
	return keys
}

// states lists a label and its places. Of many places it lists those that the user has to do with.
func (r row) states(e edits, tick int, q viewer.Request) []rowState {
	const few = 12
	states := []rowState{r.state(e, tick)}
	for _, place := range r.places {
		isTouched := func(l *leaf) bool { return l.id.key == q.Node || e.singlesOut(l) }
		if len(r.places) <= few || q.Results[place.key] != "" || q.Outputs[place.key] != nil || slices.ContainsFunc(place.leaves, isTouched) {
			states = append(states, place.state(e, tick))
		}
	}
	states[0].Listed = len(states) - 1
	return states
}

func (r row) state(e edits, tick int) rowState {
	first := r.leaves[0]
	state := rowState{Key: r.key, Label: plain.Text(first.Label()), IsPlace: r.isPlace, Places: len(r.places), Condition: true, Outputs: []outputState{}}
	part := e.partOf(first)
	result := part.resultAt(tick)
	for _, l := range r.leaves {
		if r.places == nil || l == first {
			state.Nodes = append(state.Nodes, l.id.key)
		}
		state.Condition = state.Condition && l.Node.IsCondition()
		if e.partOf(l).resultAt(tick) != result {
			result = 0
		}
	}
	if result != 0 {
		state.Result = strings.ToLower(result.String())
	}
	if r.isPlace {
		state.Aside = first.aside
	}
	if r.places == nil {
		for _, port := range first.outputs {
			state.Outputs = append(state.Outputs, outputState{port, part.outputs[port]})
		}
	}
	return state
}
