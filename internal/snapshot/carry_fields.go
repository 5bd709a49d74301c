package snapshot

import (
	"slices"
	"strings"

	"github.com/bough/bough/internal/analysis/identity"
)

func (c *carrier) add(f Field) {
	c.Fields = append(c.Fields, f)
	c.now.fields[f.Node] = append(c.now.fields[f.Node], f)
}

// goesOn reports whether a node of the new tree is in the same run of its own as before.
func (c *carrier) goesOn(n int) bool {
	return n != identity.None && (c.now.running[n] && !c.restarted[n] || c.now.cleanup[n])
}

func (c *carrier) carryFields(*Instance) *Remark {
	for old, now := range c.Became {
		if len(c.old.fields[old]) == 0 && !c.goesOn(now) {
			continue
		}
		if now == identity.None {
			c.sayStateIsDropped(old)
			continue
		}
		fields, misfit := c.fitFields(old)
		if misfit != "" && c.goesOn(now) {
			return c.about(old, "it was running, and cannot go on since %s", misfit)
		}
		if misfit != "" {
			c.say(c.about(old, "what it remembered is dropped, since %s", misfit))
		}
		for _, f := range fields {
			c.add(f)
		}
	}
	return nil
}

func (c *carrier) sayStateIsDropped(old int) {
	if slices.ContainsFunc(c.old.fields[old], isOwnField) {
		c.say(c.about(old, "it is no longer in the tree, and what it remembered is dropped"))
	}
}

// isOwnField is false for what the engine keeps about a node's run.
func isOwnField(f Field) bool { return !strings.HasPrefix(f.Name, "@") && f.Name != ActedField }

// fitFields returns the fields that a node keeps, or else why they do not fit it.
func (c *carrier) fitFields(old int) (fields []Field, misfit string) {
	now := c.Became[old]
	node := &c.now.Tree[now]
	for _, f := range c.old.fields[old] {
		i := slices.IndexFunc(node.Variables, func(v Variable) bool { return v.Name == f.Name })
		f.Node = now
		switch {
		case i >= 0 && c.keeps(now, node.Variables[i]) && c.isOfOtherWork(old, node.Variables[i]):
			return nil, "what is beneath it has changed"
		case i >= 0 && node.Variables[i].isTimerOfNoLength():
		case i >= 0 && c.keeps(now, node.Variables[i]):
			fields = append(fields, f.stretched(node.Variables[i].Length))
		case i < 0 && isOwnField(f):
			c.say(c.about(old, "it has no field %s any more, and that is dropped", f.Name))
		case i < 0 && c.goesOn(now) && strings.HasPrefix(f.Name, "@"):
			fields = append(fields, f)
		}
	}
	if len(fields) == 0 && !c.goesOn(now) {
		return nil, ""
	}
	countsItems := slices.ContainsFunc(fields, func(f Field) bool { return f.Counts == Items })
	if countsItems && c.isChanged(old) {
		return nil, "its settings have changed"
	}
	if !node.Steers {
		return fields, ""
	}
	if !c.goesOn(now) && slices.ContainsFunc(node.Variables, isResult) {
		c.sayNewStepsBeneath(now)
	}
	moves := c.childMoves(old)
	switch {
	case moves.areNone():
		return fields, ""
	case countsItems || !node.Adapts:
		return nil, "its children have changed"
	}
	return moves.apply(c.withZeroPlace(now, fields))
}

func (c *carrier) keeps(n int, v Variable) bool {
	switch {
	case v.Name == CleaningField && !c.now.isLeaf(n):
		return c.now.cleanup[c.now.lastChild(n)]
	case v.Life == UntilReleased:
		return c.goesOn(n) || c.goesOn(c.now.parents[n])
	}
	return v.Life == UntilReset || c.goesOn(n)
}

// isResult is true of a field that may stand for work that was done, as a RunOnce's does.
func isResult(v Variable) bool {
	return v.Life != OneRun && v.Counts == "" && !v.IsTimer && v.Name != CleaningField
}

// isOfOtherWork reports whether what an idle parent remembers is about leaves that it no longer has.
// A result holds only for leaves that are unchanged. A timer, which at worst delays, outlasts their settings.
func (c *carrier) isOfOtherWork(old int, v Variable) bool {
	now := c.Became[old]
	if c.now.isLeaf(now) || c.goesOn(now) || !v.IsTimer && !isResult(v) {
		return false
	}
	return !slices.ContainsFunc(c.Became[old+1:c.old.Tree[old].End], func(heir int) bool {
		return c.now.contains(now, heir) && c.now.isLeaf(heir) && (v.IsTimer || !c.Changed[heir])
	})
}

