package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

// A file does not say how long a leaf takes, and often not whether it is a
// condition. Its ID is the best evidence that there is.
type role uint8

const (
	unclear role = iota
	question
	instant
	lasting
)

var verbs = func() map[string]role {
	roles := map[string]role{}
	for r, list := range map[role]string{
		question: "is are was has have can should shall would if check needs",
		instant: `set get clear reset init initialize log print echo publish pub send add append remove increment
			calc calculate convert transform extract filter store save load update create select choose report
			cancel enable disable toggle switch configure setup modify change look truncate`,
		lasting: `move go goto navigate drive walk fly follow approach patrol chase flee explore search wander
			dock undock charge recharge spin rotate wait sleep pick place grasp attack land takeoff`,
	} {
		for _, verb := range strings.Fields(list) {
			roles[verb] = r
		}
	}
	return roles
}()

var word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// nouns tell wherever they stand in an ID.
var nouns = map[string]role{
	"condition": question, "conditional": question, "check": question, "checker": question, "ok": question,
	"blackboard": instant, "reader": instant, "writer": instant, "selector": instant, "publisher": instant,
}

func roleByName(id string) role {
	for i, w := range word.FindAllString(id, -1) {
		w = strings.ToLower(w)
		if i == 0 && verbs[w] != unclear {
			return verbs[w]
		}
		if nouns[w] != unclear {
			return nouns[w]
		}
	}
	return unclear
}

// roleOf says what a leaf of the user's is likely to be.
func (c *checker) roleOf(n *bough.Node) role {
	switch {
	case n.Kind == bough.KindCondition:
		return question
	case n.Def != nil && n.Def.Work != nil:
		return lasting
	}
	r, known := c.roles[n.ID]
	if !known {
		r = roleByName(n.ID)
		// An action that is there for its outputs most often just works them out.
		if model := c.doc.Model(n.ID); r != question && model != nil && slices.ContainsFunc(model.Ports, isProduct) {
			r = instant
		}
		c.roles[n.ID] = r
	}
	if r == unclear && n.Kind == bough.KindAction {
		return lasting
	}
	return r
}

var progressPort = regexp.MustCompile(`(?i)error|result|status|feedback`)

// isProduct reports whether a port is an output that does more than tell how the action went.
func isProduct(port btxml.PortModel) bool {
	return port.Direction == bough.Output && !progressPort.MatchString(port.Name)
}

// asks reports whether a node is a condition, declared or by its name.
func (c *checker) asks(n *bough.Node) bool {
	if typeOf(n) == "Inverter" {
		return c.asks(n.Children[0])
	}
	return n.IsCondition() || len(n.Children) == 0 && n.Kind == bough.KindUnknown && c.roleOf(n) == question
}
