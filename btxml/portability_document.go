package btxml

import (
	"slices"
	"unicode"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/xmldoc"
)

// Portability lists what bough takes in the document's files and BehaviorTree.CPP 4.10 refuses
// or, with [ErrIgnored], passes over. Read the document with [Verbatim] to judge the files as they are.
func (d *Document) Portability() (notes bough.Errors) {
	for _, f := range d.files {
		c := peerCheck{isNode: func(id string) bool { return d.Model(id) != nil }}
		c.origin = func(e *xmldoc.Element) *bough.Node {
			def := (*Registry)(nil).Lookup(nodeID(e))
			if def != nil && def.Extension && d.Model(def.ID) != nil {
				def = nil // the user's own node of that ID
			}
			return &bough.Node{Pos: f.pos(e), Def: def}
		}
		c.trees(f.xml.Root)
		c.frame(f)
		c.models(f.xml.Root)
		notes = append(notes, c.notes.sorted()...)
	}
	return append(notes, d.unnamedMain()...)
}

// frame checks what stands around the trees.
func (c *peerCheck) frame(f *file) {
	root := f.xml.Root
	for _, lax := range f.xml.Lax {
		c.notes.add(bough.Pos{File: f.name, Line: lax.Line}, "BehaviorTree.CPP refuses %s", lax.Message)
	}
	if len(root.Children) > 1 {
		for _, tree := range f.unnamed {
			c.refuses(tree, "a <%s> with no ID, unless the file holds nothing else", treeTag)
		}
	}
	if main := root.Get(mainAttr); main != trimmed(root, mainAttr) {
		c.refuses(root, "the spaces around %s=%q", mainAttr, main)
	}
	if root.Has(mainAttr) && root.Get(mainAttr) == "" && len(f.trees) > 1 {
		c.refuses(root, "an empty %s in a file of several trees", mainAttr)
	}
	for e := range root.Named(includeTag) {
		if e.Get("path") != trimmed(e, "path") {
			c.refuses(e, "the spaces around path=%q", e.Get("path"))
		}
	}
}

func (c *peerCheck) models(root *xmldoc.Element) {
	for i, models := range slices.Collect(root.Named(modelsTag)) {
		if i == 1 {
			c.refuses(models, "a second <%s>", modelsTag)
		}
		for model := range models.Named(subTreeTag) {
			if !model.Has(idAttr) {
				c.refuses(model, "a <%s> with no ID in the %s", subTreeTag, modelsTag)
			}
			for _, port := range model.Children {
				if name := port.Get(nameAttr); slices.Contains(portTags[:], port.Name) && !isPeerPortName(name) {
					c.refuses(port, "the name %q for a port of a subtree", name)
				}
			}
		}
	}
}

func isPeerPortName(name string) bool {
	isReserved := name == idAttr || name == nameAttr || name == autoremapAttr || isScriptAttr(name)
	hasForbidden := forbidden(name) != "" && forbidden(name) != name
	return name != "" && !isReserved && !hasForbidden && !unicode.IsDigit(rune(name[0]))
}

// unnamedMain notes a main tree that bough finds because no other tree calls it.
func (d *Document) unnamedMain() bough.Errors {
	root := d.file.xml.Root
	if d.mainID != "" || root.Has(mainAttr) || len(d.trees) < 2 || len(d.file.trees) == 0 || len(d.candidates()) != 1 {
		return nil
	}
	return bough.Errors{problem(d.file.pos(root), "%w that no other tree calls %q, so createTreeFromFile refuses the file; add %s=%[2]q",
		ErrIgnored, d.candidates()[0].ID, mainAttr)}
}
