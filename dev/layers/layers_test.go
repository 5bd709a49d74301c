package layers

import (
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// A file's name begins with its layer. It may use its own layer and those before it.
var layers = []string{"tree", "exec", "compile", "declare", "node", "host"}

func TestFilesUseOnlyEarlierLayers(t *testing.T) {
	config := &packages.Config{Mode: packages.NeedName | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedSyntax}
	loaded, err := packages.Load(config, "github.com/bough/bough")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the package:", err)
	}
	root := loaded[0]
	layerAt := func(pos token.Pos) int {
		file := filepath.Base(root.Fset.Position(pos).Filename)
		name, _, _ := strings.Cut(strings.TrimSuffix(file, ".go"), "_")
		if !slices.Contains(layers, name) {
			t.Fatalf("the name of %s begins with none of %v", file, layers)
		}
		return slices.Index(layers, name)
	}
	checked := 0
	for use, object := range root.TypesInfo.Uses {
		if object.Pkg() != root.Types {
			continue
		}
		checked++
		if from, to := layerAt(use.Pos()), layerAt(object.Pos()); to > from {
			t.Errorf("%v: layer %s uses %s from layer %s", root.Fset.Position(use.Pos()), layers[from], use.Name, layers[to])
		}
	}
	if checked == 0 {
		t.Error("found no references to check")
	}
}
