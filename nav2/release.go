package nav2

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough/internal/plain"
)

// Release is a release of Nav2, named after its ROS 2 distribution. Later ones are
// greater. The zero Release says that it is not known.
type Release uint8

// The releases.
const (
	Humble Release = iota + 1
	Iron
	Jazzy
	Kilted
	Lyrical
	Rolling
)

var releaseNames = []string{"", "humble", "iron", "jazzy", "kilted", "lyrical", "rolling"}

// String returns the name in lower case, or "" for the zero Release.
func (r Release) String() string {
	if int(r) >= len(releaseNames) {
		return fmt.Sprintf("Release(%d)", r)
	}
	return releaseNames[r]
}

// UnmarshalText reads a name in any letter case.
func (r *Release) UnmarshalText(text []byte) error {
	i := slices.Index(releaseNames, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 1 {
		known := releaseNames[1:]
		return fmt.Errorf("Nav2's releases are %s, not %.40q%s", strings.Join(known, ", "), text, plain.Hint(string(text), slices.Values(known)))
	}
	*r = Release(i)
	return nil
}
