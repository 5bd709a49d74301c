package viewer

import (
	"hash/maphash"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
)

// treeAt returns the tree of a tick. They differ if the instance swapped its tree.
func (r Run) treeAt(tick int64) render.Tree {
	if frame := r.Recording.Frame(r.Recording.IndexOfTick(tick)); frame != nil {
		return render.OfProgram(frame.Trace.Program)
	}
	return r.Tree
}

func (r Run) picture(q Request) any {
	view := render.View{Direction: q.Direction, Folded: map[int]bool{}, Compact: q.Compact}
	for _, place := range q.Folded {
		view.Folded[place] = true
	}
	var svg strings.Builder
	_ = render.Inline(&svg, r.treeAt(q.Tick), view) // a Builder takes every write
	return svg.String()
}

type place struct {
	name
	ID     string      `json:"id"`
	Role   render.Role `json:"role"`
	Parent int         `json:"parent"`
	End    int         `json:"end"`
	Where  string      `json:"where"`
	Ports  [][2]string `json:"ports"`
}

func (r Run) describe(tree render.Tree) []place {
	names := r.names(tree)
	places := make([]place, len(tree.Places))
	for i, p := range tree.Places {
		n, ports := p.Node, [][2]string{}
		for _, port := range render.Ports(n) {
			ports = append(ports, [2]string{plain.Text(port.Name), plain.Text(port.Value)})
		}
		places[i] = place{names[i], plain.Text(n.ID), render.RoleOf(n), p.Parent, p.End, Where(n.Pos), ports}
	}
	return places
}

// Where returns a position without its folder, which is too long for the page.
func Where(pos bough.Pos) string {
	_, pos.File = filepath.Split(pos.File)
	return plain.Text(pos.String())
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprint changes with anything that the page shows of a tree.
func fingerprint(tree render.Tree) string {
	var hash maphash.Hash
	hash.SetSeed(fingerprintSeed)
	for _, p := range tree.Places {
		maphash.WriteComparable(&hash, [3]int{p.End, int(p.Node.Kind), p.Node.Pos.Line})
		maphash.WriteComparable(&hash, [2]string{p.Node.ID, p.Node.Name})
		for _, a := range p.Node.Attrs {
			maphash.WriteComparable(&hash, [2]string{a.Name, a.Value})
		}
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}
