package btrecord_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
)

type robot struct{ emergency bool }

func patrol() *bough.Tree[*robot] {
	tree, err := bough.Compile[*robot](bough.ReactiveFallback(
		bough.Sequence(
			bough.If("IsEmergency", func(r *robot) bool { return r.emergency }),
			bough.Do("Stop", func(*robot) error { return nil }),
		),
		bough.Poll("Drive", func(*robot) bough.Status { return bough.Running }, nil),
	))
	if err != nil {
		log.Fatal(err)
	}
	return tree
}

func ExampleRecorder() {
	recorder := btrecord.NewRecorder(100)
	r := new(robot)
	m := patrol().New(r, bough.WithListener(recorder.Record))
	for tick := 1; tick <= 1000; tick++ {
		r.emergency = tick == 1000
		m.Tick()
	}

	recording := recorder.Recording()
	fmt.Println("forgotten:", recording.Dropped())
	last := recording.Frame(recording.Range().To - 1).Trace
	for i, e := range last.Events {
		if e.Kind == bough.Halt {
			fmt.Printf("tick %d: %s\n", last.Tick, last.Why(i).Text)
		}
	}
	// Output:
	// forgotten: 900
	// tick 1000: Drive was halted because IsEmergency succeeded
}

func ExampleCreate() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "patrol.btrec")

	writer, err := btrecord.Create(path)
	if err != nil {
		log.Fatal(err)
	}
	m := patrol().New(new(robot), bough.WithListener(writer.Record))
	for battery := 80; battery > 75; battery-- {
		m.Blackboard().Set("battery", battery)
		m.Tick()
	}
	if err := errors.Join(m.Halt(), writer.Close()); err != nil {
		log.Fatal(err)
	}

	recording, err := btrecord.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	battery := recording.Frame(recording.IndexOfTick(3)).Blackboard[0]
	fmt.Println(battery.Name, battery.Before, "->", battery.Value)
	for _, lane := range recording.Timeline(recording.Range(), 100) {
		fmt.Println(lane.Node.Path(), lane.Spans[0].Range, "halted:", lane.Spans[0].Halted)
	}
	// Output:
	// battery 79 -> 78
	// ReactiveFallback/Drive {0 6} halted: 1
}
