package btlog_test

import (
	"context"
	"errors"
	"log"
	"log/slog"
	"os"

	"github.com/bough/bough"
	"github.com/bough/bough/btlog"
)

type robot struct{ emergency bool }

func patrol() *bough.Tree[*robot] {
	tree, err := bough.Compile[*robot](bough.ReactiveFallback(
		bough.Sequence(
			bough.If("IsEmergency", func(r *robot) bool { return r.emergency }),
			bough.Poll("Stop", func(*robot) bough.Status { return bough.Running }, nil),
		).Named("Safety"),
		bough.Fallback(
			bough.Do("Plan", func(*robot) error { return errors.New("no map") }),
			bough.Poll("Wander", func(*robot) bough.Status { return bough.Running }, nil),
		).Named("Move"),
	).Named("Patrol"))
	if err != nil {
		log.Fatal(err)
	}
	return tree
}

func withoutTime(_ []string, a slog.Attr) slog.Attr {
	if a.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return a
}

func ExampleListener() {
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTime}))
	r := new(robot)
	m := patrol().New(r, bough.WithListener(btlog.Listener(logger)))
	m.Tick()
	m.Tick()
	r.emergency = true
	m.Tick()
	btlog.Flush(context.Background())
	// Output:
	// level=INFO msg=start tick=1 path=Patrol/Move/Plan cause="Plan started because IsEmergency failed"
	// level=WARN msg=finish tick=1 path=Patrol/Move/Plan status=FAILURE error="no map"
	// level=INFO msg=start tick=1 path=Patrol/Move/Wander cause="Wander started because Plan failed: no map"
	// level=INFO msg=start tick=3 path=Patrol/Safety/Stop cause="Stop started because IsEmergency succeeded"
	// level=INFO msg=halt tick=3 path=Patrol/Move/Wander cause="Wander was halted because IsEmergency succeeded"
}
