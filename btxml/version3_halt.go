package btxml

import (
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/load/xmldoc"
	"github.com/bough/bough/nav2"
)

// warnOfHalts warns of each SequenceStar that another node of the file may halt.
// The file cannot say what it then did, since that depended on the release.
func (f *file) warnOfHalts(stars []*xmldoc.Element) {
	if len(stars) == 0 {
		return
	}
	trees := map[string]*xmldoc.Element{}
	for tree := range f.xml.Root.Named(treeTag) {
		trees[trimmed(tree, idAttr)] = tree
	}
	known := NewRegistry(nav2.Nodes()...)
	var pending []*xmldoc.Element
	walkNodes(f.xml.Root, func(e *xmldoc.Element) {
		if def := known.Lookup(nodeID(e)); def != nil {
			pending = append(pending, facts.Halted(def.Facts, e.Children)...)
		}
	})
	halted := map[*xmldoc.Element]bool{nil: true}
	for i := 0; i < len(pending); i++ {
		if e := pending[i]; !halted[e] {
			halted[e] = true
			pending = append(pending, e.Children...)
			if e.Name == subTreeTag {
				pending = append(pending, trees[nodeID(e)])
			}
		}
	}
	for _, star := range stars {
		if halted[star] {
			f.warnings.add(f.pos(star), "after a halt this SequenceStar goes on where it stopped, though most releases of version 3 began again; "+
				"write Sequence to begin again, or upgrade the file to keep this")
		}
	}
}
