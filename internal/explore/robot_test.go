package explore_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/internal/board"
)

// robot is the agent of real leaves of every kind, which do as its dice say. It is also
// their executor and the host. It knows nothing of the search, and keeps only to what docs/verify.md assumes.
type robot struct {
	setting
	dice uint64
	// steady says that the same question gets the same answer until an action is called or
	// halted. Two trees then see one world.
	steady bool
	// diligent says that the host and the leaves that succeed leave no entry unset.
	diligent           bool
	tick, calls, draws int
	// dawdles is how many sixths of actions' calls return RUNNING.
	dawdles int
	jobs    []*bough.Job
	deeds   []string
}

// roll is a function of the dice, the moment and the question alone.
func (r *robot) roll(question string, ways int) int {
	hash := fnv.New64a()
	fmt.Fprint(hash, r.dice, r.tick, r.calls, question)
	if !r.steady {
		r.calls++
	}
	return rand.New(rand.NewPCG(hash.Sum64(), 0)).IntN(ways)
}

// do notes a deed. The world moves on meanwhile.
func (r *robot) do(deed string, n *bough.NodeInfo) {
	r.deeds, r.calls, r.draws = append(r.deeds, deed+" "+n.Label()), r.calls+1, 0
	r.letJobsFinish(6)
}

// draw gives two trees the same children by chance, if they have the same labels.
func (r *robot) draw(t bough.Tick, children []int) (child int, drawn bool) {
	if t.Node().Node.Kind == bough.KindDecorator {
		return 0, false // the errors say whether they are permanent
	}
	label := func(child int) string { return t.Node().Children[child].Label() }
	slices.SortStableFunc(children, func(a, b int) int { return strings.Compare(label(a), label(b)) })
	r.draws++
	return children[r.roll(fmt.Sprint("draw", r.draws), len(children))], true
}

var errFailed = errors.New("failed")

func (r *robot) result(question string) error {
	return []error{nil, nil, errFailed, bough.Permanent(errFailed)}[r.roll(question, 4)]
}

func (r *robot) letJobsFinish(odds int) {
	for i, job := range slices.Backward(r.jobs) {
		if r.roll(fmt.Sprint("progress", i), 3*odds) == 0 {
			if _, isTask := job.Params.(*taskPorts); !isTask {
				job.Publish(r.outputs(job.Node, false))
			}
		}
		if r.roll(fmt.Sprint("job", i), odds) != 0 {
			continue
		}
		r.jobs = slices.Delete(r.jobs, i, i+1)
		err := r.result(fmt.Sprint("result", i))
		switch params := job.Params.(type) {
		case *taskPorts:
			outputs := r.outputs(job.Node, err == nil)
			params.Out, _ = outputs["out"].(int)
			params.Say, _ = outputs["say"].(string)
			if err == nil && r.ranged {
				params.Out, params.Say = cmp.Or(params.Out, 1), cmp.Or(params.Say, "busy") // a success writes them all
			}
			job.Finish(params, err)
		case *bough.Call:
			job.Finish(&bough.Call{Outputs: r.outputs(job.Node, err == nil)}, err)
		default:
			job.Finish(r.outputs(job.Node, err == nil), err)
		}
	}
}

func (r *robot) Start(job *bough.Job) {
	r.jobs = append(r.jobs, job)
	params, _ := job.Params.(map[string]any)
	r.do("start "+r.input(job.Node, params), job.Node)
}

func (r *robot) Cancel(job *bough.Job) { r.do("halt", job.Node) }

// input returns all that a leaf can tell of its port.
func (r *robot) input(n *bough.NodeInfo, ports map[string]any) string {
	if number, err := board.CodecOf[float64]().Decode(board.Of(ports["in"])); err == nil && r.modelled && n.Label() == counting {
		return fmt.Sprint(number)
	}
	return fmt.Sprintf("%T %[1]v", ports["in"])
}

// These lie on, between and beyond the constants that the trees compare with.
var (
	wholes  = []any{0, 1, 2, -3, 7}
	levels  = append([]any{0.5, 1.5, 1 + 1e-8, 1 - 1e-8, 1 + 3e-7, 7.25}, wholes...)
	spelt   = append([]any{"0", "1", "1.0", "2.5", "true", "false", true, false}, levels...)
	words   = []any{"idle", "busy", "", "1", "true", "up", "lost", "0", "7"}
	answers = []any{true, false}
)

// value returns one that an entry may be given.
func (r *robot) value(entry, writer string) any {
	values := levels
	switch {
	case r.ranged && domains[entry] != nil:
		values = domains[entry]
	case r.modelled && writer == counting:
		values = wholes
	case entry == "e" || entry == "w":
		values = words
	case entry == "b":
		values = answers
	case r.typed:
		values = wholes
	case r.spelt:
		values = spelt
	}
	return values[r.roll("value"+entry+writer, len(values))]
}

