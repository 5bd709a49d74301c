package bough_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/bough/bough"
)

type vec struct{ X, Y float64 }

func (v *vec) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%g;%g", &v.X, &v.Y)
	return err
}

type pass[T any] struct {
	In  bough.In[T]  `bt:"in" default:"{fallback}" doc:"What to copy"`
	Out bough.Out[T] `bt:"out"`
}

func (p pass[T]) Tick(t bough.Tick, _ *world) bough.Status {
	p.Out.Set(t, p.In.Get(t))
	return bough.Success
}

func copying[T any](in any, out string) *bough.Node {
	return bough.Action("Copy", pass[T]{}).With("in", in).With("out", out)
}

func TestPortsReadLiteralsAndConstants(t *testing.T) {
	type gear int
	w := new(world)
	m := w.start(compile(t, bough.Sequence(
		copying[vec]("1;2", "{text}"),
		copying[struct{ X int }](`json:{"X":3}`, "{json}"),
		copying[vec](vec{4, 5}, "{constant}"),
		copying[bool](" True ", " {flag} "),
		copying[string]("007", "{=}"),
		copying[gear]("HIGH", "{gear}"),
		copying[time.Duration]("1.5s", "{wait}"),
		bough.Script("fallback := 6"),
		copying[int]("", "{default}"),
	), bough.Enum("HIGH", gear(2))))
	w.expect(t, m, "-> SUCCESS")
	for name, want := range map[string]string{
		"text": "{1 2}", "json": "{3}", "constant": "{4 5}", "flag": "true", "out": "007", "gear": "2", "wait": "1.5s", "default": "6",
	} {
		equal(t, entry(m, name), want)
	}
}

func TestPortsAreDescribedOnce(t *testing.T) {
	equal(t, fmt.Sprint(bough.Action("Copy", pass[int]{}).Def.Ports), "[{in 1 int {fallback} What to copy false} {out 2 int   false}]")
}

func TestATypeClashNamesBothNodes(t *testing.T) {
	writer := copying[vec]("1;2", "{goal}").Named("Writer")
	reader := copying[int]("{inner}", "{n}").Named("Reader")
	mentions(t, bough.Validate(bough.Sequence(writer, bough.SubTree("Sub", reader).With("inner", "{goal}"))),
		"Sequence/Sub/Reader: port in", "port out of Sequence/Writer", "vec")
	mentions(t, bough.Validate(bough.Sequence(writer, reader.With("in", "{@goal}"))), "Sequence/Writer")
	mentions(t, bough.Validate(bough.SubTree("Sub", reader).With("inner", "far")), "Sub/Reader: port in", "literal")
}

func TestSubtreesSeeOnlyWhatIsRemapped(t *testing.T) {
	body := bough.Script("a := 1; b := 2; _c := 3; @d := size + 1")
	m := expect(t, bough.SubTree("Sub", body).With("a", "{outer}").With("size", "3"), "-> SUCCESS")
	equal(t, entry(m, "outer")+entry(m, "a")+entry(m, "b")+entry(m, "d"), "1<nil><nil>4")
	m = expect(t, bough.SubTree("Sub", body).Autoremap().With("size", 3), "-> SUCCESS")
	equal(t, entry(m, "a")+entry(m, "b")+entry(m, "_c")+entry(m, "size"), "12<nil><nil>")
}

func TestAnEntryThatGoCodeTypedKeepsItsType(t *testing.T) {
	w, m := start(t, bough.Script("n += 0.5"))
	n := must(bough.EntryOf[int](m.Blackboard(), "n"))
	check(t, n.Set(1))
	mentions(t, errors.New(w.step(m)), "Script: code: ")
	value, _ := n.Get()
	equal(t, value, 1)
	_, err := bough.EntryOf[string](m.Blackboard(), "n")
	mentions(t, err, `entry "n"`)
}

