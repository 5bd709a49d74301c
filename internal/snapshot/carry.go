package snapshot

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bough/bough/internal/analysis/identity"
)

// ErrOtherTree is why a snapshot that is whole cannot go on in a tree.
var ErrOtherTree = errors.New("the snapshot cannot go on in this tree")

// Remark is something to say about a node: why a run cannot go on, or what was lost in going on.
type Remark struct {
	Node int    // in the new tree, or identity.None if it is gone from there
	Path string // the labels down to a node that is gone
	Text string
}

// Error makes a refusal of a remark.
func (r *Remark) Error() string { return r.Text }

// Carried is a snapshot that has been put into the terms of another tree.
type Carried struct {
	*Instance
	// Became has the new index of each node of the old tree, or identity.None.
	Became []int
	// Changed has the nodes, by their new index, whose settings are not what they were.
	Changed map[int]bool
	Remarks []Remark
}

// Carry makes a snapshot fit a tree that may have been edited since. With goOn the run goes
// on where it was, and the error is a [*Remark] if it cannot safely. Without, it begins again,
// and only entries and lasting fields are kept. A snapshot with no outline must be of that very tree.
func Carry(saved *Instance, to Tree, goOn bool) (*Carried, error) {
	from := to
	if saved.Outline != nil {
		outlined, err := readOutline(saved.Outline)
		if err != nil {
			return nil, err
		}
		from = outlined
	}
	old, err := newRun(from, saved)
	if err != nil {
		return nil, err
	}
	c := &carrier{old: old, Carried: Carried{Instance: &Instance{Random: saved.Random, Paused: saved.Paused}}}
	c.now, _ = newRun(to, c.Instance)
	c.match()
	steps := []func(*Instance) *Remark{c.leaveRun, c.carryFields, c.carryEntries, c.sayStepsLeftOut}
	if goOn {
		steps = []func(*Instance) *Remark{c.carryCleanups, c.carryRunning, c.refuseCrowding, c.carryFields, c.carryEntries, c.refuseMovedSteps, c.sayStepsLeftOut}
	}
	for _, step := range steps {
		if refusal := step(saved); refusal != nil {
			return nil, refusal
		}
	}
	return &c.Carried, nil
}

type carrier struct {
	Carried
	old, now *run
	was      []int // the inverse of Became
	// restarted has the running nodes that begin afresh.
	restarted map[int]bool
	// tipIn gives each running node of the old tree a running tip beneath it.
	tipIn map[int]int
}

// match pairs the nodes. One that does its own work must also have kept its type.
func (c *carrier) match() {
	c.Became = identity.Match(c.old.forMatching(), c.now.forMatching())
	c.was = slices.Repeat([]int{identity.None}, len(c.now.Tree))
	c.Changed, c.restarted, c.tipIn = map[int]bool{}, map[int]bool{}, map[int]int{}
	for old, now := range c.Became {
		if now == identity.None {
			continue
		}
		if c.old.Tree[old].Type != c.now.Tree[now].Type && (c.now.isLeaf(now) || c.now.Tree[now].Steers) {
			c.Became[old] = identity.None
			continue
		}
		c.was[now] = old
		if c.old.Tree[old].Settings != c.now.Tree[now].Settings {
			c.Changed[now] = true
		}
	}
}

// about returns a remark on a node of the old tree.
func (c *carrier) about(old int, format string, args ...any) *Remark {
	remark := &Remark{Node: c.Became[old], Text: fmt.Sprintf(format, args...)}
	if remark.Node == identity.None {
		remark.Path = c.old.path(old, c.old.parents)
	}
	return remark
}

func (c *carrier) say(remark *Remark) { c.Remarks = append(c.Remarks, *remark) }

func (c *carrier) isChanged(old int) bool { return c.Changed[c.Became[old]] }

func (c *carrier) leaveRun(*Instance) *Remark {
	for _, tip := range c.old.tips() {
		c.say(c.about(tip, "it was running, and the tree starts from its beginning"))
	}
	for n, isCleanup := range c.old.cleanup {
		if isCleanup && !c.old.cleanup[c.old.parents[n]] {
			c.say(c.about(n, "it was running as cleanup, which is left unfinished"))
		}
	}
	return nil
}

// carryCleanups lets cleanup go on only in a branch that has the same nodes as before.
func (c *carrier) carryCleanups(saved *Instance) *Remark {
	for n, isCleanup := range c.old.cleanup {
		if !isCleanup {
			continue
		}
		now, parent := c.Became[n], c.Became[c.old.parents[n]]
		if now == identity.None || parent != c.now.parents[now] || c.now.Tree[now].End-now != c.old.Tree[n].End-n {
			return c.about(n, "it is cleanup that was under way, and it has changed")
		}
		if !c.old.cleanup[c.old.parents[n]] && !(c.now.Tree[parent].CleansUp && c.now.lastChild(parent) == now) {
			return c.about(n, "it was running as cleanup, and is none now")
		}
		if c.old.cleanup[c.old.parents[n]] && now-parent != n-c.old.parents[n] {
			return c.about(n, "it is part of cleanup that was under way, and it has moved")
		}
		c.now.cleanup[now] = true
	}
	for _, n := range saved.Running {
		if c.old.cleanup[n] {
			c.Running = append(c.Running, c.Became[n])
		}
	}
	return nil
}

