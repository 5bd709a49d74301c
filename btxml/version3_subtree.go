package btxml

import (
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/xmldoc"
)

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

// sharePrivateKeys marks the calls that share a blackboard in version 3, where a
// leading underscore did not make a key private. The mark is an extension, so it is
// left off unless these files, or others, have such a key. It reports whether they do.
func sharePrivateKeys(files []*file, othersHaveKeys bool) (hasKeys bool) {
	hasKeys = othersHaveKeys
	var calls []*xmldoc.Element
	for _, f := range files {
		if !f.version3 {
			continue
		}
		walkNodes(f.xml.Root, func(e *xmldoc.Element) {
			hasKeys = hasKeys || slices.ContainsFunc(e.Attrs, mayNamePrivateKey)
			if e.Name == subTreeTag && isTrue(e.Get(autoremapAttr)) {
				calls = append(calls, e)
			}
		})
	}
	if hasKeys {
		for _, call := range calls {
			call.Set(privateAttr, "true")
		}
	}
	return hasKeys
}

// mayNamePrivateKey takes bare names too, as output ports and SetBlackboard do.
func mayNamePrivateKey(attr xmldoc.Attr) bool {
	return isPort(attr.Name) && strings.HasPrefix(strings.TrimLeft(attr.Value, "{ "), "_")
}
