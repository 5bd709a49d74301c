package btrecord

import (
	"bytes"
	"errors"

	"github.com/bough/bough"
)

// atFault returns the node that met the last frame's error and ended by it, or nil. The events
// do not tell it, since a node that was running is halted like the rest. The error's text does.
func (c *cursor) atFault(program *bough.Program) *bough.NodeInfo {
	if c.flags&hasError == 0 {
		return nil
	}
	for _, e := range c.events {
		if e.Kind != bough.Halt && e.Kind != bough.Abort {
			continue
		}
		n := program.Nodes()[e.Node]
		place := &bough.Error{Pos: n.Node.Pos, Path: n.Path(), Err: errors.New("")}
		if bytes.HasPrefix(c.failure, []byte(place.Error())) {
			return n
		}
	}
	return nil
}
