package bough

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/bough/bough/internal/handover"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/board/portable"
	"github.com/bough/bough/internal/snapshot"
)

// Why Restore refuses a snapshot.
var (
	ErrSnapshotDamaged   = snapshot.ErrDamaged
	ErrSnapshotVersion   = snapshot.ErrVersion
	ErrSnapshotOtherTree = snapshot.ErrOtherTree
)

// Restore loads a snapshot into an instance that is not running, such as a new one in
// another process. If it refuses, nothing changes.
//
// Finished steps stay finished, and polled actions and cleanup go on. An action with
// a Start hook is started again, and finds its state. Goroutine actions start afresh.
// An instance that was saved while paused waits for [Instance.Resume].
//
// The tree may have been edited since. The run then keeps the places, counters, timers and
// entries that still fit, and [Instance.Dropped] lists the rest. If it cannot go on safely, as
// when its running step is gone, the error names the node and is an [ErrSnapshotOtherTree].
func (m *Instance) Restore(data []byte) error { return m.restore(data, true) }

// RestoreLasting is like [Instance.Restore], but the tree starts from its beginning. It keeps
// only the entries, and what nodes remember between runs, such as a Cooldown's timer.
func (m *Instance) RestoreLasting(data []byte) error { return m.restore(data, false) }

// Dropped says what the last Restore, RestoreLasting or Swap could not carry over, and
// which steps it starts afresh or leaves out. It is empty if nothing was lost.
func (m *Instance) Dropped() Errors {
	if m.extras == nil || m.carried == nil {
		return nil
	}
	return m.carried.dropped
}

func (m *Instance) restore(data []byte, goOn bool) error {
	if m.phase != idle || m.IsRunning(m.code.nodes[0]) {
		return errors.New("bough: halt the instance before restoring it")
	}
	if m.extras != nil && m.isCleaningUp() {
		return errors.New("bough: wait for the instance's cleanup before restoring it")
	}
	saved, err := snapshot.UnmarshalExpecting(data, m.code.forSaving().outline)
	if err != nil {
		return err
	}
	isStranger := saved.Outline == nil && saved.Digest != m.code.firstDigest()
	if isStranger && goOn {
		return fmt.Errorf("%w: it is of version 1, which opens only in the tree that it was taken in", ErrSnapshotOtherTree)
	}
	m.equip()
	r := m.newRestoration()
	r.forgetEntries()
	if isStranger {
		saved.KeepOnlyRootEntries()
		r.dropped = Errors{{Err: errors.New("the snapshot is of version 1 and of another tree, so all but the root's entries are dropped")}}
	}
	if err := r.read(saved, goOn); err != nil {
		return err
	}
	r.apply()
	if saved.Paused && !m.clock.isPaused() {
		m.freeze(true) // with no Pause hooks: the actions were told before they were saved
	}
	return nil
}

// restoration is a snapshot that has been read, and has not yet touched the instance.
type restoration struct {
	carryOver
	m *Instance
	// lenient says that what does not fit is dropped. In the very tree that was saved, it is a mistake.
	lenient bool
	changed map[int]bool // the nodes that have other settings than they had
	types   portable.Types
	words   []int64
	cells   []cell
	stamps  []variable
	entries map[*board.Entry]board.Value
	leftBy  map[*board.Entry]string
	named   map[string]board.Value // root entries that no slot or handle holds
}

func (r *restoration) read(saved *snapshot.Instance, goOn bool) error {
	r.m.clock.fresh = false
	isEdited := saved.Outline != nil && !bytes.Equal(saved.Outline, r.m.code.forSaving().outline)
	r.lenient = isEdited || !goOn
	if r.lenient {
		carried, err := snapshot.Carry(saved, r.m.code.describe(), goOn)
		if refusal, ok := errors.AsType[*snapshot.Remark](err); ok {
			return r.errorOf(*refusal, fmt.Errorf("%w: %s", ErrSnapshotOtherTree, refusal.Text))
		} else if err != nil {
			return err
		}
		for _, remark := range carried.Remarks {
			r.dropped = append(r.dropped, r.errorOf(remark, errors.New(remark.Text)))
		}
		saved, r.became, r.changed = carried.Instance, carried.Became, carried.Changed
	}
	for _, step := range []func(*snapshot.Instance) error{r.readRunning, r.readFields, r.countChildren, r.readEntries, r.readRandom} {
		if err := step(saved); err != nil {
			return err
		}
	}
	return nil
}

