package explore_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/nav2"
)

// grower makes random trees with every built-in node, and with leaves that have no code yet.
//
// Scripts write the entries n, k and p. The host writes the number h, the word w and the flag b.
// Leaves write the number o and the word e through the ports out and say, and read the port in.
type grower struct {
	*rand.Rand
	setting
}

// setting is what a user has said of the entries, and what kind of values they get.
type setting struct {
	// modelled and typed say that a model or Go code declares the ports.
	modelled, typed bool
	// given says that o and e have a first value, and ranged that o, e and h have domains.
	given, ranged bool
	// spelt says that numbers may come as text or as truth values, which some scripts refuse.
	spelt bool
	// data is in how many tenths of the places entries come in.
	data   int
	period time.Duration
}

func newGrower(seed int, stream uint64) grower {
	r := rand.New(rand.NewPCG(uint64(seed), stream))
	ports := r.IntN(3)
	return grower{r, setting{
		modelled: ports == 1, typed: ports == 2, given: r.IntN(3) > 0, ranged: r.IntN(4) == 0, spelt: r.IntN(4) == 0,
		data: pick(r, []int{0, 3, 5, 7, 7}), period: pick(r, []time.Duration{0, 0, 0, 100 * time.Millisecond}),
	}}
}

func (g grower) usesData() bool { return g.IntN(10) < g.data }

func (g grower) tree() *bough.Node {
	switch way := g.IntN(8); {
	case way < 2:
		guarded := pick(g.Rand, controls[:4])(bare("C"), g.branch(1+g.IntN(2)))
		return pick(g.Rand, controls[2:4])(guarded, g.branch(1+g.IntN(2)))
	case way < 4 && g.data > 0:
		return pick(g.Rand, controls[:4])(g.decorate(g.writer()), g.reader(), g.branch(1))
	case way == 4 && g.data > 0:
		return bough.Sequence(g.giver(), g.passer(), g.branch(1))
	}
	return g.branch(2 + g.IntN(3))
}

func (g grower) branch(leaves int) (n *bough.Node) {
	if leaves == 1 {
		n = g.leaf()
	} else {
		left := 1 + g.IntN(leaves-1)
		children := []*bough.Node{g.branch(left), g.branch(leaves - left)}
		if g.IntN(5) == 0 {
			children = append(children, g.branch(1))
		}
		n = g.control(children)
	}
	if g.IntN(3) == 0 {
		return g.decorate(n)
	}
	return n
}

// bare is a leaf as a file gives it. C, D and See are conditions.
func bare(id string) *bough.Node {
	if id == "C" || id == "D" || id == "See" {
		return &bough.Node{ID: id, Kind: bough.KindCondition}
	}
	return &bough.Node{ID: id, Kind: bough.KindAction}
}

func (g grower) leaf() *bough.Node {
	if g.usesData() {
		return pick(g.Rand, []func() *bough.Node{g.writer, g.reader, g.reader, g.passer, g.changer})()
	}
	return pick(g.Rand, []*bough.Node{
		bare("A"), bare("A"), bare("A"), bare("B"), bare("B"), bare("B"), bare(quick), bare("A").Urgent(), bare("C"), bare("C"), bare("D"),
		bough.Sleep(200 * time.Millisecond), bough.Debounce(100*time.Millisecond, bare("C")),
		pick(g.Rand, []*bough.Node{bough.AlwaysSuccess(), bough.AlwaysFailure()}),
	})
}

func (g grower) writer() *bough.Node {
	n := bare(pick(g.Rand, []string{"A", "A", "B", quick, counting, "See"}))
	if g.typed {
		n = pick(g.Rand, typedActions)
	}
	if g.IntN(4) == 0 && n.ID != counting {
		return n.With("say", "{e}")
	}
	return n.With("out", "{o}")
}

func (g grower) passer() *bough.Node {
	value := pick(g.Rand, []any{"{p}", "{p}", "{p}", "{o}", "{o}", "{h}", "5", "5.0", 5})
	return bare(pick(g.Rand, []string{"A", "B", "C", counting})).With("in", value)
}

