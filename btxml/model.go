package btxml

import (
	"cmp"
	"iter"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/xmldoc"
)

// Model is a node as a TreeNodesModel declares it. It does not say what the node does.
type Model struct {
	ID       string
	Kind     bough.Kind
	Ports    []PortModel
	Pos      bough.Pos
	Included bool // it is from a file that the document includes
	Instant  bool // it is an action that never runs, which only [Models] can say

	version3 bool
	disputed bool // lib files declare it with different ports
}

// PortModel is a port as a TreeNodesModel declares it.
type PortModel struct {
	Name      string
	Direction bough.Direction
	Type      string // as written, most often in C++; may be empty
	Default   string
	Doc       string
}

var portTags = [...]string{bough.Input: "input_port", bough.Output: "output_port", bough.InputOutput: "inout_port"}

// portDirection returns 0 for an element that is no port.
func portDirection(e *xmldoc.Element) bough.Direction {
	for direction, tag := range portTags {
		if e.Name == tag {
			return bough.Direction(direction)
		}
	}
	if e.Name == "bidirectional_port" {
		return bough.InputOutput
	}
	return 0
}

// Model returns the declaration of a node in the document or its lib folders, or nil.
func (d *Document) Model(id string) *Model { return d.model(modelKey{id: id}) }

// ModelIDs yields every ID that [Document.Model] knows, in no order, and some twice.
func (d *Document) ModelIDs() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, models := range []map[modelKey]*Model{d.models, d.lib.models} {
			for key := range models {
				if !key.subTree && !yield(key.id) {
					return
				}
			}
		}
	}
}

// SubTreeModel returns the declaration of a tree's ports, or nil.
func (d *Document) SubTreeModel(id string) *Model { return d.model(modelKey{id, true}) }

func (d *Document) model(key modelKey) *Model { return cmp.Or(d.models[key], d.lib.models[key]) }

// modelKey keeps trees and nodes apart, since one of each may have the same ID.
type modelKey struct {
	id      string
	subTree bool
}

func (m *Model) key() modelKey { return modelKey{m.ID, m.Kind == bough.KindSubTree} }

func (f *file) addModels(models *xmldoc.Element) {
	for _, e := range models.Children {
		if model := readModel(f, e); model.ID != "" {
			f.models = append(f.models, model)
		} else {
			f.warnings.add(model.Pos, "<%s> in the TreeNodesModel has no ID, and is ignored", e.Name)
		}
	}
}

func readModel(f *file, e *xmldoc.Element) *Model {
	model := &Model{ID: trimmed(e, idAttr), Kind: tagKind(e), Pos: f.pos(e), Included: true, version3: f.version3}
	for _, port := range e.Children {
		if direction, name := portDirection(port), trimmed(port, nameAttr); direction != 0 && name != "" {
			model.Ports = append(model.Ports, PortModel{
				Name: name, Direction: direction, Type: trimmed(port, "type"), Default: port.Get("default"),
				Doc: strings.Join(strings.Fields(cmp.Or(port.Text, port.Get("description"))), " "),
			})
		}
	}
	return model
}
