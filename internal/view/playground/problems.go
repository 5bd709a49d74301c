package playground

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/check"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
	"github.com/bough/bough/internal/view/viewer"
)

// problems lists what is wrong with a tree. A tick's error is put on the one node that met
// it, and not on the others of its line, or on that node in other calls of its subtree.
func (t *take) problems(shown render.Tree) []viewer.Problem {
	linted := append(t.passingNotes(), t.findings...)
	recording := t.recorder.Recording()
	last := recording.Frame(recording.Range().To)
	if t.err == nil || last == nil || last.AtFault == nil {
		return problemsOf(t.name, shown, findingsOf(t.err, linted))
	}
	problems := problemsOf(t.name, shown, append(faults(t.err), findingsOf(nil, linted)...))
	problems[0].Places = []int{last.AtFault.Index}
	return problems
}

// findingsOf returns the faults in err that the linter did not find, and its findings, errors first.
func findingsOf(err error, linted []check.Finding) []check.Finding {
	known := map[bough.Pos]bool{}
	for _, f := range linted {
		known[f.Pos] = known[f.Pos] || f.Severity == check.Error
	}
	errs := slices.DeleteFunc(faults(err), func(f check.Finding) bool { return known[f.Pos] })
	var warnings []check.Finding
	for _, f := range linted {
		if f.Severity == check.Error {
			errs = append(errs, f)
		} else {
			warnings = append(warnings, f)
		}
	}
	return append(errs, warnings...)
}

// passingNotes names each unknown control node that passes through.
func (t *tree) passingNotes() (notes []check.Finding) {
	for _, id := range t.passing {
		i := slices.IndexFunc(t.written.Places, func(place render.Place) bool { return place.Node.ID == id })
		if i >= 0 {
			n := t.written.Places[i].Node
			notes = append(notes, check.Finding{
				Pos: n.Pos, Node: n, Severity: check.Warning, Message: id + " is unknown and has no script, so it passes through, as a Sequence does",
			})
		}
	}
	return notes
}

func faults(err error) (findings []check.Finding) {
	switch e := err.(type) {
	case nil:
	case interface{ Unwrap() []error }:
		for _, each := range e.Unwrap() {
			findings = append(findings, faults(each)...)
		}
	case *bough.Error:
		findings = []check.Finding{{Pos: e.Pos, Severity: check.Error, Message: e.Err.Error()}}
	default:
		findings = []check.Finding{{Severity: check.Error, Message: e.Error()}}
	}
	return findings
}

// problemsOf puts findings on the nodes that they concern. Compiling copies nodes,
// so those are matched by their line and label.
func problemsOf(run string, shown render.Tree, findings []check.Finding) (problems []viewer.Problem) {
	const most = 200
	onLine := map[bough.Pos][]int{}
	for i, place := range shown.Places {
		onLine[place.Node.Pos] = append(onLine[place.Node.Pos], i)
	}
	delete(onLine, bough.Pos{})
	for _, f := range findings[:min(len(findings), most)] {
		places := slices.DeleteFunc(slices.Clone(onLine[f.Pos]), func(i int) bool {
			return f.Node != nil && f.Node.Label() != shown.Places[i].Node.Label()
		})
		if f.Rule != "" {
			f.Message += " [" + f.Rule + "]"
		}
		problems = append(problems, viewer.Problem{
			Run: run, Places: places[:min(len(places), most)], Severity: string(f.Severity), Where: viewer.Where(f.Pos), Text: plain.Text(f.Message),
		})
	}
	if len(findings) > most {
		problems = append(problems, viewer.Problem{Severity: string(check.Warning), Text: "There are more: bough check lists them all."})
	}
	return problems
}