func (r *restoration) errorOf(remark snapshot.Remark, err error) *Error {
	if remark.Node < 0 {
		return &Error{Path: remark.Path, Err: err}
	}
	return r.m.code.nodes[remark.Node].errorOf(err)
}

// drop notes what does not fit, or returns it as the reason to refuse. The node may be nil.
func (r *restoration) drop(n *node, what string, why error) error {
	fault := &Error{}
	if n != nil {
		fault = n.errorOf(nil)
	}
	if !r.lenient {
		fault.Err = fmt.Errorf("%w: %s: %w", ErrSnapshotOtherTree, what, why)
		return fault
	}
	fault.Err = fmt.Errorf("%s is dropped: %w", what, why)
	r.dropped = append(r.dropped, fault)
	return nil
}

func (m *Instance) newRestoration() *restoration {
	r := &restoration{
		m: m, words: make([]int64, len(m.words)), cells: m.code.newCells(),
		types: m.declaredTypes(), entries: map[*board.Entry]board.Value{}, leftBy: map[*board.Entry]string{}, named: map[string]board.Value{},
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
		if !n.mayRun || len(n.Children) > 0 && n.control == nil {
			return misfitSnapshot(n, "it was running, and cannot run here")
		}
		if other := r.words[n.place]; other != 0 {
			return misfitSnapshot(n, "it was running beside %s, and cannot here", r.m.code.marked(other).Label())
		}
		r.words[n.place] = n.mark()
		if n.action != nil && n.action.start != nil {
			r.words[n.place] = n.mark() + restarting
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

// readEngineField passes over a field that does not apply to the node as it is now.
func (r *restoration) readEngineField(n *node, field snapshot.Field) error {
	a := n.action
	switch isRunning := r.words[n.place]/marksPerNode == n.mark()/marksPerNode; {
	case field.Name == attemptField && a != nil && a.rivals != nil:
		r.m.code.attemptsIn(r.words)[a.attempt] = r.m.beat
	case !isRunning:
	case field.Name == waitingField:
		r.words[n.place] = n.mark() + waiting
	case field.Name == restartField:
		r.words[n.place] = n.mark() + restarting
	case field.Name == hastyField && a != nil && a.gated:
		r.words[n.place] = n.mark() + hasty
	case field.Name == snapshot.ResultField && a != nil && a.role == handover.Outside:
		return r.readResult(a, field)
	}
	return nil
}

func (r *restoration) readResult(a *action, field snapshot.Field) error {
	result, err := field.Result(r.types)
	if err != nil {
		return err
	}
	if result.Failed {
		err = errors.New(result.Reason)
	}
	if result.Permanent {
		err = Permanent(err)
	}
	job := &Job{Node: a.node, begun: true}
	job.Finish(result.Outputs, err)
	r.cells[a.jobCell].(*cellOf[*Job]).held = job
	return nil
}

func (r *restoration) readFields(saved *snapshot.Instance) error {
	for _, field := range saved.Fields {
		n, err := r.node(field.Node)
		if err != nil {
			return err
		}
		misfit := r.readField(n, field)
		if misfit == nil {
			continue
		}
		if err := r.drop(n, "its field "+field.Name, misfit); err != nil {
			return err
		}
		if r.words[n.place] == n.mark() && n.control != nil {
			return misfitSnapshot(n, "it was running, and its field %s does not fit: %w", field.Name, misfit)
		}
		_ = r.readEngineField(n, snapshot.Field{Name: waitingField}) // an action that has lost its state begins afresh
	}
	return nil
}

func (r *restoration) readField(n *node, field snapshot.Field) error {
	i := slices.IndexFunc(n.variables, func(v variable) bool { return v.name == field.Name && v.count == len(field.Words) })
	if i < 0 && strings.HasPrefix(field.Name, "@") {
		return r.readEngineField(n, field)
	}
	if i < 0 {
		return errors.New("the node has none like it")
	}
	switch v := n.variables[i]; v.kind {
	case stateCell:
		if err := field.ReadState(r.types, r.cells[v.at].value()); err != nil {
			r.cells[v.at].reset()
			return err
		}
	case timerWord:
		r.words[v.at] = r.m.clock.after(time.Duration(field.Words[0]))
	case stampWord:
		r.stamps = append(r.stamps, v)
	default:
		copy(r.words[v.at:], field.Words)
	}
	return nil
}

// forgetEntries returns the tree's entries to their first values, unless the snapshot has others.
func (r *restoration) forgetEntries() {
	for i, s := range r.m.code.slots {
		if !s.isGlobal() || r.m.globals == nil {
			r.entries[r.m.slots[i]] = s.initial
		}
	}
}

// entryPlace is an entry's name, and the node whose own it is, or nil at the root.
type entryPlace struct {
	owner *node
	name  string
}

func (r *restoration) readEntries(saved *snapshot.Instance) error {
	own, read := map[entryPlace]*board.Entry{}, map[entryPlace]bool{}
	for i, s := range r.m.code.slots {
		if !s.atRoot() {
			own[entryPlace{s.owner.call, s.name}] = r.m.slots[i]
		}
	}
	for _, e := range saved.Entries {
		place, entry := entryPlace{name: e.Name}, r.m.blackboard.heldEntry(e.Name)
		if e.Node != nil {
			owner, err := r.node(*e.Node)
			if err != nil {
				return err
			}
			place.owner = owner
			entry = own[place]
		}
		read[place] = true
		if misfit := r.readEntry(e, entry); misfit != nil {
			if err := r.drop(place.owner, fmt.Sprintf("the entry %q", e.Name), misfit); err != nil {
				return err
			}
		}
	}
	r.noteNarrowedScopes(read)
	return nil
}

func (r *restoration) readEntry(e snapshot.Entry, entry *board.Entry) error {
	if entry == nil && e.Node != nil {
		return errors.New("the subtree has none of its own by that name")
	}
	var declared reflect.Type
	if entry != nil {
		declared = entry.Type()
	}
	value, err := r.readValue(e, declared)
	switch {
	case err != nil:
		return err
	case entry != nil:
		r.entries[entry], r.leftBy[entry] = value, e.LeftBy
	default:
		r.named[e.Name] = value
	}
	return nil
}

// noteNarrowedScopes finds the entries that a subtree whose call has changed may have shared with its caller before.
func (r *restoration) noteNarrowedScopes(read map[entryPlace]bool) {
	for _, s := range r.m.code.slots {
		if s.atRoot() || s.initial.IsSet() || !r.changed[s.owner.call.Index] || read[entryPlace{s.owner.call, s.name}] {
			continue
		}
		if outer, name := s.owner.parent.resolve(s.name); read[entryPlace{outer.call, name}] {
			r.dropped = append(r.dropped, s.owner.call.errorOf(fmt.Errorf("the entry %q is its own, and unset: it does not see its caller's", s.name)))
		}
	}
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
	m.interrupted, m.carried = nil, new(r.carryOver)
	if m.code.holdsBack {
		m.outside.cleaned = nil
		m.resumeCleanups(m.code.nodes[0])
	}
	if m.audience != nil {
		m.pending = nil
	}
	for entry, value := range r.entries {
		entry.Reset(value)
		if action := r.leftBy[entry]; action != "" {
			m.markFailure(entry, action)
		}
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
	mayBeEarly := c.isUrgent && outer.ledger.Delays(run.claim)
	if m.words[c.stage] != cleanupOwed && !mayBeEarly {
		run.begin(m, outer)
	}
	run.ended = m.words[c.stage] == cleanupEnded
	m.outside.current = &run.queue
	m.resumeCleanups(c.branch())
	m.outside.current = outer
}