func (c *carrier) carryRunning(*Instance) *Remark {
	tips := c.old.tips()
	for _, tip := range tips {
		if c.Became[tip] == identity.None {
			return c.about(tip, "it was running, and is no longer in the tree")
		}
		for n := tip; n != identity.None; n = c.old.parents[n] {
			c.tipIn[n] = tip
		}
		c.restartStrangersAbove(tip)
	}
	for _, tip := range tips {
		now := c.highestRestarted(c.Became[tip])
		if c.now.isLeaf(now) && c.isChanged(tip) && !c.now.Tree[now].Adapts {
			c.restarted[now] = true
		}
		if c.restarted[now] && !c.now.running[now] {
			c.add(Field{Node: now, Name: WaitingField})
		}
		if c.restarted[now] {
			c.say(c.about(tip, "it was running, and starts afresh since %s", c.whyRestarted(now)))
		}
		c.now.markRunning(now)
	}
	for n, running := range c.now.running {
		if running && (c.now.isLeaf(n) || c.now.Tree[n].Steers) {
			c.Running = append(c.Running, n)
		}
	}
	return nil
}

// refuseCrowding refuses nodes that ran side by side, and now have a parent that runs one child at a time.
func (c *carrier) refuseCrowding(*Instance) *Remark {
	for n, running := range c.now.running {
		if !running || c.now.Tree[n].Concurrent {
			continue
		}
		children := c.now.runningChildren(n)
		if old := c.was[n]; len(children) > 1 && (old == identity.None || !c.now.Tree[n].Steers || len(c.old.runningChildren(old)) < len(children)) {
			return &Remark{Node: children[1], Text: "it was running beside " + c.now.Tree[children[0]].label() + ", and cannot here"}
		}
	}
	return nil
}

// restartStrangersAbove finds the Controllers above a running node that were not above it before.
// They have no state to go on with, so they begin afresh, with all that is beneath them.
func (c *carrier) restartStrangersAbove(tip int) {
	for n := c.now.parents[c.Became[tip]]; n != identity.None; n = c.now.parents[n] {
		if old := c.was[n]; c.now.Tree[n].Steers && (old == identity.None || !c.old.contains(old, tip)) {
			c.restarted[n] = true
		}
	}
}

func (c *carrier) highestRestarted(from int) int {
	highest := from
	for n := from; n != identity.None; n = c.now.parents[n] {
		if c.restarted[n] {
			highest = n
		}
	}
	return highest
}

func (c *carrier) whyRestarted(n int) string {
	if c.now.isLeaf(n) {
		return "its settings have changed"
	}
	return "it is now under " + c.now.Tree[n].Type
}

func (c *carrier) carryEntries(saved *Instance) *Remark {
	for _, e := range saved.Entries {
		if e.Node != nil && c.Became[*e.Node] == identity.None {
			c.say(c.about(*e.Node, "it is no longer in the tree, and its entry %q is dropped", e.Name))
			continue
		}
		if e.Node != nil {
			e.Node = new(c.Became[*e.Node])
		}
		c.Entries = append(c.Entries, e)
	}
	return nil
}

// refuseMovedSteps refuses an edit that moves a step across the place where the run is.
func (c *carrier) refuseMovedSteps(*Instance) *Remark {
	before, after := c.old.progress(), c.now.progress()
	for now, old := range c.was {
		switch {
		case old == identity.None || !c.now.Tree[now].IsStep || c.now.cleanup[now]:
		case before[old] == passed && after[now] != passed && c.Changed[now]:
			c.say(c.about(old, "it will run, though the run was past one like it with other settings"))
		case before[old] == passed && after[now] != passed:
			return c.about(old, "the run was past it, and would now run it again")
		case before[old] == ahead && after[now] == passed:
			return c.about(old, "the run had yet to come to it, and would now leave it out")
		}
	}
	return nil
}

func (c *carrier) sayStepsLeftOut(*Instance) *Remark {
	before := c.old.progress()
	for now, after := range c.now.progress() {
		switch old := c.was[now]; {
		case after != passed || !c.now.Tree[now].IsStep || c.now.cleanup[now]:
		case old == identity.None || before[old] == ahead:
			c.say(&Remark{Node: now, Text: "it is new here, and is left out, since the run is past it"})
		case c.Changed[now]:
			c.say(&Remark{Node: now, Text: "it has changed, and is not run again, since the run is past it"})
		}
	}
	return nil
}
