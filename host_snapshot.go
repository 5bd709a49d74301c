package bough

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"

	"github.com/bough/bough/internal/board/portable"
	"github.com/bough/bough/internal/handover"
	"github.com/bough/bough/internal/snapshot"
)

// Snapshot saves the instance between ticks: places, counters, time left on timers,
// leaves' [State], a pause, the random source if it has a MarshalBinary method, and
// all entries but those given by [WithGlobals].
//
// After a Run that was cancelled or halted, it saves the run where it was interrupted.
//
// Unexported fields are saved too. A State that holds a pointer, a channel or a
// function is an error, unless that field is tagged `bt:"-"`. An entry may point to
// plain data, which is saved whole. One that points to something live is an error:
// an agent, a part of one, a kind of struct that agents point to, or a struct with
// a lock or a channel. Keep a name or an ID in the entry instead, or use globals.
//
// Another process must know each entry's type. One that is not built from Go's basic
// types, nor mentioned by the tree, is an error until [EntryOf] declares it.
func (m *Instance) Snapshot() ([]byte, error) {
	if m.phase == ticking {
		return nil, errBusy
	}
	m.equip()
	if m.phase == idle {
		m.clock.fresh = false
	}
	values := m.newEncoder()
	saved, err := m.saveNodes(values)
	if err != nil {
		return nil, err
	}
	if m.interrupted != nil {
		saved, err = m.interrupted.resumable(saved)
		if err != nil {
			return nil, err
		}
	}
	if err := m.saveEntries(saved, values); err != nil {
		return nil, err
	}
	saved.Random, err = m.randomState()
	if err != nil {
		return nil, fmt.Errorf("the random source: %w", err)
	}
	return saved.Marshal()
}

func (m *Instance) newEncoder() *snapshot.Encoder {
	return snapshot.NewEncoder(m.declaredTypes(), m.agent, m.code.agent)
}

// The engine's own state of a node is saved as fields with no value. No field of a struct has such a name.
const (
	waitingField = snapshot.WaitingField
	restartField = "@restarting"
	hastyField   = "@hasty"
	attemptField = "@attempt"
)

func (m *Instance) saveNodes(values *snapshot.Encoder) (*snapshot.Instance, error) {
	saved := &snapshot.Instance{Outline: m.code.forSaving().outline, Paused: m.clock.isPaused()}
	for _, n := range m.code.nodes {
		if m.IsRunning(n) && m.code.marked(m.words[n.place]) == n {
			saved.Running = append(saved.Running, n.Index)
		}
		m.savePhase(saved, n)
		m.saveResult(saved, values, n)
		for _, v := range n.variables {
			if err := m.saveField(saved, values, n, v); err != nil {
				return nil, n.errorOf(fmt.Errorf("field %s: %w", v.name, err))
			}
		}
		if n.catcher != nil && m.outside != nil && m.outside.cleaned[n] {
			saved.Cleaned = append(saved.Cleaned, snapshot.Branch{First: n.Index, End: n.End})
		}
	}
	return saved, nil
}

func (m *Instance) savePhase(saved *snapshot.Instance, n *node) {
	switch m.words[n.place] - n.mark() {
	case waiting:
		saved.Fields = append(saved.Fields, snapshot.Field{Node: n.Index, Name: waitingField})
	case restarting:
		saved.Fields = append(saved.Fields, snapshot.Field{Node: n.Index, Name: restartField})
	case hasty:
		saved.Fields = append(saved.Fields, snapshot.Field{Node: n.Index, Name: hastyField})
	}
	if n.action != nil && n.action.rivals != nil && m.attempts()[n.action.attempt] == m.beat {
		saved.Fields = append(saved.Fields, snapshot.Field{Node: n.Index, Name: attemptField})
	}
}

