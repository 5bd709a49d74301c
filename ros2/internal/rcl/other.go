//go:build !linux || !(amd64 || arm64)

package rcl

import (
	"errors"

	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

// Open fails on this system.
func Open(*msg.Workspace, string, []string, func(string)) (wire.Node, error) {
	return nil, errors.New("bough reaches ROS 2 only on 64-bit Linux")
}
