package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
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
		question: "is are was has have can should shall would if check needs at in near not no",
		instant: `set get clear reset init initialize log print echo publish pub send add append remove increment
			calc calculate convert transform extract filter store save load update create select choose report
			cancel enable disable toggle switch configure setup modify change look truncate control detect`,
		lasting: `move go goto navigate drive walk fly follow approach patrol chase flee explore search wander
			dock undock charge recharge spin rotate wait sleep pick place grasp attack land takeoff
			open close enter exit leave return lift lower raise turn push pull grab release drop fetch deliver carry
			climb run jump eat clean scan inspect perform execute`,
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
	"is": question, "low": question, "full": question, "empty": question, "ready": question, "safe": question,
	"visible": question, "valid": question, "available": question, "reached": question, "detected": question, "found": question,
	"detect": instant, "action": lasting, "task": lasting, "work": lasting,
	"blackboard": instant, "reader": instant, "writer": instant, "selector": instant, "publisher": instant,
}

// placeholder matches the names of sketches: A, B2. C often stands for a condition.
var placeholder = regexp.MustCompile(`^[ABD-Z]\d*$`)

func roleByName(id string) role {
	if placeholder.MatchString(id) {
		return lasting
	}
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
	switch model := c.doc.Model(n.ID); {
	case n.Kind == bough.KindCondition:
		return question
	case analysis.Facts(n).Instant, model != nil && model.Instant:
		return instant
	case n.Def != nil && n.Def.Work != nil:
		return lasting
	}
	r := c.roleOfID(n.ID)
	if r == lasting && n.Kind == bough.KindUnknown && setsPoint(n) {
		r = unclear
	}
	// One type of node may stand for many things, which their names tell apart.
	if n.Name != "" && r != question && r != instant {
		if named := roleByName(n.Name); named == instant || r == unclear {
			r = named
		}
	}
	if r == unclear && (n.Kind == bough.KindAction || c.working[n]) {
		return lasting
	}
	return r
}

var motion = regexp.MustCompile(`^(?i:move|go)`)

// setsPoint reports whether a leaf tells a motion in plain numbers, as MoveHead pitch="0.3"
// does. Users' leaves of that form mostly send one command and return.
func setsPoint(n *bough.Node) bool {
	return motion.MatchString(n.ID) && slices.ContainsFunc(n.Attrs, func(attr bough.Attr) bool { return storedType(attr.Value) != "" })
}

func (c *checker) isLong(leaf *bough.Node) bool { return c.roleOf(leaf) == lasting }

func (c *checker) roleOfID(id string) role {
	r, known := c.roles[id]
	if !known {
		r = roleByName(id)
		// An action that is there for its outputs most often just works them out.
		if model := c.doc.Model(id); r != question && model != nil && slices.ContainsFunc(model.Ports, isProduct) {
			r = instant
		}
		c.roles[id] = r
	}
	return r
}

// markWork marks the leaves whose place says that they are work, and no
// guard: the last of a reactive node's Sequence that begins with a question,
// and those that must all succeed side by side.
func (c *checker) markWork(n *bough.Node) {
	switch policy := analysis.Facts(n).Ports.SuccessPolicy; {
	case isReactive(n, facts.Finished):
		for _, child := range n.Children {
			if isSequence(child) && c.asks(child.Children[0]) {
				c.working[child.Children[len(child.Children)-1]] = true
			}
		}
	case policy != "" && analysis.Is(n, policy, bough.SuccessAll):
		for _, child := range n.Children {
			c.working[child] = true
		}
	}
}

var progressPort = regexp.MustCompile(`(?i)error|result|feedback|^status$`)

// isProduct reports whether a port is an output that does more than tell how the action went.
func isProduct(port btxml.PortModel) bool {
	return port.Direction == bough.Output && !progressPort.MatchString(port.Name)
}

// asks reports whether a node is a condition, declared or by its name.
func (c *checker) asks(n *bough.Node) bool {
	if analysis.Facts(n).Restates && len(n.Children) == 1 {
		return c.asks(n.Children[0])
	}
	return n.IsCondition() || len(n.Children) == 0 && n.Kind == bough.KindUnknown && c.roleOf(n) == question
}