// saveResult saves how an action's outside work ended, if no tick has taken that yet.
// Work whose outputs cannot be saved is left to start again, as work in flight is.
func (m *Instance) saveResult(saved *snapshot.Instance, values *snapshot.Encoder, n *node) {
	if values == nil || n.action == nil || n.action.role != handover.Outside {
		return
	}
	job := *n.action.currentJob(m)
	if job == nil || !job.done.Load() || job.fatal {
		return
	}
	result := snapshot.Result{Outputs: job.outputs, Failed: job.err != nil, Permanent: IsPermanent(job.err)}
	if result.Failed {
		result.Reason = job.err.Error()
	}
	field := snapshot.Field{Node: n.Index, Name: snapshot.ResultField}
	if field.SetResult(values, result) == nil {
		saved.Fields = append(saved.Fields, field)
	}
}

// noteInterruption keeps where the run is, for a later Snapshot, before a Runner halts it.
func (m *Instance) noteInterruption() {
	m.clock.fresh = false
	saved, err := m.saveNodes(m.newEncoder())
	m.interrupted = &interruption{saved, err}
	if err != nil {
		return
	}
	for _, index := range saved.Running {
		// Its halt hook is about to undo its start.
		if n := m.code.nodes[index]; n.action != nil && n.action.role == handover.Polled && !m.isWaiting(n) {
			saved.Fields = append(saved.Fields, snapshot.Field{Node: index, Name: restartField})
		}
	}
}

// resumable is given the nodes as they are now.
func (i *interruption) resumable(halted *snapshot.Instance) (*snapshot.Instance, error) {
	if i.err != nil {
		return nil, i.err
	}
	saved := *i.nodes
	saved.CatchUp(halted)
	saved.Cleaned = nil
	return &saved, nil
}

// randomState is nil for a source that does not marshal.
func (m *Instance) randomState() ([]byte, error) {
	if source, ok := m.random.(encoding.BinaryMarshaler); ok {
		return source.MarshalBinary()
	}
	return nil, nil
}

func (m *Instance) saveField(saved *snapshot.Instance, values *snapshot.Encoder, n *node, v variable) (err error) {
	field := snapshot.Field{Node: n.Index, Name: v.name, Counts: v.counts}
	switch v.kind {
	case stateCell:
		if value := m.cells[v.at].value(); !value.IsZero() {
			err = field.SetState(values, value)
		}
	case timerWord:
		if deadline := m.words[v.at]; deadline != 0 {
			field.Words, field.Length = []int64{max(deadline-m.clock.now(), 0)}, n.length
		}
	case stampWord:
		if seen := m.portableStamp(v); seen != 0 {
			field.Words = []int64{seen}
		}
	default:
		if words := m.words[v.at:][:v.count]; slices.ContainsFunc(words, func(w int64) bool { return w != 0 }) {
			field.Words = slices.Clone(words)
		}
	}
	if field.Words != nil || field.Value != nil || field.Live.IsValid() {
		saved.Fields = append(saved.Fields, field)
	}
	return err
}

func (m *Instance) saveEntries(saved *snapshot.Instance, values *snapshot.Encoder) error {
	for _, e := range m.Blackboard().sorted() {
		if value := e.entry.Load(); value.IsSet() {
			if err := saved.AddEntry(values, nil, e.name, value); err != nil {
				return err
			}
			saved.MarkLast(m.leftByFailure(e.entry))
		}
	}
	return m.saveOwnEntries(saved, values)
}

func (m *Instance) saveOwnEntries(saved *snapshot.Instance, values *snapshot.Encoder) error {
	for i, s := range m.code.slots {
		if value := m.slots[i].Load(); !s.atRoot() && value != s.initial {
			if err := saved.AddEntry(values, &s.owner.call.Index, s.name, value); err != nil {
				return s.owner.call.errorOf(err)
			}
			saved.MarkLast(m.leftByFailure(m.slots[i]))
		}
	}
	return nil
}

func (p *Program) forSaving() *savingFacts {
	p.saving.once.Do(func() { p.saving.outline, p.saving.types = p.describe().Outline(), p.gatherTypes() })
	return &p.saving
}

