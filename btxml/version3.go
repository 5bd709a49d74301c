package btxml

import (
	"slices"
	"strings"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load/xmldoc"
)

const (
	sequenceStar   = "SequenceStar"
	subTreePlusTag = "SubTreePlus"
	sharedAttr     = "__shared_blackboard"
	oldAutoremap   = "__autoremap"
)

var renamed = map[string]string{
	sequenceStar:          "SequenceWithMemory",
	"RetryUntilSuccesful": "RetryUntilSuccessful",
	"ParallelNode":        "Parallel",
}

// upgrade rewrites a file in version 4's terms. Nothing else knows the older ones.
func (f *file) upgrade() {
	root := f.xml.Root
	switch format := trimmed(root, formatAttr); major(format) {
	case "":
		if sign := version4Sign(root); sign == nil {
			f.version3 = true
		} else {
			f.warnings.add(f.pos(sign), `the file is read as version 4, which this node needs; say so with <root %s="4">`, formatAttr)
		}
	case "1", "2", "3":
		f.version3 = true
	case "4":
	default:
		f.warnings.add(f.pos(root), "%s=%q is unknown, and is read as 4", formatAttr, format)
	}
	if f.version3 {
		f.upgradeTrees()
		upgradeModels(root)
	}
	walkNodes(root, upgradeThresholds) // the first releases of version 4 had them too
}

func major(version string) string {
	major, _, _ := strings.Cut(version, ".")
	return major
}

// version4Sign returns a node that only version 4 has, unless some node is version 3's alone.
func version4Sign(root *xmldoc.Element) (sign *xmldoc.Element) {
	old := false
	walkNodes(root, func(e *xmldoc.Element) {
		id := nodeID(e)
		old = old || e.Name == subTreePlusTag || e.Has(sharedAttr) || renamed[id] != "" || checkedType(e) != ""
		isNew := id == "SequenceWithMemory" || (id == "Script" || id == "ScriptCondition") && e.Has("code") ||
			id == "Parallel" && (e.Has("success_count") || e.Has("failure_count")) ||
			slices.ContainsFunc(e.Attrs, func(a xmldoc.Attr) bool {
				return a.Name == autoremapAttr || isScriptAttr(a.Name) ||
					e.Name == subTreeTag && isPort(a.Name) && strings.HasPrefix(a.Value, "{")
			})
		if sign == nil && isNew {
			sign = e
		}
	})
	if old {
		return nil
	}
	return sign
}

func upgradeThresholds(e *xmldoc.Element) {
	if len(e.Attrs) == 0 || nodeID(e) != "Parallel" {
		return
	}
	e.Rename("success_threshold", "success_count")
	e.Rename("failure_threshold", "failure_count")
	if e.Has("threshold") && !e.Has("failure_count") {
		e.Set("failure_count", "-1") // it failed only once it could not succeed
	}
	e.Rename("threshold", "success_count")
}

func (f *file) upgradeTrees() {
	for tree := range f.xml.Root.Named(treeTag) {
		tree.CommentOut(func(e *xmldoc.Element) bool { return e.Name == "Parameter" })
		if len(tree.Children) == 1 && tree.Children[0].Name == "Root" {
			wrapper := tree.Children[0]
			tree.Children = nil
			tree.Absorb(wrapper)
		}
	}
	callable := callableByID(f.xml.Root)
	var stars []*xmldoc.Element
	walkNodes(f.xml.Root, func(e *xmldoc.Element) {
		if nodeID(e) == sequenceStar {
			stars = append(stars, e)
		}
		if id := nodeID(e); callable[id] && len(e.Children) == 0 && (e.Name == id || e.Name == "Action") {
			e.Name = subTreeTag
			e.Set(idAttr, id)
		}
		f.upgradeNode(e)
	})
	f.warnOfHalts(stars)
}

// callableByID returns the trees that a node of the same ID calls, as it could
// in version 3. A registered node came first there, so this leaves out the IDs
// that are known to be nodes: built in, declared, or used by that very tree.
func callableByID(root *xmldoc.Element) map[string]bool {
	callable := map[string]bool{}
	for tree := range root.Named(treeTag) {
		id := trimmed(tree, idAttr)
		callable[id] = id != "" && id != trimmed(root, mainAttr) && builtins()[id] == nil
		tree.Walk(func(e *xmldoc.Element) {
			if nodeID(e) == id {
				delete(callable, id)
			}
		})
	}
	for models := range root.Named(modelsTag) {
		for _, model := range models.Children {
			if model.Name != subTreeTag {
				delete(callable, trimmed(model, idAttr))
			}
		}
	}
	return callable
}

func (f *file) upgradeNode(e *xmldoc.Element) {
	for i, attr := range e.Attrs {
		if isPort(attr.Name) && strings.HasPrefix(attr.Value, "${") && strings.HasSuffix(attr.Value, "}") {
			e.Attrs[i].Value = attr.Value[1:]
		}
	}
	switch id := nodeID(e); {
	case e.Name == subTreePlusTag:
		e.Name = subTreeTag
		e.Rename(oldAutoremap, autoremapAttr)
	case e.Name == subTreeTag:
		f.upgradeCall(e)
	case id == "SetBlackboard":
		if key, ok := board.ParseKey("output_key", e.Get("output_key")); ok {
			e.Set("output_key", key)
		}
	case checkedType(e) != "" && len(e.Children) == 1:
		upgradeCheck(e)
	case renamed[id] != "":
		setID(e, renamed[id])
	}
}

// setID makes an element the node of the given ID, in the form <ID/>.
func setID(e *xmldoc.Element, id string) {
	e.Name = id
	e.Delete(idAttr)
}
