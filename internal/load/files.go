package load

import (
	"os"
	"path/filepath"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/xmldoc"
)

// TreeFiles lists the .xml and .btproj files under a folder, but for hidden ones.
func TreeFiles(dir string) (names []string, unreadable bough.Errors) {
	for name, err := range xmldoc.Files(os.DirFS(dir), ".") {
		name = filepath.Join(dir, name)
		if err != nil {
			unreadable = append(unreadable, fault.OfFile(name, err)...)
		} else if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			names = append(names, name)
		}
	}
	return names, unreadable
}
