package main

import (
	"context"
	"errors"
	"log"
	"math/rand/v2"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

// Robot stands for a client of a robot's API. Nothing in this file knows of Temporal.
type Robot struct {
	Name string
	Pace time.Duration // for each meter
}

var actions = btxml.NewRegistry(
	bough.Task("Plan", (*Robot).Plan),
	bough.Task("Drive", (*Robot).Drive),
	bough.Go("HandOver", (*Robot).HandOver),
	bough.Go("Hold", (*Robot).Hold),
)

// Route holds the ports of Plan.
type Route struct {
	Address string `bt:"address"`
	Meters  int    `bt:"meters,out"`
}

// Plan finds how far the address is.
func (r *Robot) Plan(_ context.Context, route *Route) error {
	route.Meters = 20 + rand.N(10)
	log.Printf("%s: %q is %d m away", r.Name, route.Address, route.Meters)
	return nil
}

// Leg holds the ports of Drive.
type Leg struct {
	Meters int `bt:"meters"`
}

// Drive goes at the robot's pace until it arrives or is halted.
func (r *Robot) Drive(ctx context.Context, leg *Leg) error {
	log.Printf("%s: driving", r.Name)
	defer log.Printf("%s: stopped", r.Name)
	select {
	case <-time.After(time.Duration(leg.Meters) * r.Pace):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// HandOver sometimes finds nobody at the door.
func (r *Robot) HandOver(context.Context) error {
	if rand.N(4) == 0 {
		return errors.New("nobody came to the door")
	}
	log.Printf("%s: delivered", r.Name)
	return nil
}

// Hold keeps the brakes on until it is halted.
func (r *Robot) Hold(ctx context.Context) error {
	log.Printf("%s: holding", r.Name)
	<-ctx.Done()
	return ctx.Err()
}
