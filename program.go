package bough

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/bough/bough/internal/board/portable"
	"github.com/bough/bough/internal/handover"
	"github.com/bough/bough/internal/why"
)

// Program is a compiled tree, whatever its agent type. It never changes, and
// any number of goroutines may use it.
type Program struct {
	root  *Node
	agent reflect.Type
	nodes []*node
	enums map[string]int
	// entryTypes are the types that ports, enums and functions' results give entries.
	entryTypes []reflect.Type

	// What each instance holds.
	words       int
	slots       []slot
	cells       []func() cell
	needsExtras bool
	// The last of the words hold this many attempts, several to a word.
	attempts         int
	firstAttemptWord int32

	hasActions bool // the user's own, and no stand-ins
	holdsBack  bool // an action may have to wait for outside work or cleanup
	asksAgent  bool // a tick runs the user's code, whose answers may change at any time

	failsLate bool // some node may fail ticks after its child did

	code      [modes]func() *executable
	nameTwins sync.Once
	whyTree   func() why.Tree
	saving    savingFacts
}

// savingFacts is what snapshots need of a program. It is worked out for the first.
type savingFacts struct {
	once   sync.Once
	digest string         // what they know the tree by
	types  portable.Types // those that the tree mentions, which they can name
}

// Root returns the description that the program was compiled from.
func (p *Program) Root() *Node { return p.root }

// Nodes returns every node, parents before their children. Do not change the slice.
func (p *Program) Nodes() []*NodeInfo { return p.nodes }

// NodeInfo is one place in a compiled tree, where subtrees are expanded and
// recheck_guards is applied. It must not be changed.
type NodeInfo struct {
	Node       *Node
	Index, End int // the node and all beneath it are Nodes()[Index:End]
	Parent     *NodeInfo
	Children   []*NodeInfo

	// The node runs when the word at place holds one of marks.
	place int32
	marks marks

	behavior
	program *Program
	scope   *scope
	twin    int // its number among siblings with the same label; 0 if it has none

	variables []variable
	scratch   []int32 // words that are cleared when the node ends
	held      []int32 // words that are cleared when it is halted or released
	cells     []int   // cells that are cleared when it ends
}

type node = NodeInfo

// behavior is what binding a node's definition gives it.
type behavior struct {
	// mayRun and maySkip let lowering leave out what cannot happen.
	mayRun, maySkip bool
	hasScripts      bool // such as _skipIf or _onHalted

	// Each of these is nil unless the node is one.
	control *control
	action  *action
	catcher *catcher
	fork    *handover.Fork

	onHalt, onHalted func(Tick) // its hook, and its script
	onPause          func(t Tick, paused bool)
}

// Label returns the node's name, else its ID.
func (n *NodeInfo) Label() string { return n.Node.Label() }

// Contains reports whether other is the node itself or lies beneath it.
func (n *NodeInfo) Contains(other *NodeInfo) bool {
	return n.Index <= other.Index && other.Index < n.End
}

// Path returns the labels from the root to the node, such as
// "Patrol/Sequence[2]/Drive". Siblings that share a label are numbered from 1.
func (n *NodeInfo) Path() string {
	n.program.nameTwins.Do(n.program.numberTwins)
	var steps []string
	for ; n != nil; n = n.Parent {
		if n.twin == 0 {
			steps = append(steps, n.Label())
		} else {
			steps = append(steps, fmt.Sprintf("%s[%d]", n.Label(), n.twin))
		}
	}
	slices.Reverse(steps)
	return strings.Join(steps, "/")
}

func (p *Program) numberTwins() {
	for _, parent := range p.nodes {
		if len(parent.Children) < 2 {
			continue
		}
		last := map[string]*node{}
		for _, child := range parent.Children {
			if before := last[child.Label()]; before != nil {
				before.twin = max(before.twin, 1)
				child.twin = before.twin + 1
			}
			last[child.Label()] = child
		}
	}
}

func (n *NodeInfo) isParallel() bool { return n.control != nil && n.Node.Def.Shape.Concurrent }

func (n *NodeInfo) errorOf(err error) *Error {
	return &Error{Pos: n.Node.Pos, Path: n.Path(), Err: err}
}
