package bough

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/board/portable"
	"github.com/bough/bough/internal/handover"
)

// Go declares an action that runs on a goroutine, and fails if it returns an error.
// Halting it cancels ctx. It begins only once the actions that it displaced have
// returned, so two never drive one device.
func Go[A any](id string, run func(A, context.Context) error) *Node {
	def := leafDef[A](id, KindAction)
	def.requireFunc(run)
	def.Work = &Work{Run: func(ctx context.Context, agent, _ any) error {
		a, _ := agent.(A)
		return run(a, ctx)
	}}
	def.bindWith(func(b *binder, n *node) { b.bindWork(n, noPorts{}) })
	return def.New()
}

// Task declares a [Go] action with ports, which are the tagged fields of P:
//
//	type Plan struct {
//		Goal Vec   `bt:"goal"`
//		Fast bool  `bt:"fast,optional"`
//		Path []Vec `bt:"path,out"` // or inout
//	}
//
// The ticking goroutine fills in the inputs when the action starts, and writes the
// outputs after it returns: all of them on success, those that are not zero on failure.
// A failure also clears what an earlier failure left. [Publish] writes outputs before the return.
// Inputs are the action's own copies, but for what lies behind a pointer.
func Task[A, P any](id string, run func(A, context.Context, *P) error) *Node {
	def := leafDef[A](id, KindAction)
	def.requireFunc(run)
	def.Work = &Work{Params: reflect.TypeFor[P](), Run: func(ctx context.Context, agent, params any) error {
		a, _ := agent.(A)
		return run(a, ctx, params.(*P))
	}}
	specs := taskSpecs(def)
	def.bindWith(func(b *binder, n *node) {
		ports := &taskPorts{typ: def.Work.Params, specs: specs}
		for _, spec := range specs {
			ports.sources = append(ports.sources, b.bindTaskPort(n, spec))
		}
		b.mentionType(reflect.TypeFor[*P]()) // for a snapshot of its result
		b.bindWork(n, ports)
	})
	return def.New()
}

// Remote declares an action that only an [Executor] can run. It takes any ports:
// its jobs carry them, in and out, as a map[string]any.
func Remote(id string) *Node {
	def := &Def{ID: id, Kind: KindAction, AnyPorts: true, Work: &Work{}}
	def.bindWith(func(b *binder, n *node) {
		var ports remotePorts
		ports.bind(b, n, fieldSpec{})
		b.bindWork(n, ports)
	})
	return def.New()
}

// bindWork makes a node an action that works outside the tick. Snapshots leave out
// its job, which is why work that was in flight starts again.
func (b *binder) bindWork(n *node, ports jobPorts) {
	var job State[*Job]
	job.allocate(b, n, oneRun)
	b.bindAction(n, action{role: handover.Outside, jobCell: len(b.cells) - 1})
	n.mayRun, n.onHalt = true, n.action.withdraw
	b.recipeOf(n).lower = lowerLeaf(nil, func(t Tick) Status { return tickWork(t, job.Of(t), ports) })
}

func tickWork(t Tick, current **Job, ports jobPorts) Status {
	job := *current
	if job == nil {
		t.n.action.submit(t.m, ports.read(t))
		return Running
	}
	isDone := t.m.isDone(job) // first, so that nothing published before the end is missed
	if job.hasNews.Load() {
		progress := job.takeProgress()
		ports.writeProgress(t, progress, job.written)
		job.written = progress
		t.TickAfter(0) // for the conditions that this tick has passed
	}
	switch {
	case !isDone:
		if dynamic, ok := ports.(dynamicPorts); ok {
			dynamic.follow(t, job.Params.(*Call))
		}
		return Running
	case job.fatal:
		*current = nil // or the halt that follows would report it too
		t.Abort(job.err)
	}
	ports.write(t, job.outputs, job.err != nil)
	return t.resultOf(job.err)
}

// jobPorts moves values between the blackboard and a job, on the ticking goroutine.
type jobPorts interface {
	read(t Tick) (params any)
	// writeProgress is also given what it was given last, or nil.
	writeProgress(t Tick, outputs, before any)
	// write is given nil if the job ended with no outputs.
	write(t Tick, outputs any, failed bool)
}

// leftByFailure returns the ID of the action whose failure wrote what the entry still holds, or "".
func (s *source) leftByFailure(t Tick) string {
	if s.key == "" {
		return ""
	}
	return t.m.leftByFailure(t.m.slots[s.slot])
}

// markFailure notes that a failure has just written the entry.
func (s *source) markFailure(t Tick) {
	if s.key != "" && !t.m.code.firstRules {
		t.m.markFailure(t.m.slots[s.slot], t.n.Node.ID)
	}
}

type noPorts struct{}

func (noPorts) read(Tick) any                { return nil }
func (noPorts) writeProgress(Tick, any, any) {}
func (noPorts) write(Tick, any, bool)        {}

type remotePorts struct{ AnyPorts }

