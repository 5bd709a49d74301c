package main

import (
	"cmp"
	"io"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/view/outline"
	"github.com/bough/bough/internal/view/render"
)

// pictureFormats are the formats of "bough show" that are drawings.
var pictureFormats = map[string]func(io.Writer, ...render.Tree) error{
	"svg": render.SVG, "mermaid": render.Mermaid, "dot": render.DOT,
}

// pictures returns the trees to draw, or for a file with none, the nodes that it declares.
func pictures(trees []outline.Tree, models []*btxml.Model) []render.Tree {
	if len(trees) == 0 {
		return []render.Tree{render.Of("", palette(models))}
	}
	drawn := map[string]bool{}
	for _, tree := range trees {
		drawn[tree.ID] = true
	}
	expanded := make([]render.Tree, len(trees))
	for i, tree := range trees {
		expanded[i] = render.Among(drawn, tree.ID, tree.Root)
	}
	return expanded
}

func palette(models []*btxml.Model) *bough.Node {
	root := &bough.Node{ID: "TreeNodesModel", Kind: bough.KindSubTree}
	for _, model := range models {
		n := &bough.Node{ID: model.ID, Kind: model.Kind}
		for _, port := range model.Ports {
			n.Attrs = append(n.Attrs, bough.Attr{Name: port.Name, Value: cmp.Or(port.Type, "any")})
		}
		root.Children = append(root.Children, n)
	}
	return root
}
