package load

import (
	"math"
	"regexp"

	"github.com/bough/bough/internal/load/yamldoc"
	"github.com/bough/bough/nav2"
	"go.yaml.in/yaml/v3"
)

// These read the keys that a scenario and a project file both have.

// ReadRelease reads the name of a release of Nav2.
func ReadRelease(r *yamldoc.Reader, n *yaml.Node) (release nav2.Release) {
	before := len(r.Faults)
	name := r.Text(n, "nav2")
	if err := release.UnmarshalText([]byte(name)); err != nil && len(r.Faults) == before {
		r.Fail(n, "%w", err)
	}
	return release
}

// ReadStandIn reads the ID of a known control node.
func ReadStandIn(r *yamldoc.Reader, n *yaml.Node) string {
	before := len(r.Faults)
	id := r.Text(n, "a stand-in")
	if _, err := Control(id); err != nil && len(r.Faults) == before {
		r.Fail(n, "%w", err)
	}
	return id
}

var enumName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

// ReadEnums reads a mapping of names to whole numbers.
func ReadEnums(r *yamldoc.Reader, n *yaml.Node) map[string]int {
	enums := map[string]int{}
	r.Pairs(n, "enums", func(key, value *yaml.Node) {
		if !enumName.MatchString(key.Value) {
			r.Fail(key, "%s is no name that a script can use", yamldoc.Describe(key))
		}
		enums[key.Value] = r.Number(value, "an enum's value", math.MinInt32)
	})
	return enums
}
