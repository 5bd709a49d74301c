package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough"
)

// deed is an act in words: briefly, with its ports, and with the types of their values too.
type deed struct {
	act
	brief, full, typed string
}

func describe(a act, l *leaf) deed {
	brief := fmt.Sprintf("%vs %s", bough.EventKind(a.kind), l.node.Label())
	if bough.EventKind(a.kind) == bough.Finish {
		child, status := heard(a.detail)
		brief = fmt.Sprintf("gives %s %v from child %d", l.node.Label(), status, child+1)
	}
	var details []string
	if l.node.Label() != l.node.Node.ID {
		details = append(details, "ID="+l.node.Node.ID)
	}
	full, typed := slices.Clone(l.bindings), slices.Clone(l.bindings)
	for _, in := range l.inputs {
		if value := in.entry.Load(); value.IsSet() {
			full[in.binding] += "=" + value.String()
			typed[in.binding] += "=" + in.spellValue(value)
		}
	}
	with := func(ports []string) string {
		return brief + "(" + strings.Join(slices.Concat(details, ports), ", ") + ")"
	}
	return deed{a, brief, with(full), with(typed)}
}

// Difference says what two trees first do differently in the tick.
func (t Tick) Difference() string {
	for i := 0; ; i++ {
		a, b := t.Sides[0].deed(i), t.Sides[1].deed(i)
		switch {
		case a.brief != b.brief:
			return "the first " + a.brief + " where the second " + b.brief
		case a.act == b.act && a.act != act{}:
		case a.full != b.full:
			return "the first " + a.full + " where the second " + b.full
		default:
			return "the first " + a.typed + " where the second " + b.typed
		}
	}
}

// deed returns an act or, after the last, how the tick ended.
func (p Played) deed(i int) deed {
	switch {
	case i < len(p.acts):
		return p.acts[i]
	case p.Status == 0:
		return deed{brief: "meets an error"}
	}
	return deed{brief: "returns " + p.Status.String()}
}
