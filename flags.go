package bough

import (
	"strings"

	"github.com/bough/bough/internal/board"
)

// flag reads a boolean attribute; bindFlag has reported one that is no boolean.
func flag(n *Node, name string) bool {
	on, _ := parseFlag(n, name)
	return on
}

var decodeBool = board.CodecOf[bool]().Decode

func parseFlag(n *Node, name string) (bool, error) {
	attr, _ := n.attr(name)
	if strings.TrimSpace(attr.Value) == "" {
		return false, nil
	}
	return decodeBool(attr.constant())
}

func (b *binder) bindFlag(n *node, name string) {
	if _, err := parseFlag(n.Node, name); err != nil {
		b.fail(n, "%s: %v", name, err)
	}
}
