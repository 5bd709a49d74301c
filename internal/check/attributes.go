package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/plain"
)

// specialAttrs are the attributes, other than ports, that change what a node does.
var specialAttrs = facts.Reserved()

var specialLookalikes = lookalikesOf(slices.Values(specialAttrs))

// meantSpecial returns the special attribute that a name is likely a slip for, or "".
func meantSpecial(name string) string {
	if !analysis.IsPort(name) {
		if slices.Contains(specialAttrs, name) {
			return ""
		}
		return specialLookalikes.meant(name)
	}
	// Without the underscore, plain words such as "post" and "score" make good names for ports.
	for _, special := range specialAttrs {
		if strings.EqualFold(special[1:], name) && !slices.Contains([]string{"_post", "_score", "_weight", "_urgent"}, special) {
			return special
		}
	}
	return ""
}

var brokenKey = regexp.MustCompile(`^(?:\{(@?\w+)|(@?\w+)\}|\$\{(\w+)\}|\{\{(\w+)\}\})$`)

func (l *linter) checkAttrs(n *bough.Node) {
	for _, attr := range n.Attrs {
		switch meant := meantSpecial(attr.Name); {
		case meant != "" && !l.hasPort(n, attr.Name):
			l.report(n, ruleIgnoredAttr, "%s is not acted on; did you mean %q?", attr.Name, meant)
		case attr.Name == "__shared_blackboard" && analysis.Is(n, attr.Name, true):
			l.report(n, ruleIgnoredAttr, "%s is not acted on in version 4, so the subtree sees none of its caller's entries; write %s=\"true\"", attr.Name, facts.Autoremap)
		case attr.Name == facts.Autoremap && n.Kind != bough.KindSubTree && analysis.Is(n, attr.Name, true):
			l.report(n, ruleIgnoredAttr, "%s is acted on only on a SubTree; remove it, or move it there", facts.Autoremap)
		case analysis.IsPort(attr.Name) && !n.IsScript(attr.Name) && strings.ContainsAny(attr.Value, "{}"):
			if match := brokenKey.FindStringSubmatch(attr.Value); match != nil {
				l.report(n, ruleBraces, "%s=%q does not refer to the entry; write \"{%s}\"", attr.Name, attr.Value, strings.Join(match[1:], ""))
			}
		}
	}
	for _, name := range silenced(n) {
		if !slices.Contains(ruleNames, name) && !slices.Contains(retiredRules, name) {
			l.report(n, ruleIgnoredAttr, "nolint silences nothing, since there is no rule %q%s", name, cmp.Or(plain.Hint(name, slices.Values(ruleNames)), "; remove it"))
		}
	}
}

func (l *linter) hasPort(n *bough.Node, name string) bool {
	direction, _ := l.portOf(n, name)
	return direction != 0
}
