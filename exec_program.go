package bough

import (
	"encoding/json"
	"fmt"
	"math"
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
	attemptedUnder   []*node // for each attempt, the reactive node of its action's nearest rival

	hasActions bool // the user's own, and no stand-ins
	holdsBack  bool // an action may have to wait for outside work or cleanup
	asksAgent  bool // a tick runs the user's code, whose answers may change at any time

	firstRules bool // see exec_first_rules.go

	readsErrors bool // some node asks why its child failed, so every instance explains itself
	failsLate   bool // some node may fail ticks after its child did

	code      [modes]func() *executable // each is made when it is first needed
	unlinked  *executable               // stands in while an instance's options may yet choose its mode
	nameTwins sync.Once
	whyTree   func() why.Tree
	saving    savingFacts
}

// savingFacts is what snapshots need of a program. It is worked out for the first.
type savingFacts struct {
	once    sync.Once
	outline json.RawMessage
	types   portable.Types // those that the tree mentions, which they can name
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
	// These three spare a halt from looking at the rest.
	hasState  bool  // it has something to clear when it ends or is halted
	isBare    bool  // it has no state, no hook and no Controller
	aboveBare *node // its nearest ancestor that is not bare, or nil
	marks     marks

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

	// length is what its timer is started with, if it is built in and that is a constant.
	length *int64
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

// Nodes of which only one path can run at a time share a word of the instance, their
// place. It holds the mark of the deepest running node on that path, or zero. Marks
// rise in the order of Program.Nodes, so those of a node and all beneath it are one range.

// Each node has a few marks, which say how it runs. They are offsets from its first.
const (
	acting     = iota // as any running node
	hasty             // an action that began before its rival had stopped, and so must begin again
	waiting           // a node that has yet to begin, as when displaced work is in an action's way
	restarting        // an action that was restored in mid-run, and waits to be started again

	marksPerNode = 4
)

// markOf returns the first mark of the node at an index.
func markOf(index int) int64 { return int64(index+1) * marksPerNode }

// marks is a range of marks, or of any values of a word.
type marks struct{ first, count int64 }

// marksOf returns the marks of the nodes from the index first up to end.
func marksOf(first, end int) marks { return marks{markOf(first), markOf(end) - markOf(first)} }

var anyMark = marks{0, math.MaxInt64}

// only is the range of one value.
func only(value int64) marks { return marks{value, 1} }

func (r marks) has(word int64) bool { return uint64(word-r.first) < uint64(r.count) }

// lacks is not written as !has, since the compiler lays out the true side of a comparison first.
func (r marks) lacks(word int64) bool { return uint64(word-r.first) >= uint64(r.count) }

func (r marks) end() int64 { return r.first + r.count }

// mark is what the node's place holds while the node is acting.
func (n *NodeInfo) mark() int64 { return n.marks.first }

// marksAfter returns the marks of the children that come after child.
func (n *NodeInfo) marksAfter(child *node) marks { return marksOf(child.End, n.End) }

// marked returns the node that a mark belongs to.
func (p *Program) marked(mark int64) *node { return p.nodes[mark/marksPerNode-1] }

// IsRunning reports whether a node of the instance's tree is running.
func (m *Instance) IsRunning(n *NodeInfo) bool { return n.marks.has(m.words[n.place]) }

func (m *Instance) isWaiting(n *node) bool { return n.waitsWith(m.words[n.place]) }

func (n *NodeInfo) waitsWith(mark int64) bool {
	return mark == n.mark()+waiting || mark == n.mark()+restarting
}

// anyRunning reports whether test holds for a running leaf or Controller at or beneath n.
// It leaves out cleanup, which runs by itself.
func (m *Instance) anyRunning(n *node, test func(*node) bool) bool {
	if !m.IsRunning(n) {
		return false
	}
	deepest := m.code.marked(m.words[n.place])
	if test(deepest) {
		return true
	}
	for _, child := range deepest.Children {
		if !m.isCleanup(child) && m.anyRunning(child, test) {
			return true
		}
	}
	return false
}

// onlyWaits reports whether n is running for no other reason than that actions beneath it wait to begin.
func (m *Instance) onlyWaits(n *node) bool {
	return m.IsRunning(n) && !m.anyRunning(n, func(n *node) bool {
		if n.control != nil {
			return !n.control.census(m).anyRunning()
		}
		return !m.isWaiting(n)
	})
}
