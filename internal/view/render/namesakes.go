package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough"
)

// Asides returns, for each leaf or subtree that shares its label with another, a few words
// that tell it apart, such as "goal: dock" or "in Recharge". The other places get none.
func (t Tree) Asides() []string {
	asides, ports := make([]string, len(t.Places)), t.tellingPorts()
	within := func(wanted func(*bough.Node) bool) func(int) string {
		return func(place int) string {
			for at := t.Places[place].Parent; at >= 0; at = t.Places[at].Parent {
				if n := t.Places[at].Node; wanted(n) {
					return cells.Truncate(strings.TrimSpace("in "+printable(n.Label())+" "+asides[at]), portColumns, "…")
				}
			}
			return ""
		}
	}
	clues := []func(place int) string{
		func(place int) string { return ports[place] },
		within(func(n *bough.Node) bool { return n.Kind == bough.KindSubTree }),
		within(func(n *bough.Node) bool { return n.Name != "" }),
	}
	for _, group := range t.namesakes() {
		for _, clue := range clues {
			addIfTelling(asides, group, clue)
		}
		numberTwins(asides, group)
	}
	return asides
}

// namesakes groups the leaves that share a label, and before them the subtrees that do.
func (t Tree) namesakes() (groups [][]int) {
	for _, roles := range [][]Role{{SubTree}, {Action, Condition}} {
		byLabel := map[string]int{}
		for i, p := range t.Places {
			if !slices.Contains(roles, RoleOf(p.Node)) {
				continue
			}
			at, known := byLabel[p.Node.Label()]
			if !known {
				at, groups = len(groups), append(groups, nil)
				byLabel[p.Node.Label()] = at
			}
			groups[at] = append(groups[at], i)
		}
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}

// tellingPorts gives each namesake the first of its ports that not all of them have alike.
func (t Tree) tellingPorts() []string {
	texts := make([]string, len(t.Places))
	for _, group := range t.namesakes() {
		counts := map[[2]string]int{}
		for _, place := range group {
			for _, port := range Ports(t.Places[place].Node) {
				counts[[2]string{port.Name, port.Value}]++
			}
		}
		for _, place := range group {
			ports := Ports(t.Places[place].Node)
			if i := slices.IndexFunc(ports, func(p bough.Attr) bool { return counts[[2]string{p.Name, p.Value}] < len(group) }); i >= 0 {
				texts[place] = cells.Truncate(portText(ports[i]), portColumns/2+4, "…")
			}
		}
	}
	return texts
}

// addIfTelling adds a clue to a group's asides, if more of them differ with it.
func addIfTelling(asides []string, group []int, clue func(place int) string) {
	without, with, longer := map[string]bool{}, map[string]bool{}, make([]string, len(group))
	for i, place := range group {
		longer[i] = strings.TrimSpace(asides[place] + " " + clue(place))
		without[asides[place]], with[longer[i]] = true, true
	}
	if len(with) > len(without) {
		for i, place := range group {
			asides[place] = longer[i]
		}
	}
}

func numberTwins(asides []string, group []int) {
	counts, numbers := map[string]int{}, map[string]int{}
	for _, place := range group {
		counts[asides[place]]++
	}
	for _, place := range group {
		if aside := asides[place]; counts[aside] > 1 {
			numbers[aside]++
			asides[place] = strings.TrimSpace(fmt.Sprintf("%s #%d", aside, numbers[aside]))
		}
	}
}
