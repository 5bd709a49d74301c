package bough_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/bough/bough"
)

type Robot struct {
	Battery int
	Metres  int
}

func (r *Robot) BatteryLow() bool { return r.Battery < 20 }

func (r *Robot) Charge() bough.Status {
	fmt.Println("charging")
	r.Battery += 40
	return bough.Running
}

func (r *Robot) Patrol() bough.Status {
	fmt.Println("patrolling")
	r.Battery -= 15
	return bough.Running
}

func (r *Robot) Brake() { fmt.Println("braking") }

func Example() {
	tree, err := bough.Compile[*Robot](bough.ReactiveFallback(
		bough.Sequence(bough.If("BatteryLow", (*Robot).BatteryLow), bough.Poll("Charge", (*Robot).Charge, nil)),
		bough.Poll("Patrol", (*Robot).Patrol, (*Robot).Brake),
	))
	if err != nil {
		log.Fatal(err)
	}
	robot := tree.New(&Robot{Battery: 30}, bough.Explain())
	for range 2 {
		if _, err := robot.Tick(); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(must(robot.WhyHalted("Patrol")).Text)
	// Output:
	// patrolling
	// braking
	// charging
	// Patrol was halted because BatteryLow succeeded
}

func ExampleCompile_errors() {
	_, err := bough.Compile[*Robot](bough.Sequence(bough.Fallback(), bough.Sleep(time.Second).With("mesc", 5)))
	fmt.Println(err)
	// Output:
	// Sequence/Fallback: Fallback takes at least one child, not 0
	// Sequence/Sleep: Sleep has no port "mesc"; did you mean "msec"?
}

// Advance is a polled action with a port and state.
type Advance struct {
	Metres bough.In[int] `bt:"metres" default:"1" doc:"How far to go"`
	gone   bough.State[int]
}

func (a Advance) Tick(t bough.Tick, r *Robot) bough.Status {
	r.Metres++
	gone := a.gone.Of(t)
	if *gone++; *gone < a.Metres.Get(t) {
		return bough.Running
	}
	return bough.Success
}

func ExampleAction() {
	tree := must(bough.Compile[*Robot](bough.Action("Advance", Advance{}).With("metres", "{distance}")))
	robot := tree.New(new(Robot))
	distance := must(bough.EntryOf[int](robot.Blackboard(), "distance"))
	if err := distance.Set(2); err != nil {
		log.Fatal(err)
	}
	fmt.Println(robot.Tick())
	fmt.Println(robot.Tick())
	// Output:
	// RUNNING <nil>
	// SUCCESS <nil>
}

// EveryOther is a decorator that lets its child start on every second try.
type EveryOther struct {
	tries bough.Counter `keep:"always"`
}

func (e EveryOther) Tick(t bough.Tick) bough.Step {
	if t.Starting() {
		e.tries.Set(t, 1-e.tries.Get(t))
		if e.tries.Get(t) == 1 {
			return bough.Return(bough.Failure)
		}
	}
	return bough.TickChild(0)
}

func (EveryOther) Next(_ bough.Tick, child bough.Result) bough.Step {
	return bough.Return(child.Status)
}

func ExampleDecorator() {
	tree := must(bough.Compile[*Robot](bough.Decorator("EveryOther", EveryOther{}).Over(bough.AlwaysSuccess())))
	robot := tree.New(new(Robot))
	for range 3 {
		fmt.Println(must(robot.Tick()))
	}
	// Output:
	// FAILURE
	// SUCCESS
	// FAILURE
}

func ExampleRunner() {
	driving := make(chan struct{})
	drive := func(_ *Robot, ctx context.Context) error {
		close(driving)
		<-ctx.Done()
		fmt.Println("the drive has braked")
		return ctx.Err()
	}
	dock := func(*Robot, context.Context) error {
		fmt.Println("docking")
		return errors.New("the dock is taken")
	}
	tree := must(bough.Compile[*Robot](bough.WhileDoElse(
		bough.ScriptCondition("isSet(recall)"), bough.Go("Dock", dock), bough.Go("Drive", drive),
	)))
	robot := tree.New(new(Robot))
	runner := bough.NewRunner(robot)
	go func() {
		<-driving
		runner.Set("recall", true)
	}()
	fmt.Println(runner.Run(context.Background()))
	fmt.Println(must(robot.WhyFailed()))
	// Output:
	// the drive has braked
	// docking
	// FAILURE <nil>
	// WhileDoElse failed because Dock failed: the dock is taken (WhileDoElse/Dock)
}

func ExampleInstance_Snapshot() {
	tree := must(bough.Compile[*Robot](bough.Action("Advance", Advance{}).With("metres", 2)))
	before := tree.New(new(Robot))
	fmt.Println(must(before.Tick()))
	saved := must(before.Snapshot())

	after := tree.New(new(Robot))
	if err := after.Restore(saved); err != nil {
		log.Fatal(err)
	}
	fmt.Println(must(after.Tick()))
	// Output:
	// RUNNING
	// SUCCESS
}

func ExampleWithListener() {
	tree := must(bough.Compile[*Robot](bough.Inverter(bough.If("BatteryLow", (*Robot).BatteryLow))))
	must(tree.New(new(Robot), bough.WithListener(func(trace *bough.Trace) {
		for _, event := range trace.Events {
			fmt.Println(event.Kind, trace.Node(event).Path())
		}
	})).Tick())
	// Output:
	// start Inverter
	// start Inverter/BatteryLow
	// finish Inverter/BatteryLow
	// finish Inverter
}

func ExampleCrowd() {
	tree := must(bough.Compile[*Robot](bough.Action("Advance", Advance{})))
	robots := make([]Robot, 10_000)
	var crowd bough.Crowd
	for i := range robots {
		crowd.Add(tree.New(&robots[i]))
	}
	for _, stopped := range crowd.Tick() {
		log.Print(stopped.Err)
	}
	fmt.Println(crowd.Status(9_999), robots[9_999].Metres)
	// Output: SUCCESS 1
}
