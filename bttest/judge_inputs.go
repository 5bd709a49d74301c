package bttest

import (
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/plain"
)

// inputWatch compares what is on the ports of some leaves, as they start, with what is expected.
type inputWatch struct {
	key    string
	line   int
	want   []map[string]any
	starts int
}

// watchInputs refuses a leaf or a port that the tree lacks, and a leaf whose ports it cannot see.
func (j *judge) watchInputs(p *Player) error {
	var faults bough.Errors
	leaves := namesOf(p.instance.Program(), load.IsLeaf)
	for _, key := range slices.Sorted(maps.Keys(j.Expect.Inputs)) {
		w := &inputWatch{key: key, line: j.lines[place{"expect.inputs", key}], want: j.Expect.Inputs[key]}
		j.watches = append(j.watches, w)
		found := leaves.find(key)
		if found == nil {
			faults = append(faults, j.errorOn(w.line, "the tree has no leaf %q%s", key, leaves.hint(key)))
			continue
		}
		ports := map[string]bool{}
		for _, n := range found {
			if !p.isScriptedLeaf(n.Node.Def) {
				faults = append(faults, j.errorOn(w.line, "%s has code of its own: script it under leaves, so that its inputs can be seen", n.Path()))
			}
			for _, attr := range n.Node.Attrs {
				ports[attr.Name] = true
			}
			part := &p.parts[n.Index]
			part.onStart = append(part.onStart, func(got map[string]any) { j.compareInputs(w, int64(p.ticks), got) })
		}
		for _, port := range w.ports() {
			if !ports[port] {
				faults = append(faults, j.errorOn(w.line, "the tree gives %s no port %q%s", key, port, plain.Hint(port, maps.Keys(ports))))
			}
		}
	}
	return fault.ByLine(faults)
}

func (w *inputWatch) ports() []string {
	all := map[string]any{}
	for _, ports := range w.want {
		maps.Copy(all, ports)
	}
	return slices.Sorted(maps.Keys(all))
}

func (j *judge) compareInputs(w *inputWatch, tick int64, got map[string]any) {
	if len(w.want) == 0 {
		return
	}
	want := load.Nth(w.want, w.starts)
	w.starts++
	for _, port := range slices.Sorted(maps.Keys(want)) {
		if !sameInput(got[port], want[port]) {
			j.fail(w.line, tick, "at start %d of %s, its port %s is %s, want %s", w.starts, w.key, port, spellValue(got[port]), spellValue(want[port]))
		}
	}
}

// sameInput also reads a literal, which comes as text, as a port of want's type would.
func sameInput(got, want any) bool {
	text, isText := got.(string)
	return sameValue(got, want) || isText && want != nil && sameValue(board.Literal(text).Resolve().Any(), want)
}

func (j *judge) checkStarts(last *bough.Trace) {
	for _, w := range j.watches {
		if w.starts < len(w.want) {
			j.fail(w.line, last.Tick, "the run ended before start %d of %s", w.starts+1, w.key)
		}
	}
}
