package btxml

import (
	"errors"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/load/xmldoc"
	"github.com/bough/bough/internal/script"
)

// peerDepth is how deep BehaviorTree.CPP lets the nodes of one tree nest.
const peerDepth = 256

// extensionPorts are the ports that bough adds to BehaviorTree.CPP's nodes.
var extensionPorts = []string{"success_policy", "failure_policy", "recheck_guards"}

// extensionAttrs are those that bough acts on, and BehaviorTree.CPP ignores.
var extensionAttrs = []string{facts.Urgent, privateAttr}

// rankAttrs hold the scripts that only bough's own nodes read.
var rankAttrs = []string{facts.Score, facts.Weight}

// ErrIgnored is in a note on what BehaviorTree.CPP can load, though not as bough does.
var ErrIgnored = errors.New("BehaviorTree.CPP ignores")

// portability lists what BehaviorTree.CPP 4.10 would refuse in a file.
// The origin of an element gives its place and its Def.
func portability(root *xmldoc.Element, origin func(*xmldoc.Element) *bough.Node) bough.Errors {
	c := peerCheck{origin: origin, isNode: func(string) bool { return false }}
	c.trees(root)
	return c.notes.sorted()
}

type peerCheck struct {
	origin    func(*xmldoc.Element) *bough.Node
	isNode    func(id string) bool // beside the built-in nodes and those that the file uses
	callNames map[string]bool      // in the current tree
	notes     problems
}

func (c *peerCheck) trees(root *xmldoc.Element) {
	nodes := map[string]bool{}
	walkNodes(root, func(e *xmldoc.Element) {
		if e.Name != subTreeTag {
			nodes[nodeID(e)] = true
		}
	})
	for tree := range root.Named(treeTag) {
		id := tree.Get(idAttr)
		builtin := builtins()[id]
		if forbidden(id) != "" {
			c.refuses(tree, "%q in a tree's ID", forbidden(id))
		} else if nodes[id] || builtin != nil && !builtin.Def.Extension || c.isNode(id) {
			c.refuses(tree, "a tree with the ID of a node, %q", id)
		}
		c.callNames = map[string]bool{}
		c.children(tree, 1)
	}
}

func (c *peerCheck) refuses(e *xmldoc.Element, what string, args ...any) {
	c.notes = append(c.notes, nodeProblem(c.origin(e), "BehaviorTree.CPP refuses "+what, args...))
}

func (c *peerCheck) extension(e *xmldoc.Element, what string) {
	c.notes = append(c.notes, nodeProblem(c.origin(e), "%s is an extension, which BehaviorTree.CPP does not have", what))
}

func (c *peerCheck) children(parent *xmldoc.Element, depth int) {
	for _, e := range refusedChildren(parent) {
		c.refuses(e, "<%s ID=%q> under a ReactiveSequence", e.Name, nodeID(e))
	}
	for _, e := range parent.Children {
		if depth == peerDepth+1 {
			c.refuses(e, "nodes nested over %d deep", peerDepth)
		}
		if name := e.Get(nameAttr); e.Name == subTreeTag && name != "" {
			if c.callNames[name] {
				c.refuses(e, "a second SubTree named %q", name)
			}
			c.callNames[name] = true
		}
		c.spelling(e)
		c.extensions(e)
		c.children(e, depth+1)
	}
}

// spelling finds the slips that bough reads past.
func (c *peerCheck) spelling(e *xmldoc.Element) {
	isShort := tagKind(e) == bough.KindUnknown
	switch id := e.Get(idAttr); {
	case isShort && e.Has(idAttr):
		c.refuses(e, "an ID on <%s>", e.Name)
	case isShort && forbidden(e.Name) != "":
		c.refuses(e, "%q in the tag <%s>", forbidden(e.Name), e.Name)
	case id != strings.TrimSpace(id):
		c.refuses(e, "the spaces around the ID %q", id)
	}
	if name, given := e.Lookup(nameAttr); e.Name == subTreeTag && given && name == "" {
		c.refuses(e, "an empty name on a SubTree of the main tree; remove it")
	}
	if strings.ContainsFunc(e.Get(nameAttr), func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r", r) || r == 0x7f }) {
		c.refuses(e, "a control character in a name")
	}
	for _, attr := range e.Attrs {
		isGuard := isScriptAttr(attr.Name) && !slices.Contains(rankAttrs, attr.Name)
		isCode := nodeID(e) == "Script" && attr.Name == "code" && attr.Value != ""
		if (isGuard || isCode) && strings.TrimSpace(attr.Value) == "" {
			c.refuses(e, "an empty %s; remove it", attr.Name)
		}
	}
}

func (c *peerCheck) extensions(e *xmldoc.Element) {
	def := c.origin(e).Def
	if def == nil {
		def = new(bough.Def)
	}
	if def.Extension {
		c.extension(e, def.ID)
	}
	for _, attr := range e.Attrs {
		if slices.Contains(extensionAttrs, attr.Name) {
			c.notes = append(c.notes, nodeProblem(c.origin(e), "%s is an extension, which %w", attr.Name, ErrIgnored))
		} else if attr.Name == "paused" && nodeID(e) == "PauseResumeController" {
			c.extension(e, attr.Name)
		} else if def.New().IsScript(attr.Name) {
			if uses, err := script.Inspect(attr.Value); err == nil && uses.Extended {
				c.extension(e, describeExtension(uses)+" in "+attr.Name)
			}
		} else if def.Builtin && def.Kind == bough.KindControl && slices.Contains(extensionPorts, attr.Name) {
			c.extension(e, attr.Name)
		}
	}
}

func describeExtension(uses script.Uses) string {
	switch {
	case len(uses.Calls) > 0:
		return "the call of " + uses.Calls[0].Name
	case len(uses.Tested) > 0:
		return "isSet"
	}
	return `a "double-quoted" string, a name beyond ASCII or a leading ";"`
}

// refusedChildren returns a ReactiveSequence's children of the form <Action ID="X"/>.
func refusedChildren(parent *xmldoc.Element) []*xmldoc.Element {
	if nodeID(parent) != "ReactiveSequence" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(parent.Children), func(e *xmldoc.Element) bool {
		return tagKind(e) == bough.KindUnknown || e.Name == subTreeTag
	})
}

// forbidden returns the part of an ID that BehaviorTree.CPP does not allow, or "".
func forbidden(id string) string {
	if id == "Root" || id == rootTag {
		return id
	}
	if i := strings.IndexFunc(id, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`<>&"'/\:*?|.`+"\x7f", r) }); i >= 0 {
		return id[i : i+1]
	}
	return ""
}
