package btxml

import (
	"github.com/bough/bough/internal/halts"
	"github.com/bough/bough/internal/load/xmldoc"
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
	var pending []*xmldoc.Element
	walkNodes(f.xml.Root, func(e *xmldoc.Element) { pending = append(pending, halts.Children(nodeID(e), e.Children)...) })
	halted := map[*xmldoc.Element]bool{nil: true}
	for i := 0; i < len(pending); i++ {
		if e := pending[i]; !halted[e] {
			halted[e], pending = true, append(pending, e.Children...)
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
