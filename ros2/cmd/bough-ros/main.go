// Command bough-ros runs behavior trees on the actions, services and topics of a ROS 2 robot.
package main

import (
	"os"
	"slices"

	"github.com/bough/bough/internal/bridge/cli"
	"github.com/spf13/cobra"
)

// version is set with -ldflags "-X main.version=v1.2.3".
var version string

func main() {
	var rosArgs []string
	os.Args, rosArgs = splitArgs(os.Args)
	cli.Main(rootCommand(rosArgs))
}

func rootCommand(rosArgs []string) *cobra.Command {
	root := cli.Root("bough-ros", "Run behavior trees on a ROS 2 robot", version)
	root.AddCommand(runCommand(rosArgs), serveCommand(rosArgs), paletteCommand())
	return root
}

// splitArgs takes out ROS 2's arguments, which reach from each --ros-args to the next "--".
func splitArgs(args []string) (own, ros []string) {
	for {
		start := slices.Index(args, "--ros-args")
		if start < 0 {
			return append(own, args...), ros
		}
		own, args = append(own, args[:start]...), args[start:]
		end := slices.Index(args, "--")
		if end < 0 {
			return own, append(ros, args...)
		}
		ros, args = append(ros, args[:end+1]...), args[end+1:]
	}
}
