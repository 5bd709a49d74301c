package temporal

import (
	"fmt"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load"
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

func (f *Fleet) load(xml string) (*program, error) {
	if known, ok := f.programs.Load(xml); ok {
		return known.(*program), nil
	}
	doc, err := btxml.ReadText("mission.xml", xml)
	if err != nil {
		return nil, err
	}
	root, err := load.Loader{Registry: f.nodes.registry()}.Resolve(doc)
	if err != nil {
		return nil, err
	}
	p, err := f.compile(root.Rewrite(func(n *bough.Node) *bough.Node {
		n.Pos = bough.Pos{} // its lines are not those of any file that the user has
		return n
	}))
	if err == nil {
		f.programs.Store(xml, p)
	}
	return p, err
}
