package bough

import (
	"cmp"
	"slices"
	"strings"
)

// SkipIf skips the node if the script holds when it would start.
func (n *Node) SkipIf(script string) *Node { return n.With("_skipIf", script) }

// SuccessIf succeeds without ticking the node if the script holds when it would start.
func (n *Node) SuccessIf(script string) *Node { return n.With("_successIf", script) }

// FailureIf fails without ticking the node if the script holds when it would start.
func (n *Node) FailureIf(script string) *Node { return n.With("_failureIf", script) }

// While asks the script on every tick. When it stops holding, the node is halted and skipped.
func (n *Node) While(script string) *Node { return n.With("_while", script) }

// OnSuccess runs the script when the node succeeds.
func (n *Node) OnSuccess(script string) *Node { return n.With("_onSuccess", script) }

// OnFailure runs the script when the node fails.
func (n *Node) OnFailure(script string) *Node { return n.With("_onFailure", script) }

// Post runs the script when the node succeeds or fails, after the two above.
func (n *Node) Post(script string) *Node { return n.With("_post", script) }

// OnHalted runs the script when the node is halted.
func (n *Node) OnHalted(script string) *Node { return n.With("_onHalted", script) }

// guards are the scripts that any node may carry. Those that are absent are nil.
type guards struct {
	failureIf, successIf, skipIf, while  *code
	onSuccess, onFailure, post, onHalted *code
}

var guardAttrs = [...]string{"_failureIf", "_successIf", "_skipIf", "_while", "_onSuccess", "_onFailure", "_post", "_onHalted"}

// named returns the guard that an attribute sets, or nil.
func (g *guards) named(attribute string) **code {
	i := slices.Index(guardAttrs[:], attribute)
	if i < 0 {
		return nil
	}
	return [len(guardAttrs)]**code{&g.failureIf, &g.successIf, &g.skipIf, &g.while, &g.onSuccess, &g.onFailure, &g.post, &g.onHalted}[i]
}

// IsScript reports whether the named attribute of the node holds a script.
func (n *Node) IsScript(attribute string) bool {
	if slices.Contains(guardAttrs[:], attribute) || attribute == scoreAttr || attribute == weightAttr {
		return true
	}
	if n.Def != nil {
		for _, port := range n.Def.Ports {
			if port.Name == attribute {
				return port.Script
			}
		}
	}
	return false
}

func (g *guards) hasWhile() bool { return g != nil && g.while != nil }

// mayRefuse reports whether some script may keep the node from starting.
func (g *guards) mayRefuse() bool {
	return g != nil && cmp.Or(g.failureIf, g.successIf, g.skipIf, g.while) != nil
}

func (b *binder) bindGuards(n *node) {
	var g guards
	for _, attr := range n.Node.Attrs {
		if guard := g.named(attr.Name); guard != nil && strings.TrimSpace(attr.Value) != "" {
			*guard = b.compileScript(n, attr.Name, attr.Value)
		}
	}
	if g != (guards{}) {
		b.recipeOf(n).guards, n.hasScripts = new(g), true
		if g.onHalted != nil {
			n.onHalted = g.onHalted.run
		}
		n.maySkip = n.maySkip || g.skipIf != nil || g.while != nil
	}
}

// entryGuards asks, in BehaviorTree.CPP's order, the scripts that may keep a node from starting.
func (l *lowering) entryGuards(n *node, start label, out exits) label {
	guards := l.recipeOf(n).guards
	if guards == nil {
		return start
	}
	bypass := func(status Status) label { return l.emit(n, Bypass, status, out[status]) }
	if g := guards.while; g != nil {
		start = l.test(n, g, start, bypass(Skipped))
	}
	if g := guards.skipIf; g != nil {
		start = l.test(n, g, bypass(Skipped), start)
	}
	if g := guards.successIf; g != nil {
		start = l.test(n, g, bypass(Success), start)
	}
	if g := guards.failureIf; g != nil {
		start = l.test(n, g, bypass(Failure), start)
	}
	return start
}

// whileGuard halts and skips a running node whose _while no longer holds.
func (l *lowering) whileGuard(n *node, resume label, out exits) label {
	guards := l.recipeOf(n).guards
	if !guards.hasWhile() {
		return resume
	}
	halt := l.do(n, l.emit(n, Bypass, Skipped, out[Skipped]), func(m *Instance) { m.haltBeneath(n.place, n.Parent) })
	return l.test(n, guards.while, resume, halt)
}

// afterScripts puts a node's _onSuccess, _onFailure and _post on its way out.
func (l *lowering) afterScripts(n *node, out exits) exits {
	if g := l.recipeOf(n).guards; g != nil {
		out[Success] = l.run(n, g.onSuccess, l.run(n, g.post, out[Success]))
		out[Failure] = l.run(n, g.onFailure, l.run(n, g.post, out[Failure]))
	}
	return out
}
