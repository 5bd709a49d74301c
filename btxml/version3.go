package btxml

import (
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/xmldoc"
)

const (
	subTreePlusTag = "SubTreePlus"
	sharedAttr     = "__shared_blackboard"
	oldAutoremap   = "__autoremap"
)

var renamed = map[string]string{
	"SequenceStar":        "SequenceWithMemory",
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
		walkNodes(root, wrapAround)
	case "1", "2", "3":
		f.version3 = true
		walkNodes(root, wrapAround)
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
				return a.Name == autoremapAttr || slices.Contains(scriptAttrs, a.Name) ||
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

// wrapAround keeps RoundRobin as it was in Nav2 before its files named their version.
func wrapAround(e *xmldoc.Element) {
	if nodeID(e) == "RoundRobin" && !e.Has("wrap_around") {
		e.Set("wrap_around", "true")
	}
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
	walkNodes(f.xml.Root, func(e *xmldoc.Element) {
		if id := nodeID(e); callable[id] && len(e.Children) == 0 && (e.Name == id || e.Name == "Action") {
			e.Name = subTreeTag
			e.Set(idAttr, id)
		}
		f.upgradeNode(e)
	})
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
		if key, ok := bough.ParseKey("output_key", e.Get("output_key")); ok {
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

// upgradeCall translates a <SubTree>, whose attributes named entries without braces.
func (f *file) upgradeCall(e *xmldoc.Element) {
	shared := isTrue(e.Get(sharedAttr))
	e.Delete(sharedAttr)
	e.Rename(oldAutoremap, autoremapAttr)
	ignored := element(subTreeTag)
	e.Attrs = slices.DeleteFunc(e.Attrs, func(attr xmldoc.Attr) bool {
		if shared && isPort(attr.Name) && braced(attr.Value) != "{"+attr.Name+"}" {
			ignored.Attrs = append(ignored.Attrs, attr)
			return true
		}
		return false
	})
	for i, attr := range e.Attrs {
		if isPort(attr.Name) {
			e.Attrs[i].Value = braced(attr.Value)
		}
	}
	if shared {
		e.Set(autoremapAttr, "true")
	}
	if len(ignored.Attrs) > 0 {
		f.warnings.add(f.pos(e), "%s has no effect beside %s, as in version 3", ignored.Attrs[0].Name, sharedAttr)
		e.Before = append(e.Before, xmldoc.Comment("Had no effect beside "+sharedAttr+": "+ignored.String()))
	}
}

// braced turns an entry's bare name into a reference. A number cannot have been meant as a name.
func braced(value string) string {
	name := strings.TrimSpace(value)
	if name == "" || strings.ContainsAny(name[:1], "{+-.0123456789") {
		return value
	}
	return "{" + name + "}"
}

// upgradeModels translates a file's declarations. Version 3 never read those of
// subtrees, but version 4 demands or defaults each port, so the ports that a
// call leaves out must go.
func upgradeModels(root *xmldoc.Element) {
	calls, given := map[string]int{}, map[[2]string]int{}
	walkNodes(root, func(e *xmldoc.Element) {
		if e.Name == subTreeTag && !isTrue(e.Get(autoremapAttr)) {
			id := nodeID(e)
			calls[id]++
			for _, attr := range e.Attrs {
				given[[2]string{id, attr.Name}]++
			}
		}
	})
	for models := range root.Named(modelsTag) {
		for _, model := range models.Children {
			for port := range model.Named("Parameter") {
				port.Name = portTags[bough.Input]
				port.Rename("label", nameAttr)
			}
			if model.Name != subTreeTag && model.Name != subTreePlusTag {
				continue
			}
			model.Name = subTreeTag
			id := nodeID(model)
			model.Children = slices.DeleteFunc(model.Children, func(port *xmldoc.Element) bool {
				return len(port.Before) == 0 && (port.Get(nameAttr) == sharedAttr || port.Get(nameAttr) == oldAutoremap)
			})
			model.CommentOut(func(port *xmldoc.Element) bool {
				return portDirection(port) != 0 && given[[2]string{id, trimmed(port, nameAttr)}] < calls[id]
			})
		}
	}
}
