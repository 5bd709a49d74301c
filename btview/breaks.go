package btview

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/identity"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
	"github.com/bough/bough/internal/view/viewer"
)

// breaks are the nodes at whose start an instance pauses. They follow their nodes through a swap.
type breaks struct {
	nodes *viewer.Keys

	mu      sync.Mutex
	program *bough.Program // the tree that the instance has now
	labels  map[identity.Key]string
	places  map[int32]identity.Key // of those that the tree has
}

// set sets or clears a node's break. With no node, it clears them all.
func (b *breaks) set(node identity.Key, on bool) error {
	b.mu.Lock()
	program := b.program
	b.mu.Unlock()
	place := slices.Index(b.nodes.Of(render.OfProgram(program)), node) // unlocked, so that no tick waits for it
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case !on:
		maps.DeleteFunc(b.labels, func(key identity.Key, _ string) bool { return node == "" || key == node })
		maps.DeleteFunc(b.places, func(_ int32, key identity.Key) bool { return node == "" || key == node })
		return nil
	case place < 0 || program != b.program:
		return errors.New("the tree was swapped, and the one that runs now does not have this node")
	case b.labels == nil:
		b.labels, b.places = map[identity.Key]string{}, map[int32]identity.Key{}
	}
	b.labels[node], b.places[int32(place)] = plain.Text(program.Nodes()[place].Label()), node
	return nil
}

func (b *breaks) areHit(trace *bough.Trace) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.program != trace.Program {
		b.moveTo(trace.Program)
	}
	return len(b.places) > 0 && slices.ContainsFunc(trace.Events, func(e bough.Event) bool { return e.Kind == bough.Start && b.places[e.Node] != "" })
}

func (b *breaks) moveTo(program *bough.Program) {
	b.program = program
	clear(b.places)
	if len(b.labels) == 0 {
		return
	}
	for place, key := range b.nodes.Of(render.OfProgram(program)) {
		if _, set := b.labels[key]; set {
			b.places[int32(place)] = key
		}
	}
}

func (b *breaks) keys() []identity.Key {
	b.mu.Lock()
	defer b.mu.Unlock()
	return append([]identity.Key{}, slices.Sorted(maps.Keys(b.labels))...)
}

// problems tells of the breaks that a swap has left without a node.
func (b *breaks) problems() (problems []viewer.Problem) {
	b.mu.Lock()
	defer b.mu.Unlock()
	placed := slices.Collect(maps.Values(b.places))
	for _, key := range slices.Sorted(maps.Keys(b.labels)) {
		if !slices.Contains(placed, key) {
			text := fmt.Sprintf("The break on %s does nothing: the tree was swapped for one without it.", b.labels[key])
			problems = append(problems, viewer.Problem{Severity: "warning", Text: text})
		}
	}
	return problems
}
