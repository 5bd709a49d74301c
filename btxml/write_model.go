package btxml

import (
	"cmp"
	"io"
	"maps"
	"reflect"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/xmldoc"
)

// WriteModel writes the registered nodes as a TreeNodesModel, which Groot2
// imports into its palette. Editors know the built-in nodes already.
func (r *Registry) WriteModel(w io.Writer) error {
	palette := element(modelsTag)
	if r != nil {
		for _, id := range slices.Sorted(maps.Keys(r.nodes)) {
			palette.Children = append(palette.Children, modelElement(r.nodes[id]))
		}
	}
	return (&xmldoc.Document{Root: over(element(rootTag, formatAttr, "4"), palette)}).Write(w)
}

// modelElement declares a node's type.
func modelElement(n *bough.Node) *xmldoc.Element {
	model := element(cmp.Or(n.Kind, bough.KindAction).String(), idAttr, n.ID)
	if n.Def == nil {
		return model
	}
	for _, port := range n.Def.Ports {
		e := element(portTags[cmp.Or(port.Direction, bough.Input)], nameAttr, port.Name)
		if port.Type != nil {
			e.Set("type", cmp.Or(cppTypes[port.Type], port.Type.String()))
		}
		if port.Default != "" {
			e.Set("default", port.Default)
		}
		e.Text = port.Doc
		model.Children = append(model.Children, e)
	}
	return model
}

// cppTypes are the names by which editors know the types that Go spells otherwise.
var cppTypes = map[reflect.Type]string{
	reflect.TypeFor[int8]():         "signed char",
	reflect.TypeFor[int16]():        "short",
	reflect.TypeFor[int32]():        "int",
	reflect.TypeFor[int64]():        "long",
	reflect.TypeFor[uint]():         "unsigned int",
	reflect.TypeFor[uint8]():        "unsigned char",
	reflect.TypeFor[uint16]():       "unsigned short",
	reflect.TypeFor[uint32]():       "unsigned int",
	reflect.TypeFor[uint64]():       "unsigned long",
	reflect.TypeFor[float32]():      "float",
	reflect.TypeFor[float64]():      "double",
	reflect.TypeFor[string]():       "std::string",
	reflect.TypeFor[bough.Status](): "BT::NodeStatus",
}