func (g grower) reader() *bough.Node {
	if g.IntN(10) == 0 {
		return bough.WasEntryUpdated(pick(g.Rand, []string{"h", "o", "n"}))
	}
	return bough.ScriptCondition(g.question()).Named(pick(g.Rand, []string{"S", "U"}))
}

// giver writes the entry that only leaves read.
func (g grower) giver() *bough.Node {
	return pick(g.Rand, []*bough.Node{
		bough.SetBlackboard("p", pick(g.Rand, []any{"5", 5, 5.0, "{h}", "{w}"})), bough.Script("p := " + pick(g.Rand, []string{"5", "5.0", "'5'"})),
	}).Named("Give")
}

func (g grower) changer() *bough.Node {
	return pick(g.Rand, []*bough.Node{
		bough.Script(g.effect()), bough.Script(g.effect()), bough.Script(g.effect()),
		g.giver(),
		bough.SetBlackboard(pick(g.Rand, []string{"o", "n"}), pick(g.Rand, []any{"1", 0, "{h}", "{n}"})),
		bough.SetBlackboard("e", pick(g.Rand, []any{"idle", "{w}"})),
		bough.UnsetBlackboard(pick(g.Rand, []string{"o", "e", "p", "h", "w"})),
	})
}

func (g grower) question() string {
	number := pick(g.Rand, []string{"o", "o", "o", "h", "h", "n", "@h"})
	comparison := fmt.Sprint(number, pick(g.Rand, []string{" == ", " != ", " < ", " >= ", " > "}), pick(g.Rand, []string{"0", "1", "1", "2", "1.5"}))
	switch g.IntN(14) {
	case 0:
		return "(" + g.question() + ")" + pick(g.Rand, []string{" && ", " || "}) + comparison
	case 1, 2:
		return "isSet(o) && o " + pick(g.Rand, []string{"== 0", "> 1", "!= 1"})
	case 3:
		return pick(g.Rand, []string{number, "!" + number, number + " ? 1 : 0", "0 < " + number + " <= 1", number + " == '1'", number + " + 1 > 2", "o == h"})
	case 4:
		return pick(g.Rand, []string{"e == 'idle'", "e != 'busy'", "e == ''", "isSet(e)", "!isSet(o)"})
	case 5:
		return pick(g.Rand, []string{"isSet(w) && w == 'idle'", "!isSet(w) || w != 'busy'", "b", "w > 1", "w ? 1 : 0", "e == 1"})
	}
	return comparison
}

func (g grower) effect() string {
	return pick(g.Rand, []string{
		"n := 1 - n", "n := h", "n := o", "n := 0", "o := 0", "o := 1", "o := o", "o := 0.5", "o := '2'", "e := 'idle'", "n := h > 1 ? 1 : 0",
		"p := 5", "p := '5'", "p := 5.0", "p := n", "unread := 1; unread += 1",
	})
}

func (g grower) control(children []*bough.Node) *bough.Node {
	if g.usesData() && g.IntN(2) == 0 {
		return g.steered(children)
	}
	n := pick(g.Rand, controls)(children...)
	if g.IntN(4) == 0 {
		n = pick(g.Rand, []*bough.Node{
			bough.AsyncSequence(children...), bough.TryCatch(children...), nav2.RoundRobin(false, children...),
			bough.Parallel(bough.SuccessOne, bough.FailureAll, children...), bough.RandomFallback(children...), {ID: "Gate", Children: children},
		})
	}
	if g.IntN(3) == 0 {
		return n.Named("G")
	}
	return n
}