// describe puts the program into the terms of package snapshot.
func (p *Program) describe() snapshot.Tree {
	tree := make(snapshot.Tree, len(p.nodes))
	for i, n := range p.nodes {
		known := &n.Node.Def.Facts
		tree[i] = snapshot.Node{
			Type: n.Node.ID, Name: n.Node.Name, Settings: snapshot.DigestOf(settingsInScope(n)), End: n.End,
			IsStep:  n.Node.IsAction() && !known.Asks,
			InOrder: !known.Reactive && known.Flow != facts.OwnChoice && known.Flow != facts.SideBySide && !n.isParallel(),
			Steers:  n.control != nil, Adapts: adaptsToEdits(n), CleansUp: n.catcher != nil, Concurrent: n.isParallel(),
		}
		if known.Ports.Cases != "" {
			tree[i].Type = "Switch" // so that it may gain or lose a case
		}
		for _, v := range n.variables {
			tree[i].Variables = append(tree[i].Variables, snapshot.Variable{
				Name: v.name, Life: v.life, Counts: v.counts, IsTimer: v.kind == timerWord, Length: n.length,
			})
		}
	}
	return tree
}

// adaptsToEdits is false where a node may keep something that an edit makes wrong, and the engine cannot tell.
func adaptsToEdits(n *node) bool {
	if known := &n.Node.Def.Facts; known.Known() {
		return known.Ports.Place == ""
	}
	isUnexplained := func(v variable) bool { return v.kind == plainWords && v.counts == "" }
	return n.control != nil && !slices.ContainsFunc(n.variables, isUnexplained)
}

// settingsInScope adds to a node's settings what the SubTree nodes above it make of the names in them.
func settingsInScope(n *node) []snapshot.Setting {
	settings := settingsOf(n.Node, autoremap, sharePrivate, urgentAttr)
	if n.scope.parent == nil {
		return settings
	}
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '@' }
	for i, setting := range settings {
		var names []string
		if key, isKey := board.ParseKey(setting.Name, setting.Value); isKey {
			names = []string{key}
		} else if n.Node.IsScript(setting.Name) {
			names = strings.FieldsFunc(setting.Value, isSeparator)
		}
		for _, name := range names {
			if owner, outer := n.scope.resolve(name); outer != name || owner.literal(outer).IsSet() {
				attr, _ := owner.remap(outer)
				settings[i].Value += "\n" + outer + "=" + attr.Value
			}
		}
	}
	return settings
}

// settingsOf returns what bears on what a node does: its ports, its scripts and the given flags.
func settingsOf(n *Node, flags ...string) (settings []snapshot.Setting) {
	for _, attr := range n.Attrs {
		if isPortName(attr.Name) || n.IsScript(attr.Name) || slices.Contains(flags, attr.Name) {
			settings = append(settings, snapshot.Setting{Name: attr.Name, Value: attr.Value})
		}
	}
	return settings
}

// firstDigest is what a snapshot of version 1 knows its tree by.
func (p *Program) firstDigest() string {
	digest := snapshot.NewDigest()
	for _, n := range p.nodes {
		digest.AddNode(n.Node.ID, n.Label(), len(n.Children), settingsOf(n.Node, autoremap))
	}
	return digest.String()
}

// gatherTypes returns the types that any process which compiles the tree knows of.
func (p *Program) gatherTypes() portable.Types {
	types, cells := portable.Types{}, p.newCells()
	for _, typ := range p.entryTypes {
		types.Add(typ)
	}
	for _, n := range p.nodes {
		for _, attr := range n.Node.Attrs {
			types.Add(reflect.TypeOf(attr.goValue))
		}
		for _, v := range n.variables {
			if v.kind == stateCell {
				types.Add(cells[v.at].value().Type())
			}
		}
	}
	return types
}

// declaredTypes returns the tree's types, and those that EntryOf has given entries.
func (m *Instance) declaredTypes() portable.Types {
	types := maps.Clone(m.code.forSaving().types)
	for _, e := range m.Blackboard().list() {
		types.Add(e.entry.Type())
	}
	return types
}
