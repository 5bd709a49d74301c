package explore_test

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/bough/bough"
)

// robot is the agent of real leaves of every kind, which do as its dice say. It is also
// their executor. It knows nothing of the search.
type robot struct {
	dice uint64
	// steady says that the same question gets the same answer until an action is called or
	// halted. Two trees then see one world.
	steady      bool
	tick, calls int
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
	r.deeds, r.calls = append(r.deeds, deed+" "+n.Label()), r.calls+1
	r.letJobsFinish(6)
}

func (r *robot) letJobsFinish(odds int) {
	for i, job := range slices.Backward(r.jobs) {
		outputs := map[string]any{"out": r.level(job.Node)}
		if r.roll(fmt.Sprint("progress", i), 2*odds) == 0 {
			job.Publish(outputs)
		}
		if r.roll(fmt.Sprint("job", i), odds) != 0 {
			continue
		}
		r.jobs = slices.Delete(r.jobs, i, i+1)
		job.Finish(outputs, []error{nil, errors.New("failed")}[r.roll(fmt.Sprint("result", i), 2)])
	}
}

func (r *robot) Start(job *bough.Job) {
	r.jobs = append(r.jobs, job)
	r.do("start", job.Node)
}

func (r *robot) Cancel(job *bough.Job) { r.do("halt", job.Node) }

// levels lie on, between and beyond the constants that the trees compare with.
var levels = []any{0, 1, 2, -3, 0.5, 1.5, 1 + 1e-8, 7.25}

func (r *robot) level(n *bough.NodeInfo) any { return levels[r.roll("level"+n.Label(), len(levels))] }

// instant is an action with no hooks. The types after it add each combination.
type instant struct{ Ports bough.AnyPorts }

func (a instant) write(t bough.Tick, r *robot) {
	if r.roll("writes"+t.Node().Label(), 2) == 0 {
		a.Ports.Set(t, "out", r.level(t.Node()))
	}
}

func (a instant) Tick(t bough.Tick, r *robot) bough.Status {
	status := bough.Running
	if r.roll("runs"+t.Node().Label(), 6) >= r.dawdles || t.Node().Label() == quick {
		status = bough.Success + bough.Status(r.roll("fails"+t.Node().Label(), 2))
	}
	a.write(t, r)
	r.do(fmt.Sprint("call ", t.Starting()), t.Node())
	return status
}

func (a instant) hook(name string, t bough.Tick, r *robot) {
	a.write(t, r)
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
)

func (a polled) Halt(t bough.Tick, r *robot)            { a.hook("halt", t, r) }
func (a polledStart) Start(t bough.Tick, r *robot)      { a.hook("start", t, r) }
func (a instantStart) Start(t bough.Tick, r *robot)     { a.hook("start", t, r) }
func (polledAsk) CanStart(t bough.Tick, r *robot) bool  { return r.roll("can"+t.Node().Label(), 3) > 0 }
func (polledBoth) CanStart(t bough.Tick, r *robot) bool { return r.roll("can"+t.Node().Label(), 3) > 0 }
func (instantAsk) CanStart(t bough.Tick, r *robot) bool { return r.roll("can"+t.Node().Label(), 3) > 0 }
func (instantBoth) CanStart(t bough.Tick, r *robot) bool {
	return r.roll("can"+t.Node().Label(), 3) > 0
}

// quick is the action that never returns RUNNING, and so does not work outside.
const quick = "Q"

var realActions = []*bough.Def{
	bough.Action("", instant{}).Def, bough.Action("", instantStart{}).Def, bough.Action("", instantAsk{}).Def, bough.Action("", instantBoth{}).Def,
	bough.Action("", polled{}).Def, bough.Action("", polledStart{}).Def, bough.Action("", polledAsk{}).Def, bough.Action("", polledBoth{}).Def,
}

// gate is a decorator that does as the dice say.
type gate struct{}

func (g gate) Tick(t bough.Tick) bough.Step { return g.Next(t, bough.Result{}) }

func (gate) Next(t bough.Tick, heard bough.Result) bough.Step {
	r := t.Agent().(*robot)
	r.do(fmt.Sprint("hears ", heard.Status), t.Node())
	if r.roll("halts", 6) == 0 {
		t.HaltChild(0)
	}
	switch way := r.roll("gate", 12); {
	case way < 4:
		return bough.Return(bough.Success + bough.Status(way))
	case way == 4 || heard.Status == 0:
		return bough.TickChild(0)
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
			n.Def = bough.Decorator(id, gate{}).Def
		case n.Kind == bough.KindCondition:
			n.Def = bough.If(id, func(r *robot) bool { return r.roll(id, 2) == 0 }).Def
		case id != quick && kinds.roll("outside"+id, 3) == 0:
			n.Def = bough.Remote(id).Def
		default:
			n.Def = realActions[kinds.roll(id, len(realActions))]
		}
		return n
	})
}

// moment is what a real tick came to: each fact that it showed, in a property's words.
type moment struct {
	facts map[string]bool
	deeds string
}

var gaps = []time.Duration{0, 1, 20, 49, 50, 99, 100, 101, 149, 150, 199, 200, 201, 1000}

// drive ticks a real tree at uneven times. It returns nothing if the tree does not compile
// with these kinds, and the ticks so far if one ends in an error.
func drive(root *bough.Node, dice uint64, steady bool, ticks int) (run []moment, err error) {
	tree, refused := bough.Compile[*robot](realize(root, dice))
	if refused != nil {
		return nil, nil
	}
	r := &robot{dice: dice, steady: steady, dawdles: 1 + int(dice%4)}
	now, facts := time.Unix(0, 0), map[string]bool{}
	m := tree.New(r, bough.WithExecutor(r), bough.WithGrace(time.Hour), bough.WithClock(func() time.Time { return now }),
		bough.WithListener(func(trace *bough.Trace) { noteEvents(facts, trace) }))
	board := m.Blackboard()
	err = errors.Join(board.Set("n", 0), board.Set("o", 0))
	for r.tick = 1; r.tick <= ticks && err == nil; r.tick++ {
		r.calls, r.deeds, facts = 0, nil, map[string]bool{}
		now = now.Add(gaps[r.roll("gap", len(gaps))] * time.Millisecond)
		if r.tick == 1 || r.roll("host writes", 2) == 0 {
			_ = board.Set("h", levels[r.roll("h", len(levels))])
		}
		r.letJobsFinish(2)
		var status bough.Status
		status, err = m.Tick()
		for _, n := range tree.Nodes() {
			running := fmt.Sprintf("running('%s')", n.Label())
			facts[running] = facts[running] || m.IsRunning(n)
		}
		o, _ := board.Get("o")
		facts["finished()"], facts["o >= 2"] = status != bough.Running, o == 2 || o == 7.25
		run = append(run, moment{facts, fmt.Sprint(status, r.deeds)})
	}
	return run, err
}

func noteEvents(facts map[string]bool, trace *bough.Trace) {
	for _, e := range trace.Events {
		note := func(function string, holds bool) {
			facts[fmt.Sprintf("%s('%s')", function, trace.Node(e).Label())] = holds
		}
		switch {
		case e.Kind == bough.Start || e.Kind == bough.Resume:
			note("ticked", true)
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
