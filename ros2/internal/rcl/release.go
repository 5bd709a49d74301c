// Package rcl is a [wire.Node] over the user's own librcl, which it loads at run time.
//
// No message's layout in C is known here: one is made by its package's own function, and
// filled and read through rmw's deserialize and serialize. The few structs of rcl that
// are read are in abi.go, and were checked against the headers of each release named below.
package rcl

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bough/bough/ros2/internal/msg"
)

// releases are named by the start of rcl's version, which holds for a release's life, as its C interface does.
var releases = map[string]string{"5.3.": "humble", "9.2.": "jazzy"}

// ErrNotSourced says that the environment has no ROS 2.
var ErrNotSourced = errors.New("no ROS 2 is sourced: run `source /opt/ros/jazzy/setup.bash`, or your workspace's setup, first")

// Release names the workspace's release, or refuses one whose C interface has not been
// checked. It goes by the librcl that would be loaded, which ROS_DISTRO need not match.
func Release(w *msg.Workspace) (string, error) {
	prefix, err := w.Prefix("rcl")
	if err != nil {
		return "", ErrNotSourced
	}
	file := filepath.Join(prefix, "share", "rcl", "package.xml")
	text, err := os.ReadFile(file)
	if err != nil {
		return "", fmt.Errorf("cannot tell the release of ROS 2: %w", err)
	}
	var manifest struct {
		Version string `xml:"version"`
	}
	if err := xml.Unmarshal(text, &manifest); err != nil {
		return "", fmt.Errorf("cannot tell the release of ROS 2: %s: %w", file, err)
	}
	for start, release := range releases {
		if strings.HasPrefix(strings.TrimSpace(manifest.Version), start) {
			return release, nil
		}
	}
	return "", fmt.Errorf("the ROS 2 in %s has rcl %s, whose C interface bough has not been checked against; it runs on Humble (rcl 5.3) and Jazzy (rcl 9.2)", prefix, manifest.Version)
}
