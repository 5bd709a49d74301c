// Command example is a worker for a fleet of delivery robots. Run as many as you like.
// docs/temporal.md shows how to start its missions.
package main

import (
	"context"
	"embed"
	"flag"
	"log"
	"log/slog"
	"time"

	"github.com/bough/bough/btxml"
	"github.com/bough/bough/temporal"
	"go.temporal.io/sdk/client"
	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
)

//go:embed delivery.xml
var trees embed.FS

func main() {
	address := flag.String("address", client.DefaultHostPort, "the Temporal server")
	flag.Parse()
	if err := serve(*address); err != nil {
		log.Fatal(err)
	}
}

func newFleet(pace time.Duration) (*temporal.Fleet, error) {
	tree, err := btxml.Load[*Robot](trees, "delivery.xml", actions)
	if err != nil {
		return nil, err
	}
	return temporal.New(temporal.Config[*Robot]{
		Name: "Delivery",
		Tree: tree,
		Agent: func(_ context.Context, mission string) (*Robot, error) {
			return &Robot{Name: mission, Pace: pace}, nil
		},
	})
}

func serve(address string) error {
	fleet, err := newFleet(time.Second)
	if err != nil {
		return err
	}
	c, err := client.Dial(client.Options{HostPort: address, Logger: sdklog.NewStructuredLogger(slog.Default())})
	if err != nil {
		return err
	}
	defer c.Close()
	return fleet.Worker(c, "robots", worker.Options{}).Run(worker.InterruptCh())
}
