// Delivery drives a simulated robot past a crate, an emergency stop and a locked door.
//
//	go run ./examples/delivery
package main

import (
	"context"
	"embed"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/signal"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

//go:embed delivery.xml
var files embed.FS

// Every action is a goroutine action, so it begins only once the one before it has let go of the motor.
var leaves = btxml.NewRegistry(
	bough.If("IsEmergency", (*World).ButtonDown),
	bough.If("IsObstacleNear", isObstacleNear),
	bough.Go("EmergencyStop", emergencyStop),
	bough.Go("AvoidObstacle", avoidObstacle),
	bough.Task("Drive", drive),
	bough.Task("Unload", unload),
)

func isObstacleNear(w *World) bool {
	x, y := w.Position()
	return x > 1.5 && x < 3.5 && math.Abs(y) < 0.5
}

// emergencyStop is urgent in the tree: it does not wait for the motor to brake.
func emergencyStop(w *World, ctx context.Context) error {
	w.Clamp(true)
	w.say("wheels: clamped")
	<-ctx.Done()
	w.Clamp(false)
	w.say("wheels: free")
	return ctx.Err()
}

func avoidObstacle(w *World, ctx context.Context) error {
	x, y := w.Position()
	return w.DriveTo(ctx, x, y+2)
}

type goal struct {
	X float64 `bt:"x"`
	Y float64 `bt:"y"`
}

func drive(w *World, ctx context.Context, to *goal) error { return w.DriveTo(ctx, to.X, to.Y) }

type receipt struct {
	Place string `bt:"place,out"`
}

func unload(w *World, ctx context.Context, r *receipt) error {
	select {
	case <-time.After(200 * time.Millisecond):
		x, y := w.Position()
		r.Place = fmt.Sprintf("(%.1f, %.1f)", x, y)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// explain says why each action was halted or failed.
func (w *World) explain(trace *bough.Trace) {
	for i, event := range trace.Events {
		isAction := trace.Node(event).Node.Kind == bough.KindAction
		if isAction && (event.Kind == bough.Halt || event.Status == bough.Failure) {
			w.say("%s", trace.Why(i).Text)
		}
	}
}

func deliver(ctx context.Context, out io.Writer) error {
	tree, err := btxml.Load[*World](files, "delivery.xml", leaves)
	if err != nil {
		return err
	}
	began, lines := time.Now(), log.New(out, "", 0)
	world := &World{say: func(format string, args ...any) {
		lines.Printf("%.2fs  %s", time.Since(began).Seconds(), fmt.Sprintf(format, args...))
	}}
	robot := tree.New(world, bough.WithListener(world.explain))
	runner := bough.NewRunner(robot)
	runner.Period = 33 * time.Millisecond // how often the conditions are asked
	status, err := runner.Run(ctx)
	if err != nil {
		return err
	}
	place, _ := robot.Blackboard().Get("delivered_at")
	world.say("%v: delivered at %v", status, place)
	return nil
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := deliver(ctx, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