func (r *robot) outputs(n *bough.NodeInfo, succeeds bool) map[string]any {
	outputs := map[string]any{}
	for _, p := range []struct{ port, entry string }{{"out", "o"}, {"say", "e"}} {
		key, connected := n.Node.Attr(p.port)
		if connected && (succeeds && r.diligent || r.roll("writes"+p.port+n.Label(), 2) == 0) {
			_, entry := n.Entry(strings.Trim(key, "{}"))
			outputs[p.port] = r.value(entry, n.Label())
		}
	}
	return outputs
}

// instant is an action with no hooks. The types after it add each combination.
type instant struct{ Ports bough.AnyPorts }

func (a instant) write(t bough.Tick, r *robot, succeeds bool) {
	outputs := r.outputs(t.Node(), succeeds)
	for _, port := range slices.Sorted(maps.Keys(outputs)) {
		a.Ports.Set(t, port, outputs[port])
	}
}

func (r *robot) status(t bough.Tick) bough.Status {
	label := t.Node().Label()
	if r.roll("runs"+label, 6) < r.dawdles && label != quick {
		return bough.Running
	}
	if err := r.result("fails" + label); err != nil {
		return t.Fail(err)
	}
	return bough.Success
}

func (a instant) Tick(t bough.Tick, r *robot) bough.Status {
	status, given := r.status(t), r.input(t.Node(), maps.Collect(a.Ports.All(t)))
	a.write(t, r, status == bough.Success)
	r.do(fmt.Sprint("call ", t.Starting(), given), t.Node())
	return status
}

func (a instant) hook(name string, t bough.Tick, r *robot) {
	a.write(t, r, false)
	r.do(name, t.Node())
}

type (
	polled       struct{ instant }
	polledStart  struct{ polled }
	polledAsk    struct{ polled }
	polledBoth   struct{ polledStart }
	instantStart struct{ instant }
	instantAsk   struct{ instant }
	instantBoth  struct{ instantStart }
	sensor       struct{ instant }
)

func (r *robot) canStart(t bough.Tick) bool { return r.roll("can"+t.Node().Label(), 3) > 0 }

func (a polled) Halt(t bough.Tick, r *robot)             { a.hook("halt", t, r) }
func (a polledStart) Start(t bough.Tick, r *robot)       { a.hook("start", t, r) }
func (a instantStart) Start(t bough.Tick, r *robot)      { a.hook("start", t, r) }
func (polledAsk) CanStart(t bough.Tick, r *robot) bool   { return r.canStart(t) }
func (polledBoth) CanStart(t bough.Tick, r *robot) bool  { return r.canStart(t) }
func (instantAsk) CanStart(t bough.Tick, r *robot) bool  { return r.canStart(t) }
func (instantBoth) CanStart(t bough.Tick, r *robot) bool { return r.canStart(t) }

func (c sensor) Check(t bough.Tick, r *robot) bool {
	holds := r.roll(t.Node().Label()+r.input(t.Node(), maps.Collect(c.Ports.All(t))), 2) == 0
	c.write(t, r, holds)
	return holds
}

// counting is the action whose ports, if a model declares them, take and give whole numbers.
const counting = "N"

// quick is the action that never returns RUNNING, and so does not work outside.
const quick = "Q"

var realActions = []*bough.Def{
	bough.Action("", instant{}).Def, bough.Action("", instantStart{}).Def, bough.Action("", instantAsk{}).Def, bough.Action("", instantBoth{}).Def,
	bough.Action("", polled{}).Def, bough.Action("", polledStart{}).Def, bough.Action("", polledAsk{}).Def, bough.Action("", polledBoth{}).Def,
}

type taskPorts struct {
	Out int    `bt:"out,out"`
	Say string `bt:"say,out"`
}

type typedAction struct {
	Out bough.Out[int]    `bt:"out"`
	Say bough.Out[string] `bt:"say"`
}

func (a typedAction) Tick(t bough.Tick, r *robot) bough.Status {
	status := r.status(t)
	outputs := r.outputs(t.Node(), status == bough.Success)
	if out, ok := outputs["out"].(int); ok {
		a.Out.Set(t, out)
	}
	if say, ok := outputs["say"].(string); ok {
		a.Say.Set(t, say)
	}
	r.do(fmt.Sprint("call ", t.Starting()), t.Node())
	return status
}

// typedActions declare their ports in Go. The robot does the work of the first two.
var typedActions = []*bough.Node{
	bough.Task("T", func(*robot, context.Context, *taskPorts) error { return nil }),
	bough.Dynamic("Y", []bough.DynamicPort{{Name: "out", Direction: bough.Output}, {Name: "say", Direction: bough.Output}}, func(context.Context, *bough.Call) error { return nil }),
	bough.Action("P", typedAction{}),
}

// gate is a control node that does as the dice say.
type gate struct{}

func (g gate) Tick(t bough.Tick) bough.Step { return g.Next(t, bough.Result{}) }