// steered returns a control node that goes by an entry.
func (g grower) steered(children []*bough.Node) *bough.Node {
	switch g.IntN(8) {
	case 0:
		return nav2.PauseResumeController("{b}", children...)
	case 1:
		return nav2.PersistentSequence("{k}", children...)
	case 2:
		return bough.UtilityFallback(children[0].Score("n"), children[1].Score(0.5))
	}
	variable, cases := pick(g.Rand, []string{"{o}", "{h}"}), []any{1, 0, 2, 1.5, -3, true}
	if g.IntN(2) == 0 {
		variable, cases = pick(g.Rand, []string{"{e}", "{w}"}), []any{"idle", "busy", "1", "true", "up", "down"}
	}
	cases = cases[:pick(g.Rand, []int{2, 2, 2, 2, 3, 4, 5, 6})]
	for len(children) <= len(cases) {
		children = append(children, pick(g.Rand, []*bough.Node{bough.AlwaysSuccess(), bough.AlwaysFailure(), bare("B")}))
	}
	return bough.Switch(variable, cases, children[:len(cases)+1]...)
}

func (g grower) decorate(n *bough.Node) *bough.Node {
	if !g.usesData() {
		return pick(g.Rand, append([]*bough.Node{
			bough.ForceFailure(n), bough.RetryWithBackoff(2, 100*time.Millisecond, n), bough.RetryUntilSuccessful(3, n), {ID: "Gate", Children: []*bough.Node{n}},
		}, applied(decorators, n)...))
	}
	return pick(g.Rand, []*bough.Node{
		n.FailureIf(g.question()), n.SuccessIf(g.question()), n.SkipIf(g.question()), n.While(g.question()), bough.Precondition(g.question(), bough.Failure, n),
		n.OnSuccess(g.effect()), n.OnFailure(g.effect()), n.Post(g.effect()), n.OnHalted(g.effect()),
		bough.ForceSuccess(n), bough.RetryUntilSuccessful(2, n), bough.SkipUnlessUpdated("o", n), g.call(n), g.call(n),
		pick(g.Rand, []*bough.Node{bough.Loop[int]("5;1", "{p}", n), bough.Loop[float64]("5", "{p}", n), bough.Loop[string]("5", "{p}", n), bough.Loop[bool]("true", "{p}", n)}),
	})
}

func applied(wrappers []func(*bough.Node) *bough.Node, n *bough.Node) (wrapped []*bough.Node) {
	for _, wrap := range wrappers {
		wrapped = append(wrapped, wrap(n))
	}
	return wrapped
}

// call makes a subtree of a branch, with some of its entries its own, or other ones.
func (g grower) call(n *bough.Node) *bough.Node {
	call := bough.SubTree("Part", n)
	return pick(g.Rand, []*bough.Node{
		call.With("o", "{o}").With("e", "{e}").With("h", "{h}").With("n", "0"),
		call.Autoremap().With("o", "0").With("e", "idle"), call.Autoremap().With("n", "{h}"), call.Autoremap().With("h", "{o}"),
		call.Autoremap().With("h", 1), call.Autoremap().With("p", pick(g.Rand, []any{"5", 5, "{n}"})), call.Autoremap().With("e", "{w}"),
	})
}

// edit changes one node, so that the two trees are often alike or nearly so.
func (g grower) edit(n *bough.Node) *bough.Node {
	if children := slices.Clone(n.Children); len(children) > 0 && g.IntN(4) > 0 {
		i := g.IntN(len(children))
		children[i] = g.edit(children[i])
		return n.Over(children...)
	}
	switch way := g.IntN(10); {
	case n.Name == "Give":
		return g.giver()
	case way < 3 && len(n.Children) == 0 && n.Def != nil && n.Def.Builtin:
		return pick(g.Rand, []*bough.Node{g.reader(), g.changer()})
	case way < 2 && len(n.Children) > 1 && len(n.Children) <= 3:
		return g.control(n.Children)
	case way < 2:
		return g.decorate(n)
	case way < 5 && g.data > 0:
		return pick(g.Rand, []*bough.Node{bough.Sequence(g.changer(), n), n.Post(g.effect()), g.call(n), bough.IfThenElse(g.reader(), n, n)})
	}
	// These make no difference to a scenario's leaves, though they may to real ones.
	d := bare("D")
	return pick(g.Rand, []*bough.Node{
		bough.Inverter(bough.Inverter(n)), bough.Sequence(n), bough.ReactiveFallback(n, bough.AlwaysFailure()),
		bough.Sequence(bough.ForceSuccess(d), n), bough.IfThenElse(d, n, n), bough.ParallelCount(1, 1, n),
		bough.Timeout(time.Minute, bough.Timeout(time.Minute, n)), bough.RetryUntilSuccessful(1, n),
		bough.Parallel(bough.SuccessAll, bough.FailureOne, n), bough.ReactiveSequence(bough.ForceSuccess(d), n),
	})
}

