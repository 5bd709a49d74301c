package workload

import (
	"fmt"
	"math/rand/v2"

	"github.com/bough/bough"
)

// Sketch is a node of a random reactive tree, in terms that any engine can build.
// Each leaf takes one integer.
type Sketch struct {
	Kind     SketchKind
	Number   int
	Children []*Sketch
}

// SketchKind is what a [Sketch] does.
type SketchKind int

// The kinds. The leaves are the methods of [World].
const (
	ReactiveSequence SketchKind = iota
	ReactiveFallback
	Sees
	Steps
	Works
)

// World is the agent of a random tree.
type World struct {
	Mood *[numbers]bool
	Sum  int
}

const numbers = 256

// moods are what conditions answer. They mostly hold for an even number, and mostly not for an odd one.
var moods = func() (moods [64][numbers]bool) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range moods {
		for number := range numbers {
			moods[i][number] = (random.IntN(8) > 0) == (number%2 == 0)
		}
	}
	return moods
}()

// Change sets the world for a tick. It is another on every eighth.
func (w *World) Change(tick int) { w.Mood = &moods[uint(tick)/8%uint(len(moods))] }

// Sees is a condition.
func (w *World) Sees(number int) bool { return w.Mood[uint8(number)] }

// Steps is an instant action.
func (w *World) Steps(number int) { w.Sum += number }

// Works is an action that runs until it is halted.
func (w *World) Works(number int) { w.Sum += 3 * number }

// Grow makes a tree of about that many nodes, with two to eight children a node and leaves anywhere.
func Grow(seed uint64, nodes int) *Sketch {
	return grow(rand.New(rand.NewPCG(seed, uint64(nodes))), ReactiveFallback, nodes)
}

// GrowGuarded makes a tree of about that many nodes as people write them: each node
// chooses among two to eight branches, and all but the last begin with a condition.
func GrowGuarded(seed uint64, nodes int) *Sketch {
	return growGuarded(rand.New(rand.NewPCG(seed, uint64(nodes))), nodes)
}

func growGuarded(random *rand.Rand, nodes int) *Sketch {
	even := func() int { return 2 * (1 + random.IntN(numbers/2-1)) }
	if nodes < 5 {
		return &Sketch{Kind: []SketchKind{Works, Works, Steps}[random.IntN(3)], Number: even()}
	}
	n := &Sketch{Kind: ReactiveFallback}
	branches := min(2+random.IntN(7), (nodes+1)/3)
	share := (nodes + 1 - 2*branches) / branches
	for range branches - 1 {
		guard := &Sketch{Kind: Sees, Number: even() + 1}
		n.Children = append(n.Children, &Sketch{Kind: ReactiveSequence, Children: []*Sketch{guard, growGuarded(random, share)}})
	}
	n.Children = append(n.Children, growGuarded(random, share))
	return n
}

// grow splits the nodes among the children at random. A share too small for a parent is a leaf.
func grow(random *rand.Rand, kind SketchKind, nodes int) *Sketch {
	shares := make([]float64, min(2+random.IntN(7), nodes-1))
	var total float64
	for i := range shares {
		shares[i] = random.ExpFloat64()
		total += shares[i]
	}
	n := &Sketch{Kind: kind}
	for i, share := range shares {
		if size := 1 + int(share/total*float64(nodes-1-len(shares))+0.5); size >= 3 {
			n.Children = append(n.Children, grow(random, ReactiveSequence+ReactiveFallback-kind, size))
		} else {
			n.Children = append(n.Children, growLeaf(random, kind, i == len(shares)-1))
		}
	}
	return n
}

// growLeaf mostly makes conditions that let the parent go on, and an action last.
func growLeaf(random *rand.Rand, parent SketchKind, isLast bool) *Sketch {
	even := 2 * (1 + random.IntN(numbers/2-1))
	switch draw := random.IntN(6); {
	case isLast && draw == 0:
		return &Sketch{Kind: Works, Number: even}
	case isLast && draw <= 3 || parent == ReactiveSequence && draw == 0:
		return &Sketch{Kind: Steps, Number: even}
	case parent == ReactiveFallback || isLast:
		return &Sketch{Kind: Sees, Number: even + 1}
	}
	return &Sketch{Kind: Sees, Number: even}
}

// Style is how the leaves of a [Sketch] are written.
type Style string

// The styles.
const (
	Funcs    Style = "funcs"    // If, Do and Poll
	Literals Style = "literals" // structs with a port, set to a literal
	Keys     Style = "keys"     // the same, set to a {key}
)

type (
	sees struct {
		Number bough.In[int] `bt:"number"`
	}
	steps sees
	works sees
)

func (s sees) Check(t bough.Tick, w *World) bool { return w.Sees(s.Number.Get(t)) }

func (s steps) Tick(t bough.Tick, w *World) bough.Status {
	w.Steps(s.Number.Get(t))
	return bough.Success
}

func (s works) Tick(t bough.Tick, w *World) bough.Status {
	w.Works(s.Number.Get(t))
	return bough.Running
}

func (works) Halt(bough.Tick, *World) {}

var structLeaves = map[SketchKind]*bough.Node{
	Sees:  bough.Condition("Sees", sees{}),
	Steps: bough.Action("Steps", steps{}),
	Works: bough.Action("Works", works{}),
}

// Start compiles the sketch and makes an instance of it, with the entries that its keys name.
func (s *Sketch) Start(style Style, w *World, options ...bough.Option) (*bough.Instance, error) {
	entries := map[string]int{}
	tree, err := bough.Compile[*World](s.build(style, entries))
	if err != nil {
		return nil, err
	}
	m := tree.New(w, options...)
	for name, number := range entries {
		if err := m.Blackboard().Set(name, number); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (s *Sketch) build(style Style, entries map[string]int) *bough.Node {
	var children []*bough.Node
	for _, child := range s.Children {
		children = append(children, child.build(style, entries))
	}
	switch number := s.Number; {
	case s.Kind == ReactiveSequence:
		return bough.ReactiveSequence(children...)
	case s.Kind == ReactiveFallback:
		return bough.ReactiveFallback(children...)
	case style == Literals:
		return structLeaves[s.Kind].With("number", number)
	case style == Keys:
		entries[fmt.Sprint("n", number)] = number
		return structLeaves[s.Kind].With("number", fmt.Sprint("{n", number, "}"))
	case s.Kind == Sees:
		return bough.If("Sees", func(w *World) bool { return w.Sees(number) })
	case s.Kind == Steps:
		return bough.Do("Steps", func(w *World) error { w.Steps(number); return nil })
	default:
		return bough.Poll("Works", func(w *World) bough.Status { w.Works(number); return bough.Running }, func(*World) {})
	}
}

// Walk ticks the sketch by plain recursion, with no engine and no halting, for the sum to check an engine's by.
func (s *Sketch) Walk(w *World) bough.Status {
	goOn := bough.Success
	switch s.Kind {
	case Sees:
		if w.Sees(s.Number) {
			return bough.Success
		}
		return bough.Failure
	case Steps:
		w.Steps(s.Number)
		return bough.Success
	case Works:
		w.Works(s.Number)
		return bough.Running
	case ReactiveFallback:
		goOn = bough.Failure
	}
	for _, child := range s.Children {
		if status := child.Walk(w); status != goOn {
			return status
		}
	}
	return goOn
}
