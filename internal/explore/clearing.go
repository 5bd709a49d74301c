package explore

import (
	"reflect"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/explore/stepping"
)

// What a failed action wrote, such as an error code, does not outlive the next result. If that
// has no value for the port, the engine unsets the entry or, for a Task that fails, writes its zero.

// leftover follows an entry in which that can make a value that no leaf could write.
type leftover struct {
	name   string
	entry  *board.Entry
	by     writer
	writes int64 // the entry's count as by was set; any later write ends that
	// onlyUnsets says that the engine writes no zero there. Then it may wander, which loses track of its writer.
	onlyUnsets, wanders bool
}

// writer is what last wrote an entry.
type writer uint8

const (
	byAnyOther writer = iota
	byFailure
	byClearing
)

func (l *leftover) writer() writer {
	switch {
	case l == nil:
		return byAnyOther
	case l.wanders && l.entry.IsSet():
		return byFailure
	case l.wanders:
		return byClearing
	case l.writes != l.entry.Writes():
		return byAnyOther
	}
	return l.by
}

func (l *leftover) note(by writer) {
	if l != nil {
		l.by, l.writes = by, l.entry.Writes()
	}
}

// clearing is what the engine may do through one output.
type clearing struct {
	left *leftover // nil if it makes no difference
	// onFailure and onSuccess are the values that it may write, with nil to unset.
	onFailure, onSuccess []any
}

func (c clearing) after(status bough.Status) []any {
	if c.left.writer() != byFailure {
		return nil
	}
	return c.with(status)
}

func (c clearing) with(status bough.Status) []any {
	switch status {
	case bough.Failure:
		return c.onFailure
	case bough.Success:
		return c.onSuccess
	}
	return nil
}

// findLeftovers comes once the domains are known, and before anything asks whether an entry wanders.
func (s *side) findLeftovers() {
	for _, u := range s.uses.list {
		var values []any
		for _, w := range u.writers {
			values = append(values, s.m.clearedValues(u, w)...)
		}
		if len(values) == 0 || !slices.ContainsFunc(u.writers, writingPort.mayLeaveOver) {
			continue
		}
		u.left = &leftover{name: u.name, entry: s.stepper.Entry(u.at, u.key)}
		u.left.onlyUnsets = !slices.ContainsFunc(values, func(value any) bool { return value != nil })
		u.left.wanders = s.m.wanders(u)
		s.leftovers = append(s.leftovers, u.left)
	}
}

// writingPort is a port through which a stand-in may write an entry.
type writingPort struct {
	*leaf
	port
}

// mayClear is false for an action whose Go code writes its ports by itself.
func (w writingPort) mayClear() bool {
	return w.role == action && (w.declared == nil || w.declared.Work != nil || w.declared.Facts.Instant)
}

func (w writingPort) mayLeaveOver() bool { return w.mayClear() && w.mayReturn(bough.Failure) }

// clearedValues leaves out what the domain has anyway, except that two trees may differ in when it comes.
func (m *machine) clearedValues(u *use, w writingPort) (values []any) {
	domain := m.domains[u.name]
	if !w.mayClear() || len(domain) == 0 {
		return nil
	}
	add := func(value any) {
		isValue := func(other any) bool {
			return board.Alike(board.Of(value), board.Of(other), nil) || value == nil && other == nil
		}
		if !slices.ContainsFunc(values, isValue) && (m.compares || !slices.ContainsFunc(domain, isValue)) {
			values = append(values, value)
		}
	}
	if w.Type == nil {
		add(nil)
	}
	switch _, derived := m.derived[u.name]; {
	case derived: // it has the like of any zero
	case w.Type != nil:
		add(reflect.Zero(w.Type).Interface())
	case w.declared == nil:
		for _, value := range domain {
			if value != nil {
				add(reflect.Zero(reflect.TypeOf(value)).Interface())
			}
		}
	}
	return values
}

func (m *machine) clearingOf(u *use, w writingPort) clearing {
	if u.left == nil || !w.mayClear() {
		return clearing{}
	}
	c := clearing{left: u.left, onFailure: m.clearedValues(u, w)}
	mayLack := m.isOptional(u.name) || slices.ContainsFunc(m.byName[u.name], m.hasSeveralSources)
	if mayLack && slices.Contains(c.onFailure, nil) {
		c.onSuccess = []any{nil}
	}
	return c
}

// hasSeveralSources is false if only actions with one ID give an entry its value. They are taken to do so whenever they succeed.
func (m *machine) hasSeveralSources(u *use) bool {
	_, given := m.Blackboard[u.name]
	_, hasLiteral := u.literal()
	isAnother := func(w writingPort) bool { return w.node.Node.ID != u.writers[0].node.Node.ID }
	return given || hasLiteral || u.created || slices.ContainsFunc(u.writers, isAnother)
}

func (s *side) saveLeftovers(buf []byte) []byte {
	for _, l := range s.leftovers {
		buf = append(buf, byte(l.writer()))
	}
	return buf
}

func (s *side) loadLeftovers(in *stepping.Reader) {
	for _, l := range s.leftovers {
		l.note(writer(in.Next()))
	}
}
