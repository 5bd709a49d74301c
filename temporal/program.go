package temporal

import (
	"fmt"
	"maps"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

// maxTree leaves most of a payload for the snapshot, which travels with the tree.
const maxTree = maxPayload / 4

// program is a tree as missions run it. Even the tree of this worker's Config is
// compiled from the XML in the history, so that every worker runs the same one.
type program struct {
	newInstance func(...bough.Option) *bough.Instance
	entries     schema
	unheeded    []string
}

func compile[A any](root *bough.Node, options []bough.CompileOption) (*program, error) {
	tree, err := bough.Compile[A](root, options...)
	if err != nil {
		return nil, err
	}
	newInstance := func(options ...bough.Option) *bough.Instance {
		var none A
		return tree.New(none, options...)
	}
	entries := schemaOf(tree.Program)
	return &program{newInstance, entries, entries.unheeded()}, nil
}

// enumsOf returns the constants among some options.
func enumsOf(options []bough.CompileOption) (map[string]int, error) {
	tree, err := bough.Compile[any](bough.AlwaysSuccess(), options...)
	if err != nil {
		return nil, err
	}
	return maps.Clone(tree.New(nil).Internals().Enums()), nil
}

func writeTree(root *bough.Node) (string, error) {
	var xml strings.Builder
	if _, err := btxml.Write(&xml, "", root); err != nil {
		return "", fmt.Errorf("a mission keeps its tree as XML, and this one cannot be written:\n%w", err)
	}
	if xml.Len() > maxTree {
		return "", fmt.Errorf("the tree is %d bytes of XML, and the limit is %d", xml.Len(), maxTree)
	}
	return xml.String(), nil
}

// programKey is all that a program depends on.
type programKey struct {
	rules      int
	xml, enums string
}

func (f *Fleet) load(stored plan) (*program, error) {
	xml, err := stored.tree()
	if err != nil {
		return nil, err
	}
	key := programKey{stored.Rules, xml, fmt.Sprintf("%#v", stored.Enums)}
	if known, ok := f.programs.Load(key); ok {
		return known.(*program), nil
	}
	doc, err := btxml.ReadText("mission.xml", xml)
	if err != nil {
		return nil, err
	}
	main, err := doc.Main()
	if err != nil {
		return nil, err
	}
	root, err := doc.Resolve(main, f.nodes.registry())
	if err != nil {
		return nil, err
	}
	p, err := f.compile(root.Rewrite(func(n *bough.Node) *bough.Node {
		n.Pos = bough.Pos{} // its lines are not those of any file that the user has
		return n
	}), stored)
	if err == nil {
		f.programs.Store(key, p)
	}
	return p, err
}