func TestScalarsCostNoAllocation(t *testing.T) {
	_, m := start(t, bough.Sequence(copying[int]("{a}", "{b}"), copying[float64]("{b}", "{c}"), copying[string]("{s}", "{u}"), copying[bool]("true", "{f}")))
	a, s := must(bough.EntryOf[int](m.Blackboard(), "a")), must(bough.EntryOf[string](m.Blackboard(), "s"))
	c, count := must(bough.EntryOf[float64](m.Blackboard(), "c")), 1000
	equal(t, testing.AllocsPerRun(100, func() {
		count++
		check(t, errors.Join(a.Set(count), s.Set("dock")))
		must(m.Tick())
		got, _ := c.Get()
		equal(t, got, float64(count))
	}), 0)
}

func TestInstancesShareABlackboardAcrossGoroutines(t *testing.T) {
	tree := compile(t, bough.Script("@total += 1; own := 1"))
	for option, wantOwn := range map[*func(*bough.Blackboard) bough.Option]bool{new(bough.WithBlackboard): true, new(bough.WithGlobals): false} {
		shared := bough.NewBlackboard()
		check(t, shared.Set("total", 0))
		var ticking sync.WaitGroup
		for range 4 {
			ticking.Go(func() {
				m := tree.New(nil, (*option)(shared))
				for range 500 {
					must(m.Tick())
				}
			})
		}
		ticking.Wait()
		total, _ := shared.Get("total")
		_, hasOwn := shared.Get("own")
		equal(t, fmt.Sprint(total, hasOwn), fmt.Sprint(2000, wantOwn))
	}
}

func TestScriptsCallRegisteredFunctions(t *testing.T) {
	w := new(world)
	m := w.start(compile(t, bough.Script("n := isSet(n) ? twice(n) : START"),
		bough.Func("twice", func(x float64) float64 { return 2 * x }), bough.Enum("START", 3)))
	w.expect(t, m, "-> SUCCESS", "-> SUCCESS")
	equal(t, entry(m, "n"), "6")
}

func TestTaskPorts(t *testing.T) {
	type plan struct {
		Goal  []int `bt:"goal"`
		Extra int   `bt:"extra,optional"`
		Path  []int `bt:"path,out"`
		Code  int   `bt:"code,out"`
	}
	task := bough.Task("Plan", func(_ *world, _ context.Context, p *plan) error {
		if p.Goal[0] < 0 {
			p.Code = 7
			return errors.New("no way")
		}
		p.Goal[0]++ // its own copy
		p.Path = p.Goal
		return nil
	}).With("goal", "{goal}").With("path", "{path}").With("code", "{code}")
	_, m := start(t, task)
	_, err := m.Run(t.Context())
	mentions(t, err, `Plan: port goal: entry "goal" is not set`)

	check(t, m.Blackboard().Set("goal", []int{1, 2}))
	equal(t, must(m.Run(t.Context())), bough.Success)
	equal(t, entry(m, "goal")+entry(m, "path")+entry(m, "code"), "[1 2][2 2]0")

	check(t, m.Blackboard().Set("goal", "-1"))
	equal(t, must(m.Run(t.Context())), bough.Failure)
	equal(t, entry(m, "path")+entry(m, "code"), "[2 2]7")
	equal(t, must(m.WhyFailed()).Text, "Plan failed: no way")
}

func TestMsecTakesADurationFromAnywhere(t *testing.T) {
	const wait = 2 * period
	sleep := bough.Sleep(0).With("msec", "{wait}")
	for name, root := range map[string]*bough.Node{
		"With":            sleep.With("msec", wait),
		"text":            sleep.With("msec", "0.2s"),
		"subtree":         bough.SubTree("Nap", sleep).With("wait", wait),
		"subtree's text":  bough.SubTree("Nap", sleep).With("wait", "200ms"),
		"output":          bough.Sequence(copying[time.Duration](wait, "{wait}"), sleep),
		"script":          bough.Sequence(bough.SetBlackboard("half", period), bough.Script("wait := half * 2"), sleep),
		"delay_msec":      bough.Delay(0, bough.AlwaysSuccess()).With("delay_msec", wait),
		"a number, still": bough.Sequence(copying[int](200, "{wait}"), sleep),
	} {
		t.Run(name, func(t *testing.T) { expect(t, root, "-> RUNNING", "-> RUNNING", "-> SUCCESS") })
	}
}

