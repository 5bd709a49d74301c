package load

import (
	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

// boundModels declares the leaves that the project binds to ROS 2 and, if a release of Nav2 is named, those that come ready bound.
func (s Settings) boundModels() btxml.Option {
	if s.Project == nil || s.Project.ROS2 == nil {
		return btxml.Models()
	}
	leaves := s.Project.ROS2.Leaves
	if s.Nav2 != 0 {
		leaves = s.Project.ROS2.WithNav2()
	}
	var models []*btxml.Model
	for _, leaf := range leaves {
		model := &btxml.Model{ID: leaf.ID, Kind: bough.KindAction, Pos: leaf.Pos, Instant: leaf.Publish != ""}
		for _, p := range leaf.Ports() {
			model.Ports = append(model.Ports, btxml.PortModel{Name: p.Name, Direction: p.Direction, Default: p.Default, Doc: p.Doc})
		}
		models = append(models, model)
	}
	return btxml.Models(models...)
}

// topicEntries returns the entries that the project binds to topics of ROS 2.
func (p *Project) topicEntries() (entries []string) {
	if p.ROS2 != nil {
		for _, topic := range p.ROS2.Topics {
			entries = append(entries, topic.Entry)
		}
	}
	return entries
}
