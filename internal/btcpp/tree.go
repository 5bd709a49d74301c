package btcpp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/xmldoc"
)

// Tree is the tree that a program says it runs.
type Tree struct {
	Program *bough.Program
	// Boards has the node that owns each blackboard, by the program's name for it. The root's is nil.
	Boards map[string]*bough.NodeInfo

	byUID []*bough.NodeInfo
}

// A program numbers its nodes in two bytes, and its XML also lists the ports of every type of node.
var xmlLimits = xmldoc.Limits{Elements: 8 * math.MaxUint16, Depth: bough.MaxDepth, Outermost: 2}

var errLargeTree = fmt.Errorf("its tree is larger than %d MiB", btxml.MaxFileSize>>20)

// ReadTree reads the XML that a program writes of itself. Unlike a tree file, it has a
// <BehaviorTree> for each call of a subtree, and a _uid on every node. It lacks _autoremap,
// which the calls with the paths in sharing are given.
func ReadTree(xml []byte, sharing map[string]bool) (*Tree, error) {
	if len(xml) > btxml.MaxFileSize {
		return nil, errLargeTree
	}
	doc, fault := xmldoc.Parse(xml, "root", xmlLimits)
	if fault != nil {
		return nil, faultOnLine(fault.Line, "%s", fault.Message)
	}
	r := newTreeReader(doc.Root)
	r.sharing = sharing
	if r.main == nil {
		return nil, errors.New("it holds no tree")
	}
	root, err := r.body(r.main.Get("_fullpath"), r.main.Line, 1)
	if err != nil {
		return nil, err
	}
	program, err := bough.Outline(root)
	if err != nil {
		return nil, err
	}
	return r.number(program)
}

func faultOnLine(line int, format string, args ...any) error {
	return fmt.Errorf("line %d of its tree: %s", line, fmt.Sprintf(format, args...))
}

type treeReader struct {
	main       *xmldoc.Element
	uncalled   map[string][]*xmldoc.Element // trees, by path
	conditions map[string]bool              // IDs
	sharing    map[string]bool              // paths
	elements   []*xmldoc.Element            // of the nodes so far, parents first
}

func newTreeReader(root *xmldoc.Element) *treeReader {
	r := &treeReader{uncalled: map[string][]*xmldoc.Element{}, conditions: map[string]bool{}}
	for tree := range root.Named("BehaviorTree") {
		r.main = cmp.Or(r.main, tree)
		path := tree.Get("_fullpath")
		r.uncalled[path] = append(r.uncalled[path], tree)
	}
	for models := range root.Named("TreeNodesModel") {
		for model := range models.Named("Condition") {
			r.conditions[model.Get("ID")] = true
		}
	}
	return r
}

// body reads the next tree with a path. Version 4.6 lets two calls have one path.
func (r *treeReader) body(path string, line, depth int) (*bough.Node, error) {
	trees := r.uncalled[path]
	if len(trees) == 0 {
		return nil, faultOnLine(line, "there is no tree for the call %q", path)
	}
	r.uncalled[path] = trees[1:]
	if len(trees[0].Children) != 1 {
		return nil, faultOnLine(trees[0].Line, "a tree must hold exactly one node")
	}
	return r.node(trees[0].Children[0], depth)
}

func (r *treeReader) node(e *xmldoc.Element, depth int) (*bough.Node, error) {
	if depth > bough.MaxDepth {
		return nil, faultOnLine(e.Line, "nodes are nested too deep: the limit is %d", bough.MaxDepth)
	}
	r.elements = append(r.elements, e)
	if e.Name == "SubTree" {
		return r.call(e, depth)
	}
	n := &bough.Node{ID: e.Name, Attrs: attributesOf(e)}
	if name := e.Get("name"); name != n.ID {
		n.Name = name
	}
	for _, element := range e.Children {
		child, err := r.node(element, depth+1)
		if err != nil {
			return nil, err
		}
		n.Children = append(n.Children, child)
	}
	r.define(n)
	return n, nil
}

func (r *treeReader) call(e *xmldoc.Element, depth int) (*bough.Node, error) {
	path := e.Get("_fullpath")
	root, err := r.body(path, e.Line, depth+1)
	if err != nil {
		return nil, err
	}
	n := bough.SubTree(e.Get("ID"), root)
	n.Attrs = attributesOf(e)
	if r.sharing[path] {
		n = n.With(facts.Autoremap, "true")
	}
	// A path ends in the call's name or, if it has none, in "ID::uid".
	if !strings.HasSuffix(path, n.ID+"::"+e.Get("_uid")) {
		n.Name = path[strings.LastIndex(path, "/")+1:]
	}
	return n, nil
}

// attributesOf returns a node's ports and scripts by name, since the program lists them in no order.
func attributesOf(e *xmldoc.Element) (attrs []bough.Attr) {
	for _, a := range e.Attrs {
		if !slices.Contains([]string{"ID", "name", "_uid", "_fullpath"}, a.Name) {
			attrs = append(attrs, bough.Attr{Name: a.Name, Value: a.Value})
		}
	}
	slices.SortStableFunc(attrs, func(a, b bough.Attr) int { return strings.Compare(a.Name, b.Name) })
	return attrs
}

// define gives a node the Def of bough's node with its ID. A parent that has none stays
// of unknown kind, so that nothing is concluded from its rules.
func (r *treeReader) define(n *bough.Node) {
	def := load.Registry().Lookup(n.ID)
	if def != nil && def.Shape.Fits(len(n.Children)) && !def.Extension {
		n.Def, n.Kind = def, def.Kind
		return
	}
	n.Def = &bough.Def{ID: n.ID, AnyPorts: true}
	switch {
	case len(n.Children) > 0:
	case r.conditions[n.ID]:
		n.Kind = bough.KindCondition
	default:
		n.Kind = bough.KindAction
	}
}

// number finds each node's uid, and each blackboard's owner.
func (r *treeReader) number(program *bough.Program) (*Tree, error) {
	t := &Tree{Program: program, Boards: map[string]*bough.NodeInfo{r.main.Get("ID"): nil}}
	for i, n := range program.Nodes() {
		e := r.elements[i]
		uid, err := strconv.ParseUint(e.Get("_uid"), 10, 16)
		if err != nil {
			return nil, faultOnLine(e.Line, "<%s> needs a _uid from 0 to %d", e.Name, math.MaxUint16)
		}
		for len(t.byUID) <= int(uid) {
			t.byUID = append(t.byUID, nil)
		}
		if t.byUID[uid] != nil {
			return nil, faultOnLine(e.Line, "two nodes have the _uid %d", uid)
		}
		t.byUID[uid] = n
		path := e.Get("_fullpath")
		if _, taken := t.Boards[path]; n.Node.Kind == bough.KindSubTree && !taken {
			t.Boards[path] = n
		}
	}
	return t, nil
}
