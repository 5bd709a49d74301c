package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bough/bough"
)

type rule struct {
	name     string
	severity Severity
}

var ruleNames []string

// retiredRules find nothing any more, and users' files may still silence them.
var retiredRules = []string{"parallel-restart"}

func newRule(name string, severity Severity) rule {
	ruleNames = append(ruleNames, name)
	return rule{name, severity}
}

var (
	ruleLoad = newRule("load", Error)
	ruleFile = newRule("file", Warning)

	ruleStaleGuard      = newRule("stale-guard", Warning)
	ruleReactiveRestart = newRule("reactive-restart", Warning)
	ruleUnreachable     = newRule("unreachable", Warning)
	ruleNeverSucceeds   = newRule("never-succeeds", Warning)

	ruleUnknownNode   = newRule("unknown-node", Warning)
	ruleUnknownPort   = newRule("unknown-port", Warning)
	rulePortType      = newRule("port-type", Warning)
	ruleOutputLiteral = newRule("output-literal", Warning)
	ruleTypeClash     = newRule("type-clash", Warning)
	ruleRelease       = newRule("nav2-release", Warning)
	ruleIgnoredAttr   = newRule("ignored-attribute", Warning)
	ruleUnwrittenKey  = newRule("unwritten-key", Warning)
	ruleBraces        = newRule("braces", Warning)

	rulePeerPrecondition = newRule("btcpp-precondition", Warning)
	rulePeerSkip         = newRule("btcpp-skipped-condition", Warning)
	rulePeerGuard        = newRule("btcpp-bypassed-guard", Warning)
	rulePeerOnHalted     = newRule("btcpp-on-halted", Warning)
	rulePeerLiteral      = newRule("btcpp-subtree-literal", Warning)
	rulePortable         = newRule("btcpp-refuses", Error)
)

// A node is silenced in its description, which every editor keeps and every engine ignores.
var nolint = regexp.MustCompile(`\bnolint: *([\w-]+(?:, *[\w-]+)*)`)

// silenced returns the names of the rules that a node silences.
func silenced(n *bough.Node) (names []string) {
	description, _ := n.Attr("_description")
	if description == "" {
		return nil
	}
	for _, match := range nolint.FindAllStringSubmatch(description, -1) {
		names = append(names, strings.Fields(strings.ReplaceAll(match[1], ",", " "))...)
	}
	return names
}

// silences reads a node's description once, since one node may have a finding for each of its attributes.
func (c *checker) silences(n *bough.Node, r rule) bool {
	names, known := c.silent[n]
	if !known {
		names = slices.Sorted(slices.Values(silenced(n)))
		c.silent[n] = names
	}
	_, found := slices.BinarySearch(names, r.name)
	return found
}
