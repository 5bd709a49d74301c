package bough

import (
	"strings"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
)

// WasEntryUpdated is a leaf that succeeds if the entry was written since it last looked.
func WasEntryUpdated(key string) *Node { return wasEntryUpdatedDef.New().With("entry", key) }

// SkipUnlessUpdated starts its child if the entry was written since it last looked, and is else skipped.
func SkipUnlessUpdated(key string, child *Node) *Node {
	return skipUnlessUpdatedDef.New(child).With("entry", key)
}

// WaitValueUpdate runs until the entry is written, and then starts its child.
func WaitValueUpdate(key string, child *Node) *Node {
	return waitValueUpdateDef.New(child).With("entry", key)
}

var (
	wasEntryUpdatedDef = builtinLowered("WasEntryUpdated", KindAction, Shape{}, &wasUpdated{}, facts.Node{
		Returns: facts.Finished, Asks: true, Ports: facts.Ports{Watches: "entry"},
	})
	skipUnlessUpdatedDef = builtinDecorator("SkipUnlessUpdated", &onUpdate{otherwise: Skipped}, facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Failure, Instead: facts.Skipped, Asks: true,
		Ports: facts.Ports{Watches: "entry"},
	})
	waitValueUpdateDef = builtinDecorator("WaitValueUpdate", &onUpdate{otherwise: Running}, facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Failure, Instead: facts.Running, Asks: true,
		Ports: facts.Ports{Watches: "entry"},
	})
)

type wasUpdated struct {
	Entry watchPort `bt:"entry" doc:"The entry to watch"`
}

func (w *wasUpdated) lower(l *lowering, n *node, out exits) label {
	return l.call(n, out, func(m *Instance) Status { return successIf(w.Entry.updated(m)) })
}

type onUpdate struct {
	Entry     watchPort `bt:"entry" doc:"The entry to watch"`
	otherwise Status
	passOn
}

func (o *onUpdate) Tick(t Tick) Step {
	if t.ChildRunning(0) || o.Entry.updated(t.m) {
		return TickChild(0)
	}
	return Return(o.otherwise)
}

// watchPort names an entry, with or without braces, and remembers the last write to it that it saw.
type watchPort struct {
	slot int
	seen int32
}

func (p *watchPort) updated(m *Instance) bool {
	entry := m.slots[p.slot]
	if !entry.Load().IsSet() {
		return false
	}
	before := m.words[p.seen]
	m.words[p.seen] = entry.Writes()
	return m.words[p.seen] != before
}

func (*watchPort) describe(spec *fieldSpec) { spec.Direction = Input }

func (p *watchPort) bind(b *binder, n *node, spec fieldSpec) {
	attr, _ := spec.setting(n)
	key, ok := board.ParseKey(spec.Name, attr.Value)
	if !ok {
		key = strings.TrimSpace(attr.Value)
	}
	if key == "" {
		b.failMissing(n, spec.Name)
	}
	p.slot = b.slotOf(n, key)
	p.seen = b.newVariable(n, variable{name: "seen", kind: stampWord, count: 1, slot: p.slot}, untilReset)
}