var firstValues = map[string]any{"n": 0, "k": 0, "o": 0, "e": "idle"}

var domains = map[string][]any{"o": {1, 2}, "e": {"idle", "busy"}, "h": {0, 1, 2.5}}

var models = func() *btxml.Document {
	const ports = `<output_port name="out"/><output_port name="say"/><input_port name="in"/>`
	text := `<root BTCPP_format="4"><TreeNodesModel>`
	for _, id := range []string{"A", "B", quick} {
		text += fmt.Sprintf(`<Action ID="%s">%s</Action>`, id, ports)
	}
	for _, id := range []string{"C", "See"} {
		text += fmt.Sprintf(`<Condition ID="%s">%s</Condition>`, id, ports)
	}
	text += `<Action ID="` + counting + `"><input_port name="in" type="unsigned"/><output_port name="out" type="int"/></Action>`
	doc, _ := btxml.ReadText("models.xml", text+"</TreeNodesModel></root>")
	return doc
}()

// rootEntries returns the names of those that the trees use.
func rootEntries(roots ...*bough.Node) map[string]bool {
	names := map[string]bool{}
	for _, root := range roots {
		outline, err := bough.Outline(root)
		if err != nil {
			continue // the search will say so too
		}
		for _, n := range outline.Nodes() {
			for _, use := range analysis.Entries(n.Node) {
				if subtree, name := n.Entry(use.Key); subtree == nil && use.Access != analysis.Mentions {
					names[name] = true
				}
			}
		}
	}
	return names
}

// options says no more than the setting does, and leaves the rest to the search.
func (s setting) options(roots ...*bough.Node) btverify.Options {
	o := btverify.Options{Period: s.period, MaxStates: 500, MaxTime: *eachSearch, MaxMemory: 256 << 10, Blackboard: map[string]any{}, Domains: map[string][]any{}}
	for name := range rootEntries(roots...) {
		if value, has := firstValues[name]; has && (s.given || name == "n" || name == "k") {
			o.Blackboard[name] = value
		}
		if domain, has := domains[name]; has && s.ranged || name == "p" {
			o.Domains[name] = domain
		}
	}
	if s.modelled {
		o.Files = []*btxml.Document{models}
	}
	if hasLabel(quick, roots...) {
		o.Results = map[string][]bough.Status{quick: {bough.Success, bough.Failure}}
	}
	return o
}

func hasLabel(label string, roots ...*bough.Node) bool {
	return contains(bough.Sequence(roots...), func(n *bough.Node) bool { return n.Label() == label })
}

func TestRandomTreesHaveEveryNode(t *testing.T) {
	missing := map[*bough.Def]string{}
	for _, def := range bough.Builtins() {
		missing[def] = def.ID
	}
	for _, n := range nav2.Nodes() {
		missing[n.Def] = n.ID
	}
	maps.DeleteFunc(missing, func(_ *bough.Def, id string) bool { return id == "Selector" }) // another name for Fallback
	for seed := range 3000 {
		newGrower(seed, 0).tree().Rewrite(func(n *bough.Node) *bough.Node {
			delete(missing, n.Def)
			return n
		})
	}
	for _, id := range missing {
		t.Errorf("no tree has a %s", id)
	}
}
