package bough

import (
	"fmt"
	"math/bits"
	"time"

	"github.com/bough/bough/internal/explore/stepping"

	"github.com/bough/bough/internal/snapshot"
)

// handle is an index plus one, so that using a field which the engine could not
// fill in, such as one inside a slice, is an error and harms no other node.
type handle int32

func handleOf(index int32) handle { return handle(index + 1) }

func (h handle) of(t Tick) *int64 { return &t.m.words[h-1] }

// Counter is a field that holds a whole number for each instance. It returns to
// zero when its node finishes or is halted, unless a tag keeps it:
//
//	keep:"released"  until the node is halted, or its parent ends or halts it
//	keep:"always"    until the instance is reset
//
// For a saved run to go on in a tree that was edited, a second tag may say what it counts:
//
//	counts:"child"  the index of a child, which then follows that child
//	counts:"items"  a place in what the node's ports give, which is lost if they change
//
// Control nodes keep their state in a Counter, [Marks] or [Timer], where
// snapshots and the verifier can see it.
type Counter struct{ word handle }

// Get returns the number.
func (c Counter) Get(t Tick) int { return int(*c.word.of(t)) }

// Set changes the number.
func (c Counter) Set(t Tick, value int) { *c.word.of(t) = int64(value) }

// Add adds to the number and returns the sum.
func (c Counter) Add(t Tick, amount int) int {
	*c.word.of(t) += int64(amount)
	return c.Get(t)
}

// take returns the number and clears it.
func (c Counter) take(t Tick) int {
	value := c.Get(t)
	c.Set(t, 0)
	return value
}

func (*Counter) describe(*fieldSpec) {}

func (c *Counter) bind(b *binder, n *node, spec fieldSpec) {
	c.word = handleOf(b.newVariable(n, variable{name: spec.Name, count: 1, counts: spec.counts}, spec.life))
}

// Marks is a field that holds a flag for each of a node's children. It is kept
// and cleared as a [Counter] is.
type Marks struct {
	word     handle
	children int32
}

// Has reports whether a child is marked.
func (m Marks) Has(t Tick, child int) bool {
	return uint(child) < uint(m.children) && *m.holding(t, uint(child))&(1<<(uint(child)%64)) != 0
}

// Add marks a child.
func (m Marks) Add(t Tick, child int) {
	if uint(child) < uint(m.children) {
		*m.holding(t, uint(child)) |= 1 << (uint(child) % 64)
	}
}

func (m Marks) set(t Tick, child int, marked bool) {
	*m.holding(t, uint(child)) &^= 1 << (uint(child) % 64)
	if marked {
		m.Add(t, child)
	}
}

// NextUnmarked returns the first unmarked child at or after from, or false if there is none.
func (m Marks) NextUnmarked(t Tick, from int) (child int, ok bool) {
	for at := uint(from); at < uint(m.children); at += 64 - at%64 {
		if free := ^uint64(*m.holding(t, at)) >> (at % 64); free != 0 {
			child = int(at) + bits.TrailingZeros64(free)
			return child, child < int(m.children)
		}
	}
	return 0, false
}

func (m Marks) holding(t Tick, child uint) *int64 { return (m.word + handle(child/64)).of(t) }

func (*Marks) describe(*fieldSpec) {}

func (m *Marks) bind(b *binder, n *node, spec fieldSpec) {
	m.children = int32(len(n.Children))
	m.word = handleOf(b.newVariable(n, variable{name: spec.Name, count: (len(n.Children) + 63) / 64, counts: snapshot.Children}, spec.life))
}

// State is a field that holds a leaf's own T for each instance. It returns to
// T's zero value when the leaf finishes or is halted, or with the tag
// keep:"always", when the instance is reset.
type State[T any] struct{ cell handle }

// Of returns this instance's value.
func (s State[T]) Of(t Tick) *T { return &t.m.cells[s.cell-1].(*cellOf[T]).held }

func (*State[T]) describe(*fieldSpec) {}

func (s *State[T]) bind(b *binder, n *node, spec fieldSpec) {
	if spec.life == untilReleased {
		b.fail(n, `field %s: a State cannot have keep:"released"`, spec.Name)
	}
	s.allocate(b, n, spec.life)
	n.variables = append(n.variables, variable{name: spec.Name, kind: stateCell, at: int32(len(b.cells) - 1), life: spec.life})
}

// allocate makes the cell without showing it to snapshots.
func (s *State[T]) allocate(b *binder, n *node, life snapshot.Life) {
	s.cell = handleOf(int32(len(b.cells)))
	b.cells = append(b.cells, func() cell { return new(cellOf[T]) })
	b.needsExtras = true
	if life == oneRun {
		n.cells = append(n.cells, len(b.cells)-1)
	}
}

// Timer is a field that holds a deadline for each instance. It is kept and
// cleared as a [Counter] is, and stands still while the instance is paused.
type Timer struct{ word handle }

// Start sets the timer to expire d after this tick's time.
func (tm Timer) Start(t Tick, d time.Duration) {
	*tm.word.of(t) = t.m.clock.after(d)
	t.m.clock.reached(*tm.word.of(t))
}

// Stop clears the timer.
func (tm Timer) Stop(t Tick) { *tm.word.of(t) = 0 }

// Started reports whether the timer is set, expired or not.
func (tm Timer) Started(t Tick) bool { return *tm.word.of(t) != 0 }

// Expired reports whether the timer is set and its deadline has come. If the
// deadline is still ahead, a [Runner] ticks the tree when it comes.
func (tm Timer) Expired(t Tick) bool {
	return tm.Started(t) && t.m.clock.reached(*tm.word.of(t))
}

func (*Timer) describe(*fieldSpec) {}

func (tm *Timer) bind(b *binder, n *node, spec fieldSpec) {
	tm.word = handleOf(b.newVariable(n, variable{name: spec.Name, kind: timerWord, count: 1}, spec.life))
	b.needsExtras = true
}

// ChildError is a field through which a control node sees why a child failed. Instances
// of a tree that has one keep their traces, as with [Explain].
type ChildError struct{}

// Get is for a [Controller]'s Next. It returns the Go error behind the failure that
// Next is given, as [Instance.WhyFailed] would find it, or nil if there is none.
func (ChildError) Get(t Tick) error {
	if t.m.isExplored() {
		t.Abort(fmt.Errorf("reads its child's error, which %w: give the node a stand-in", stepping.ErrUnexplorable))
	}
	return t.m.childError(t.n)
}

func (*ChildError) describe(*fieldSpec) {}

func (*ChildError) bind(b *binder, _ *node, _ fieldSpec) { b.readsErrors, b.needsExtras = true, true }
