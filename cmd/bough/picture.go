package main

import (
	"io"

	"github.com/bough/bough/internal/outline"
	"github.com/bough/bough/internal/render"
)

// pictureFormats are the formats of "bough show" that are drawings.
var pictureFormats = map[string]func(io.Writer, ...render.Tree) error{
	"svg": render.SVG, "mermaid": render.Mermaid, "dot": render.DOT,
}

func pictures(trees []outline.Tree) []render.Tree {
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
