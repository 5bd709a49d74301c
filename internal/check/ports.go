package check

import (
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/board"
)

// declaration is a model's ports, by name.
type declaration struct {
	ports      map[string]declaredPort
	lacks      map[string]bool // the ports that have been reported
	required   []string        // the inputs that have no default
	lookalikes lookalikes      // made when first needed
}

type declaredPort struct {
	direction bough.Direction
	typ       cppType
}

func (c *checker) declarationOf(model *btxml.Model) *declaration {
	d := c.declarations[model]
	if d == nil {
		d = &declaration{ports: map[string]declaredPort{}, lacks: map[string]bool{}}
		for _, port := range model.Ports {
			d.ports[port.Name] = declaredPort{port.Direction, cppTypeOf(port.Type)}
			if port.Direction == bough.Input && port.Default == "" {
				d.required = append(d.required, port.Name)
			}
		}
		c.declarations[model] = d
	}
	return d
}

func (d *declaration) meant(port string) string {
	if d.lookalikes == nil {
		d.lookalikes = lookalikesOf(maps.Keys(d.ports))
	}
	return d.lookalikes.meant(port)
}

// onlyMissingPort returns the one input that has no default and that n leaves out, or "".
func (d *declaration) onlyMissingPort(n *bough.Node) (missing string) {
	set := attributeNames(n)
	for _, port := range d.required {
		if set[port] {
			continue
		}
		if missing != "" {
			return ""
		}
		missing = port
	}
	return missing
}

// checkPorts holds a node's attributes to its model.
func (l *linter) checkPorts(n *bough.Node) {
	model := l.doc.Model(n.ID)
	if model == nil || n.Def != nil || n.Kind == bough.KindSubTree {
		return
	}
	declared := l.declarationOf(model)
	var strays []string
	for _, attr := range n.Attrs {
		if port, ok := declared.ports[attr.Name]; ok {
			l.checkValue(n, attr, port)
		} else if l.isStray(attr.Name) {
			strays = append(strays, attr.Name)
		}
	}
	for _, stray := range strays {
		meant := declared.meant(stray)
		if meant == "" && len(strays) == 1 {
			meant = declared.onlyMissingPort(n)
		}
		cure := "remove it, or add it to the model"
		if meant != "" {
			cure = fmt.Sprintf("did you mean %q?", meant)
		} else if !l.Complete && !l.silences(n, ruleUnknownPort) {
			if declared.lacks[stray] {
				continue // the model is likely out of date, which one finding tells
			}
			declared.lacks[stray] = true
		}
		l.report(n, l.surely(ruleUnknownPort), "the model of %s has no port %q, so the tree will not load if the model is right; %s", n.ID, stray, cure)
	}
}

// isStray reports whether an attribute that a model lacks would be taken for a port. One that
// is a guard's name without its underscore has a finding already, which fails no file.
func (l *linter) isStray(name string) bool {
	return analysis.IsPort(name) && name != "ID" && !strings.ContainsAny(name, ".:") && (l.Complete || meantSpecial(name) == "")
}

// checkValue holds a literal to its port.
func (l *linter) checkValue(n *bough.Node, attr bough.Attr, port declaredPort) {
	literal := attr.Value
	if l.forVersion4() {
		if isPeerKey(literal) {
			return
		}
	} else {
		literal = strings.TrimSpace(literal)
		_, isKey := board.ParseKey(attr.Name, literal)
		if _, isEnum := l.Enums[literal]; isKey || isEnum || literal == "" || brokenKey.MatchString(literal) {
			return
		}
	}
	isWritten := port.direction == bough.Output
	if port.direction != bough.Input && l.doc.IsVersion3(n.Pos.File) {
		return // there an entry's name needed no braces
	}
	switch verdict := port.typ.judge(literal); {
	case isWritten && verdict == refused:
		l.report(n, l.surely(ruleOutputLiteral), "%s is an output of %s, and %q is no entry; write %s", attr.Name, n.ID, literal, asKey(literal))
	case isWritten && literal != "" && !strings.ContainsAny(literal, "{}"):
		l.report(n, ruleOutputLiteral, "%s is an output of %s, and %q is no entry; write %s", attr.Name, n.ID, literal, asKey(literal))
	case verdict == refused:
		l.report(n, l.surely(rulePortType), "%s of %s takes %s, not %q", attr.Name, n.ID, port.typ.article(), literal)
	case verdict == cut:
		l.report(n, rulePortType, "%s of %s takes %s, so BehaviorTree.CPP keeps only the number that %q begins with", attr.Name, n.ID, port.typ.article(), literal)
	}
}

// asKey spells the entry that a literal may have been meant for.
func asKey(literal string) string {
	if !entryName.MatchString(literal) {
		literal = "key"
	}
	return `"{` + literal + `}"`
}

var entryName = regexp.MustCompile(`^@?[\pL_]\w*$`)
