// Game runs a flock of 100,000 sheep and one wolf at 60 frames a second, and prints frame times.
//
//	go run ./examples/game
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/bough/bough"
)

const (
	framesPerSecond = 60
	frame           = time.Second / framesPerSecond
)

// Game is the world. Sheep only read it, and it changes only between ticks, so it needs no lock.
type Game struct {
	now   time.Time
	wolf  complex128 // places are x + yi
	flock []Sheep
	crowd bough.Crowd
}

func newGame(size int) (*Game, error) {
	tree, err := bough.Compile[*Sheep](sheepTree)
	if err != nil {
		return nil, err
	}
	g := &Game{wolf: 60, flock: make([]Sheep, size)}
	gameTime := bough.WithClock(func() time.Time { return g.now })
	random := rand.New(rand.NewPCG(1, 2))
	for i := range g.flock {
		at := complex(random.Float64()*200-100, random.Float64()*200-100)
		g.flock[i] = Sheep{game: g, at: at, hunger: random.Float64(), fatigue: random.Float64()}
		// Each sheep draws from a source of its own, so the game is the same on any number of cores.
		g.crowd.Add(tree.New(&g.flock[i], gameTime, bough.WithRandom(rand.NewPCG(uint64(i), 0))))
	}
	return g, nil
}

// advance plays one frame.
func (g *Game) advance() error {
	g.now = g.now.Add(frame)
	g.wolf *= cmplx.Rect(1, 0.2*frame.Seconds()) // it circles the field
	if stopped := g.crowd.Tick(); len(stopped) > 0 {
		return fmt.Errorf("sheep %d: %w", stopped[0].Member, stopped[0].Err)
	}
	return nil
}

func (g *Game) census() (counts [activities]int) {
	for i := range g.flock {
		counts[g.flock[i].doing]++
	}
	return counts
}

func (g *Game) play(out io.Writer, seconds int) error {
	pace := time.NewTicker(frame)
	defer pace.Stop()
	fmt.Fprintln(out, "second  median ms  worst ms  grazing  resting  wandering  fleeing")
	for second := 1; second <= seconds; second++ {
		var took [framesPerSecond]time.Duration
		for i := range took {
			<-pace.C
			began := time.Now()
			if err := g.advance(); err != nil {
				return err
			}
			took[i] = time.Since(began)
		}
		slices.Sort(took[:])
		median, worst, n := took[len(took)/2], took[len(took)-1], g.census()
		fmt.Fprintf(out, "%6d %10.2f %9.2f %8d %8d %10d %8d\n",
			second, median.Seconds()*1000, worst.Seconds()*1000, n[grazing], n[resting], n[wandering], n[fleeing])
	}
	return nil
}

func main() {
	size := flag.Uint("sheep", 100_000, "how many sheep")
	seconds := flag.Int("seconds", 5, "how long to play")
	flag.Parse()
	game, err := newGame(int(*size))
	if err == nil {
		err = game.play(os.Stdout, *seconds)
	}
	if err != nil {
		log.Fatal(err)
	}
}
