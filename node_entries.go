package bough

import (
	"fmt"
	"strings"

	"github.com/bough/bough/internal/snapshot"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
)

// Script is a leaf that runs a script and succeeds.
func Script(code string) *Node { return scriptDef.New().With("code", code) }

// ScriptCondition is a leaf that succeeds if a script holds.
func ScriptCondition(code string) *Node { return scriptConditionDef.New().With("code", code) }

// SetBlackboard is a leaf that writes a constant, or a copy of "{other}", to the entry named key.
// It fails, and writes nothing, if the entry to copy is not set.
func SetBlackboard(key string, value any) *Node {
	return setBlackboardDef.New().With("output_key", key).With("value", value)
}

// UnsetBlackboard is a leaf that unsets the entry named key. Inside a subtree it
// unsets only the subtree's own entries.
func UnsetBlackboard(key string) *Node { return unsetBlackboardDef.New().With("key", key) }

var (
	scriptDef = builtinLowered("Script", KindAction, Shape{}, &runScript{}, facts.Node{
		Returns: facts.Success, Ports: facts.Ports{Effect: "code"},
	})
	scriptConditionDef = builtinLowered("ScriptCondition", KindCondition, Shape{}, &testScript{}, facts.Node{
		Returns: facts.Finished, Asks: true, Ports: facts.Ports{Question: "code"},
	})
	setBlackboardDef = builtinLowered("SetBlackboard", KindAction, Shape{}, &setBlackboard{}, facts.Node{
		Returns: facts.Finished, Ports: facts.Ports{Sets: "output_key", Copies: "value"},
	})
	unsetBlackboardDef = builtinLowered("UnsetBlackboard", KindAction, Shape{}, &unsetBlackboard{}, facts.Node{
		Returns: facts.Success, Ports: facts.Ports{Unsets: "key"},
	})
)

type runScript struct {
	Code codeOrBlank `bt:"code" doc:"The script to run"`
}

func (s *runScript) lower(l *lowering, n *node, out exits) label {
	if s.Code.script == nil {
		return out[Success]
	}
	return l.run(n, &s.Code.code, out[Success])
}

// codeOrBlank is code that may be left blank, as an editor saves a new node.
type codeOrBlank struct{ code }

func (c *codeOrBlank) bind(b *binder, n *node, spec fieldSpec) {
	if attr, ok := n.Node.attr(spec.Name); !ok || strings.TrimSpace(attr.Value) != "" {
		c.code.bind(b, n, spec)
	}
}

type testScript struct {
	Code code `bt:"code" doc:"The script to ask"`
}

func (s *testScript) lower(l *lowering, n *node, out exits) label {
	return l.test(n, &s.Code, out[Success], out[Failure])
}

type setBlackboard struct {
	Value rawPort  `bt:"value,required" doc:"What to write"`
	Key   namePort `bt:"output_key,required" doc:"The name of the entry to write"`
}

func (s *setBlackboard) lower(l *lowering, n *node, out exits) label {
	unset := s.Value.missing()
	return l.call(n, exits{Success: out[Success], Failure: out[Failure]}, func(m *Instance) Status {
		t := Tick{m, n}
		value := s.Value.load(t)
		if !value.IsSet() {
			return t.Fail(unset)
		}
		s.Key.store(t, s.Key.get(t), value)
		return Success
	})
}

type unsetBlackboard struct {
	Key namePort `bt:"key,required" doc:"The name of the entry to unset"`
}

func (u *unsetBlackboard) lower(l *lowering, n *node, out exits) label {
	return l.do(n, out[Success], func(m *Instance) {
		t := Tick{m, n}
		name := u.Key.get(t)
		if owner, _ := n.scope.resolve(name); owner == n.scope {
			u.Key.store(t, name, board.Value{})
		}
	})
}

// namePort holds the name of an entry. As "{key}", it takes that name from another entry.
type namePort struct {
	name In[string]
	slot int
}

func (p *namePort) describe(spec *fieldSpec) { p.name.describe(spec) }

func (p *namePort) bind(b *binder, n *node, spec fieldSpec) {
	p.name.bind(b, n, spec)
	if name, ok := p.name.Constant(); ok {
		p.name.constant = strings.TrimSpace(name)
		if p.name.constant == "" {
			b.fail(n, "port %s is empty", spec.Name)
		}
		p.slot = b.slotOf(n, p.name.constant)
	}
}

func (p *namePort) get(t Tick) string {
	name, ok := p.name.Lookup(t)
	if !ok {
		t.Abort(fmt.Errorf("%w; to mean that entry itself, leave out the braces", p.name.in.missing()))
	}
	return name
}

// store writes or unsets the entry whose name get returned.
func (p *namePort) store(t Tick, name string, value board.Value) {
	var err error
	if _, fixed := p.name.Constant(); fixed {
		err = t.m.slots[p.slot].Store(value)
	} else {
		err = t.storeNamed(name, value)
	}
	if err != nil {
		t.Abort(fmt.Errorf("entry %q: %w", name, err))
	}
}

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
	if !entry.IsSet() {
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
	p.seen = b.newVariable(n, variable{name: "seen", kind: stampWord, count: 1, slot: p.slot, counts: snapshot.Items}, untilReset)
}

// SubTree runs root with a blackboard of its own. On the node that it returns,
// With("goal", "{target}") connects an inner entry to an outer one, and
// With("speed", 2) gives an inner entry its first value.
func SubTree(id string, root *Node) *Node {
	call := subTreeDef.New(root)
	call.ID = id
	return call
}

// Autoremap connects each of a subtree's other entries to the outer one of the
// same name, unless the name begins with an underscore.
func (n *Node) Autoremap() *Node { return n.With(autoremap, true) }

var subTreeDef = func() *Def {
	def := &Def{
		ID: "SubTree", Kind: KindSubTree, Shape: oneChild, AnyPorts: true, Builtin: true,
		Facts: facts.Node{OnSuccess: facts.Success, OnFailure: facts.Failure},
	}
	def.bindWith(func(b *binder, n *node) {
		b.bindFlag(n, autoremap)
		b.bindFlag(n, sharePrivate)
		b.bindLowered(n, mapping{Success, Failure})
	})
	return def
}()