func (gate) Next(t bough.Tick, heard bough.Result) bough.Step {
	r := t.Agent().(*robot)
	r.do(fmt.Sprint("hears ", heard.Child, heard.Status), t.Node())
	if r.roll("halts", 4) == 0 {
		t.HaltChild(r.roll("halted", t.Children()))
	}
	switch way := r.roll("gate", 12); {
	case way < 4:
		return bough.Return(bough.Success + bough.Status(way))
	case way < 7 || heard.Status == 0:
		return bough.TickChild(r.roll("ticked", t.Children()))
	}
	return bough.Return(heard.Status)
}

// realize gives code to the nodes of a tree that have none. The same dice give the same kinds.
func realize(root *bough.Node, dice uint64) *bough.Node {
	kinds := robot{dice: dice, steady: true}
	return root.Rewrite(func(n *bough.Node) *bough.Node {
		switch id := n.ID; {
		case n.Def != nil:
		case len(n.Children) > 0:
			n.Def = bough.Control(id, bough.Shape{Min: 1, Max: -1, Concurrent: kinds.roll(id, 2) == 0}, gate{}).Def
		case n.Kind == bough.KindCondition:
			n.Def = bough.Condition(id, sensor{}).Def
		case id != quick && kinds.roll("outside"+id, 5) < 2:
			n.Def = bough.Remote(id).Def
		default:
			n.Def = realActions[kinds.roll(id, len(realActions))]
		}
		return n
	})
}

// moment is what a real tick came to: each fact that it showed, in a property's words.
type moment struct {
	facts   map[string]bool
	started []string // paths
	deeds   string
}

// trial is a tree, or two that are compared, with what the search is told of them.
type trial struct {
	setting
	btverify.Options
	roots []*bough.Node
	// hostWrites lists the entries that the report says the host writes.
	hostWrites []string
}

var gaps = []time.Duration{0, 1, 20, 49, 50, 99, 100, 101, 149, 150, 199, 200, 201, 1000}

// drive ticks one of the trees with real leaves. It returns nothing if the tree does not compile
// with these kinds, and the ticks so far if one ends in an error.
func (c trial) drive(side int, dice uint64) (run []moment, err error) {
	tree, refused := bough.Compile[*robot](realize(c.roots[side], dice))
	if refused != nil {
		return nil, nil
	}
	unsets := func(n *bough.Node) bool { return n.ID == "UnsetBlackboard" || n.Kind == bough.KindSubTree }
	r := &robot{
		setting: c.setting, dice: dice, steady: len(c.roots) > 1, dawdles: 1 + int(dice%4),
		diligent: !c.given || contains(bough.Sequence(c.roots...), unsets),
	}
	now, seen := time.Unix(0, 0), moment{}
	m := tree.New(r, bough.WithExecutor(r), bough.WithGrace(time.Hour), bough.WithClock(func() time.Time { return now }),
		bough.WithListener(func(trace *bough.Trace) { seen.note(trace) }))
	m.Internals().ChooseWith(r.draw)
	for name, value := range c.Blackboard {
		err = errors.Join(err, m.Blackboard().Set(name, value))
	}
	for r.tick = 1; r.tick <= realTicks && err == nil; r.tick++ {
		r.calls, r.draws, r.deeds, seen = 0, 0, nil, moment{facts: map[string]bool{}}
		now = now.Add(cmp.Or(c.period, gaps[r.roll("gap", len(gaps))]*time.Millisecond))
		r.writeAsHost(m.Blackboard(), c.hostWrites)
		r.letJobsFinish(2)
		var status bough.Status
		status, err = m.Tick()
		for _, n := range tree.Nodes() {
			running := fmt.Sprintf("running('%s')", n.Label())
			seen.facts[running] = seen.facts[running] || m.IsRunning(n)
		}
		seen.facts["finished()"], seen.deeds = status != bough.Running, fmt.Sprint(status, r.deeds)
		if err == nil {
			run = append(run, seen)
		}
	}
	return run, err
}

func (r *robot) writeAsHost(blackboard *bough.Blackboard, entries []string) {
	for _, name := range entries {
		_, isSet := blackboard.Get(name)
		// With two trees it cannot go by what one of them holds.
		isOwed := (!isSet || r.steady) && (r.diligent || firstValues[name] == nil)
		if isOwed || r.roll("host writes"+name, 3) == 0 {
			_ = blackboard.Set(name, r.value(name, "host")) // a value that does not fit is not written
		}
	}
}

func (m *moment) note(trace *bough.Trace) {
	for _, e := range trace.Events {
		note := func(function string, holds bool) {
			m.facts[fmt.Sprintf("%s('%s')", function, trace.Node(e).Label())] = holds
		}
		switch {
		case e.Kind == bough.Start || e.Kind == bough.Resume:
			note("ticked", true)
			m.started = append(m.started, trace.Node(e).Path())
		case e.Kind == bough.Halt:
			note("halted", true)
		case e.Status == bough.Success:
			note("succeeded", true)
		case e.Status == bough.Failure:
			note("failed", true)
		}
		if e.Kind == bough.Finish {
			note("holds", e.Status == bough.Success)
		}
	}
}
