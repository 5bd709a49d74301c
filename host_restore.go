package bough

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/board/portable"
	"github.com/bough/bough/internal/snapshot"
)

// Why Restore refuses a snapshot.
var (
	ErrSnapshotDamaged   = snapshot.ErrDamaged
	ErrSnapshotVersion   = snapshot.ErrVersion
	ErrSnapshotOtherTree = errors.New("the snapshot is of a different tree")
)

// Restore loads a snapshot of the same tree into an instance that is not running,
// such as a new one in another process. If it refuses, nothing changes.
//
// Finished steps stay finished, and polled actions and cleanup go on. An action with
// a Start hook is started again, and finds its state. Goroutine actions start afresh.
// An instance that was saved while paused waits for [Instance.Resume].
func (m *Instance) Restore(data []byte) error {
	if m.phase != idle || m.IsRunning(m.code.nodes[0]) {
		return errors.New("bough: halt the instance before restoring it")
	}
	if m.extras != nil && m.isCleaningUp() {
		return errors.New("bough: wait for the instance's cleanup before restoring it")
	}
	saved, err := snapshot.Unmarshal(data)
	if err != nil {
		return err
	}
	if saved.Tree != m.code.forSaving().digest {
		return ErrSnapshotOtherTree
	}
	m.equip()
	m.clock.fresh = false
	r := m.newRestoration()
	for _, step := range []func(*snapshot.Instance) error{r.readRunning, r.readFields, r.countChildren, r.readEntries, r.readRandom} {
		if err := step(saved); err != nil {
			return err
		}
	}
	r.apply()
	if saved.Paused && !m.clock.isPaused() {
		m.freeze(true) // with no Pause hooks: the actions were told before they were saved
	}
	return nil
}

// restoration is a snapshot that has been read, and has not yet touched the instance.
type restoration struct {
	m       *Instance
	types   portable.Types
	words   []int64
	cells   []cell
	stamps  []variable
	entries map[*board.Entry]board.Value
	named   map[string]board.Value // root entries that no slot or handle holds
}

func (m *Instance) newRestoration() *restoration {
	r := &restoration{
		m: m, words: make([]int64, len(m.words)), cells: m.code.newCells(),
		types: m.declaredTypes(), entries: map[*board.Entry]board.Value{}, named: map[string]board.Value{},
	}
	for _, e := range m.Blackboard().list() {
		r.types.Add(reflect.TypeOf(e.entry.Load().Any()))
	}
	return r
}

func (r *restoration) node(index int) (*node, error) {
	if index < 0 || index >= len(r.m.code.nodes) {
		return nil, fmt.Errorf("%w: it names node %d", ErrSnapshotDamaged, index)
	}
	return r.m.code.nodes[index], nil
}

func misfitSnapshot(n *node, format string, args ...any) error {
	return n.errorOf(fmt.Errorf("%w: %w", ErrSnapshotOtherTree, fmt.Errorf(format, args...)))
}

func (r *restoration) readRunning(saved *snapshot.Instance) error {
	for _, index := range saved.Running {
		n, err := r.node(index)
		if err != nil {
			return err
		}
		if !n.mayRun || len(n.Children) > 0 && n.control == nil || r.words[n.place] != 0 {
			return misfitSnapshot(n, "this node was running there, and cannot here")
		}
		r.words[n.place] = n.mark()
		if n.action != nil && n.action.start != nil {
			r.words[n.place] = n.mark() + waiting
		}
	}
	return nil
}

func (r *restoration) countChildren(*snapshot.Instance) error {
	restored := &Instance{words: r.words}
	for _, n := range r.m.code.nodes[1:] {
		if n.place == n.Parent.place || r.words[n.place] == 0 || restored.isCleanup(n) {
			continue
		}
		if r.words[n.Parent.place] != n.Parent.mark() {
			return fmt.Errorf("%w: a node runs and its parent does not", ErrSnapshotDamaged)
		}
		n.Parent.control.census(restored).add()
	}
	return nil
}

// readAction reads one of the engine's own fields of an action, or reports false.
func (r *restoration) readAction(n *node, field string) bool {
	isActing := r.words[n.place] == n.mark()
	switch {
	case field == waitingField && isActing:
		r.words[n.place] += waiting
	case field == hastyField && isActing:
		r.words[n.place] += hasty
	case field == attemptField && n.action.rivals != nil:
		r.m.code.attemptsIn(r.words)[n.action.attempt] = r.m.beat
	}
	return field == waitingField || field == hastyField || field == attemptField
}

