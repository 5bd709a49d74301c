package btxml

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// libFiles are the names of the files in lib folders, by their last part.
type libFiles map[string][]string

func (l libFiles) add(name string) {
	name = filepath.Clean(name)
	if base := filepath.Base(name); !slices.Contains(l[base], name) {
		l[base] = append(l[base], name)
	}
}

// find returns the file whose path ends most like one that is not there, as a source
// tree's file does when the path is that of its installed copy. It returns "" for none.
func (l libFiles) find(missing, rosPackage string) (string, error) {
	wanted := strings.Split(path.Join(rosPackage, missing), "/")
	var best []string
	most := 0
	for _, name := range l[path.Base(missing)] {
		switch score := likeness(name, wanted, rosPackage); {
		case score > most:
			best, most = []string{name}, score
		case score == most && most > 0:
			best = append(best, name)
		}
	}
	switch len(best) {
	case 0:
		return "", nil
	case 1:
		return best[0], nil
	}
	return "", fmt.Errorf("it is not there, and the lib folders have both %s and %s", best[0], best[1])
}

// likeness counts the parts with which both paths end, and one more if the file lies in the package.
func likeness(name string, wanted []string, rosPackage string) (score int) {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute // the lib folder may be the package itself
	}
	parts := strings.Split(filepath.ToSlash(name), "/")
	for score < min(len(parts), len(wanted)) && parts[len(parts)-1-score] == wanted[len(wanted)-1-score] {
		score++
	}
	if rosPackage != "" && slices.Contains(parts, rosPackage) {
		score++
	}
	return score
}

// sharesOnlyItsName reports whether a file that was found lies neither in the package nor in the
// folder that an include names, so that the include may well be wrong.
func sharesOnlyItsName(found, missing, rosPackage string) bool {
	wanted := strings.Split(path.Clean(missing), "/")
	return len(wanted) > 1 && likeness(found, wanted, rosPackage) == 1
}

// isInstalled reports whether an include's path plainly leads into an install tree.
func isInstalled(name, rosPackage string) bool {
	parts := strings.Split(name, "/")
	return rosPackage != "" || parts[0] == "" || slices.Contains(parts, "install") || slices.Contains(parts, "share")
}