func (p remotePorts) read(t Tick) any {
	params := maps.Collect(p.All(t))
	portable.Detach(reflect.ValueOf(&params).Elem())
	return params
}

func (p remotePorts) writeProgress(t Tick, outputs, _ any) {
	values := outputs.(map[string]any)
	for _, port := range slices.Sorted(maps.Keys(values)) {
		p.Set(t, port, values[port])
	}
}

func (p remotePorts) write(t Tick, outputs any, failed bool) {
	if outputs == nil {
		outputs = map[string]any(nil)
	}
	p.writeProgress(t, outputs, nil)
	for _, source := range p.sources {
		_, given := outputs.(map[string]any)[source.port]
		if given && failed {
			source.markFailure(t)
		}
		// To another type of action the port may be an input, such as the error code to report.
		if !given && source.leftByFailure(t) == t.n.Node.ID {
			source.store(t, board.Value{})
		}
	}
}

type taskPorts struct {
	typ     reflect.Type
	specs   []fieldSpec
	sources []source
}

var taskDirections = map[string]Direction{"": Input, "optional": Input, "out": Output, "inout": InputOutput}

func taskSpecs(def *Def) (specs []fieldSpec) {
	if def.Work.Params.Kind() != reflect.Struct {
		def.faults = append(def.faults, fmt.Errorf("the ports of %s must be a struct, not %v", def.ID, def.Work.Params))
		return nil
	}
	walkFields(def.Work.Params, nil, "", func(member reflect.StructField) bool {
		if _, tagged := member.Tag.Lookup("bt"); !tagged {
			return !member.Anonymous && !member.IsExported()
		}
		spec, option := portSpec(member)
		spec.Type, spec.Direction, spec.required = typeOrAny(member.Type), taskDirections[option], option == ""
		if spec.Direction == 0 {
			def.faults = append(def.faults, fmt.Errorf("field %s: unknown option %q", member.Name, option))
		}
		if !member.IsExported() {
			def.faults = append(def.faults, fmt.Errorf("field %s must be exported", member.Name))
		}
		def.addPort(spec.Port)
		def.Work.Fields = append(def.Work.Fields, spec.index)
		specs = append(specs, spec)
		return true
	})
	return specs
}

func (b *binder) bindTaskPort(n *node, spec fieldSpec) source {
	s := b.bindSource(n, spec)
	if s.constant.IsSet() && spec.Type != nil {
		if _, err := board.Convert(s.constant, spec.Type); err != nil {
			b.fail(n, "port %s: %v", spec.Name, err)
		}
	}
	return s
}

func (p *taskPorts) read(t Tick) any {
	params := reflect.New(p.typ)
	for i, spec := range p.specs {
		if spec.Direction&Input == 0 {
			continue
		}
		stored := p.sources[i].load(t)
		if !stored.IsSet() {
			if spec.required {
				t.Abort(p.sources[i].missing())
			}
			continue
		}
		member := params.Elem().FieldByIndex(spec.index)
		value, err := board.Convert(stored, member.Type())
		if err != nil {
			t.Abort(p.sources[i].misfit(err))
		}
		member.Set(value)
	}
	portable.Detach(params.Elem())
	return params.Interface()
}

// members returns a job's outputs as a struct, which is zero if they are nil.
func (p *taskPorts) members(t Tick, outputs any) reflect.Value {
	value := reflect.ValueOf(outputs)
	if outputs != nil && value.Type() == p.typ {
		return value
	}
	if outputs != nil && value.Type() != reflect.PointerTo(p.typ) {
		t.Abort(fmt.Errorf("its outputs are a %T, not a *%v", outputs, p.typ))
	}
	if outputs == nil || value.IsNil() {
		return reflect.Zero(p.typ)
	}
	return value.Elem()
}

func (p *taskPorts) writeProgress(t Tick, outputs, before any) {
	now, was := p.members(t, outputs), p.members(t, before)
	for i, spec := range p.specs {
		if spec.Direction&Output == 0 {
			continue
		}
		// A number is news even if it begins at zero. Anything else is taken to be a result that is not there yet.
		member := now.FieldByIndex(spec.index)
		isFirstNumber := before == nil && (member.CanInt() || member.CanUint() || member.CanFloat())
		if isFirstNumber || !reflect.DeepEqual(member.Interface(), was.FieldByIndex(spec.index).Interface()) {
			p.sources[i].store(t, board.Of(member.Interface()))
		}
	}
}

func (p *taskPorts) write(t Tick, outputs any, failed bool) {
	members := p.members(t, outputs)
	for i, spec := range p.specs {
		if spec.Direction&Output == 0 {
			continue
		}
		member := members.FieldByIndex(spec.index)
		isGiven := outputs != nil && !(failed && member.IsZero())
		isStale := spec.Direction == Output && p.sources[i].leftByFailure(t) != ""
		if isGiven || isStale {
			p.sources[i].store(t, board.Of(member.Interface()))
		}
		if isGiven && failed {
			p.sources[i].markFailure(t)
		}
	}
}