func (r *restoration) readFields(saved *snapshot.Instance) error {
	for _, field := range saved.Fields {
		n, err := r.node(field.Node)
		if err != nil {
			return err
		}
		if n.action != nil && r.readAction(n, field.Name) {
			continue
		}
		i := slices.IndexFunc(n.variables, func(v variable) bool { return v.name == field.Name && v.count == len(field.Words) })
		if i < 0 {
			return misfitSnapshot(n, "it has no field %s", field.Name)
		}
		switch v := n.variables[i]; v.kind {
		case stateCell:
			if len(field.Value) == 0 {
				continue
			}
			if err := (portable.Codec{Types: r.types}).Decode(field.Value, r.cells[v.at].value()); err != nil {
				return misfitSnapshot(n, "field %s: %w", v.name, err)
			}
		case timerWord:
			r.words[v.at] = r.m.clock.after(time.Duration(field.Words[0]))
		case stampWord:
			r.stamps = append(r.stamps, v)
		default:
			copy(r.words[v.at:], field.Words)
		}
	}
	return nil
}

func (r *restoration) readEntries(saved *snapshot.Instance) error {
	type place struct {
		node int
		name string
	}
	own := map[place]*board.Entry{}
	for i, s := range r.m.code.slots {
		if !s.atRoot() {
			own[place{s.owner.call.Index, s.name}] = r.m.slots[i]
		}
		if !s.isGlobal() || r.m.globals == nil {
			r.entries[r.m.slots[i]] = s.initial
		}
	}
	for _, e := range saved.Entries {
		var entry *board.Entry
		if e.Node == nil {
			entry = r.m.blackboard.heldEntry(e.Name)
		} else {
			entry = own[place{*e.Node, e.Name}]
		}
		if e.Node != nil && entry == nil {
			return fmt.Errorf("%w: no subtree has the entry %q", ErrSnapshotOtherTree, e.Name)
		}
		var declared reflect.Type
		if entry != nil {
			declared = entry.Type()
		}
		value, err := r.readValue(e, declared)
		if err != nil {
			return fmt.Errorf("the snapshot's entry %q: %w", e.Name, err)
		}
		if entry != nil {
			r.entries[entry] = value
		} else {
			r.named[e.Name] = value
		}
	}
	return nil
}

func (r *restoration) readValue(e snapshot.Entry, declared reflect.Type) (board.Value, error) {
	value, err := e.Decode(r.types)
	if err != nil {
		return value, err
	}
	var trial board.Entry
	trial.Reset(value)
	err = trial.Declare(declared)
	return trial.Load(), err
}

// readRandom comes last, since it changes the instance's source if it succeeds.
func (r *restoration) readRandom(saved *snapshot.Instance) error {
	state := saved.Random
	if len(state) == 0 {
		return nil
	}
	if r.m.random == nil {
		if pcg := new(rand.PCG); pcg.UnmarshalBinary(state) == nil {
			r.m.random = pcg
		}
	} else if source, ok := r.m.random.(encoding.BinaryUnmarshaler); ok {
		if err := source.UnmarshalBinary(state); err != nil {
			return fmt.Errorf("the snapshot's random source: %w", err)
		}
	}
	return nil
}

func (r *restoration) apply() {
	m := r.m
	m.words, m.cells = r.words, r.cells
	m.interrupted = nil
	if m.code.holdsBack {
		m.outside.cleaned = nil
		m.resumeCleanups(m.code.nodes[0])
	}
	if m.audience != nil {
		m.pending = nil
	}
	for entry, value := range r.entries {
		entry.Reset(value)
	}
	for _, name := range slices.Sorted(maps.Keys(r.named)) {
		_ = m.blackboard.store(name, r.named[name]) // an entry that is not held has no type to refuse it
	}
	for _, v := range r.stamps {
		m.restoreStamp(v, 1)
	}
}

// resumeCleanups queues the cleanups that were under way at or beneath n.
func (m *Instance) resumeCleanups(n *node) {
	for _, child := range n.Children {
		if m.isCleanup(child) {
			m.resumeCleanup(n.catcher)
		} else {
			m.resumeCleanups(child)
		}
	}
	if n.fork != nil && !m.IsRunning(n) {
		m.outside.current.ledger.End(n.fork)
	}
}

func (m *Instance) resumeCleanup(c *catcher) {
	outer, run := m.outside.current, c.owe(m)
	if m.words[c.stage] != cleanupOwed {
		run.begin(m, outer)
	}
	run.ended = m.words[c.stage] == cleanupEnded
	m.outside.current = &run.queue
	m.resumeCleanups(c.branch())
	m.outside.current = outer
}
