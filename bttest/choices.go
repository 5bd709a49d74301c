package bttest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bough/bough"
)

func chooses(n *bough.Node) bool {
	return n.Def == bough.RandomFallback().Def || n.Def == bough.UtilityFallback().Def || n.Def == bough.RetryWithBackoff(0, 0, nil).Def
}

// assignChoices gives each node its queue. Nodes that one key finds share it.
func (c *casting[A]) assignChoices(program *bough.Program) {
	if len(c.scenario.Choices) == 0 {
		return
	}
	choosers, keys := namesOf(program, chooses), slices.Sorted(maps.Keys(c.scenario.Choices))
	queues := map[string]*[]int{}
	for _, key := range keys {
		queues[key] = new(c.scenario.Choices[key])
		if choosers.find(key) == nil {
			c.lacks(place{"choices", key}, "the tree has no RandomFallback, UtilityFallback or RetryWithBackoff %q%s", key, choosers.hint(key))
		}
	}
	c.choices = map[*bough.NodeInfo]*[]int{}
	for n, key := range choosers.assign(keys) {
		c.choices[n] = queues[key]
	}
}

func (p *Player) choose(t bough.Tick, possible []int) (child int, ok bool) {
	queue := p.choices[t.Node()]
	if queue == nil || len(*queue) == 0 {
		return 0, false
	}
	child, *queue = (*queue)[0]-1, (*queue)[1:]
	if !slices.Contains(possible, child) {
		t.Abort(fmt.Errorf("the scenario chooses child %d, which cannot be tried now", child+1))
	}
	return child, true
}