func TestADurationPortRefusesABareNumber(t *testing.T) {
	_, err := bough.Compile[*world](copying[time.Duration](200, "{wait}"))
	mentions(t, err, "needs its unit")
	_, err = bough.Compile[*world](bough.Sequence(copying[int](200, "{wait}"), copying[time.Duration]("{wait}", "")))
	mentions(t, err, "time.Duration", "int")
	_, m := start(t, copying[time.Duration]("{wait}", ""))
	check(t, m.Blackboard().Set("wait", 200))
	_, err = m.Tick()
	mentions(t, err, "needs its unit")
}

func TestJSONTextIsALiteral(t *testing.T) {
	const body = `{"a": {"b": 1}}`
	m := expect(t, bough.Sequence(
		copying[string](body, "{port}"),
		bough.SetBlackboard("set", body),
		bough.SubTree("Post", copying[string]("{body}", "{@subtree}")).With("body", body),
	), "-> SUCCESS")
	for _, name := range []string{"port", "set", "subtree"} {
		equal(t, entry(m, name), body)
	}
}

type reader[T any] struct {
	In bough.In[T] `bt:"in"`
}

func (r reader[T]) Tick(t bough.Tick, _ *world) bough.Status {
	r.In.Get(t)
	return bough.Success
}

func TestReadingAStructAllocatesNothing(t *testing.T) {
	read := bough.Action("Read", reader[vec]{}).With("in", "{goal}")
	_, m := start(t, bough.Sequence(read, bough.SubTree("Walk", read).With("goal", "1;2")))
	check(t, m.Blackboard().Set("goal", vec{3, 4}))
	equal(t, testing.AllocsPerRun(10, func() { must(m.Tick()) }), 0)
}

type spot struct{ X, Y float64 }

// drift moves a struct and a slice from port to port.
type drift struct {
	At   bough.InOut[spot] `bt:"at"`
	Path bough.Out[[]spot] `bt:"path"`
	path []spot
}

func (d *drift) Tick(t bough.Tick, _ any) bough.Status {
	at := d.At.Get(t)
	d.At.Set(t, spot{at.X + 1, at.Y})
	d.Path.Set(t, d.path)
	return bough.Success
}

func TestStructsPassThroughPortsWithoutAllocating(t *testing.T) {
	move := bough.Action[any]("Drift", &drift{path: make([]spot, 3)}).With("at", "{at}").With("path", "{path}")
	m := must(bough.Compile[any](bough.Sequence(move, bough.WasEntryUpdated("at")))).New(nil)
	check(t, m.Blackboard().Set("at", spot{Y: 2}))
	equal(t, testing.AllocsPerRun(9, func() { must(m.Tick()) }), 0)
	at, _ := m.Blackboard().Get("at")
	equal(t, at, any(spot{10, 2}))
}

func TestACopyOfAStructOutlivesLaterWrites(t *testing.T) {
	move := bough.Action[any]("Drift", &drift{}).With("at", "{at}")
	m := must(bough.Compile[any](bough.Sequence(move, bough.SetBlackboard("copy", "{at}"), move, move))).New(nil)
	check(t, m.Blackboard().Set("at", spot{}))
	must(m.Tick())
	first, _ := m.Blackboard().Get("at")
	watcher := m.Blackboard().Watch()
	watcher.Changes()
	must(m.Tick())
	copied, _ := m.Blackboard().Get("copy")
	equal(t, first, any(spot{X: 3}))
	equal(t, copied, any(spot{X: 4}))
	equal(t, watcher.Changes()[0].Value(), any(spot{X: 6}))
}