func (c *carrier) sayNewStepsBeneath(parent int) {
	for n := parent + 1; n < c.now.Tree[parent].End; n++ {
		if old := c.was[n]; c.now.Tree[n].IsStep && (!c.old.contains(c.was[parent], old) || c.Changed[n]) {
			c.say(&Remark{Node: n, Text: "it is new here, and the " + c.now.Tree[parent].Type + " above it remembers a run without it"})
		}
	}
}

// isTimerOfNoLength is true of a timer that its node is better off without: to a Timeout, zero is no limit.
func (v Variable) isTimerOfNoLength() bool { return v.IsTimer && v.Length != nil && *v.Length == 0 }

// stretched gives a timer that has yet to expire what it would have left, had it been started with another length.
func (f Field) stretched(length *int64) Field {
	if f.Length != nil && length != nil && len(f.Words) == 1 && f.Words[0] > 0 {
		f.Words = []int64{max(f.Words[0]-*f.Length+*length, 0)}
	}
	return f
}

// withZeroPlace spells out that a running node is at its first child, which may no longer be the first.
func (c *carrier) withZeroPlace(n int, fields []Field) []Field {
	for _, v := range c.now.Tree[n].Variables {
		isSaved := slices.ContainsFunc(fields, func(f Field) bool { return f.Name == v.Name })
		if v.Counts == Child && !isSaved && c.goesOn(n) {
			fields = append(fields, Field{Node: n, Name: v.Name, Counts: Child, Words: []int64{0}})
		}
	}
	return fields
}

// childMoves says where each child of a node has gone.
type childMoves struct {
	to       []int // by the old position, the new one or None
	children int   // how many it has now
}

func (c *carrier) childMoves(old int) (moves childMoves) {
	now := c.Became[old]
	var children []int
	for _, child := range c.now.children(now) {
		children = append(children, child)
	}
	moves.children = len(children)
	if c.old.lastChild(old) == old+1 && len(children) == 1 {
		moves.to = []int{0}
		return moves
	}
	for _, child := range c.old.children(old) {
		position := identity.None
		if heir := c.heirWithin(child, now); heir != identity.None {
			after, _ := slices.BinarySearch(children, heir+1)
			position = after - 1
		}
		moves.to = append(moves.to, position)
	}
	return moves
}

// heirWithin returns a node beneath parent that came from the old branch: the running one, if there is one.
func (c *carrier) heirWithin(branch, parent int) int {
	isWithin := func(n int) bool { return n != parent && c.now.contains(parent, n) }
	if tip, runs := c.tipIn[branch]; runs && isWithin(c.Became[tip]) {
		return c.Became[tip]
	}
	for _, heir := range c.Became[branch:c.old.Tree[branch].End] {
		if isWithin(heir) {
			return heir
		}
	}
	return identity.None
}

func (m childMoves) areNone() bool {
	for from, to := range m.to {
		if from != to {
			return false
		}
	}
	return len(m.to) == m.children
}

// apply renumbers the children in fields. The node must not have lost the one that it
// is at, nor one that it has marked, which its other counters may have counted.
func (m childMoves) apply(fields []Field) (_ []Field, misfit string) {
	const lost = "a child that it had come to is gone, or is now part of another"
	arrivals := map[int]int{}
	for _, to := range m.to {
		arrivals[to]++
	}
	for i, f := range fields {
		switch {
		case f.Counts == Child && len(f.Words) == 1:
			at := f.Words[0]
			if at < 0 || at >= int64(len(m.to)) || m.to[at] == identity.None {
				return nil, lost
			}
			fields[i].Words = []int64{int64(m.to[at])}
		case f.Counts == Children:
			moved := Field{Words: make([]int64, (m.children+63)/64)}
			for from, to := range m.to {
				if !f.hasBit(from) {
					continue
				}
				if to == identity.None || arrivals[to] > 1 {
					return nil, lost
				}
				moved.Words[to/64] |= 1 << (to % 64)
			}
			fields[i].Words = moved.Words
		}
	}
	return fields, ""
}
