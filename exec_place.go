package bough

// Nodes of which only one path can run at a time share a word of the instance, their
// place. It holds the mark of the deepest running node on that path, or zero. Marks
// rise in the order of Program.Nodes, so those of a node and all beneath it are one range.

// Each node has a few marks, which say how it runs. They are offsets from its first.
const (
	acting  = iota // as any running node
	waiting        // an action that has yet to begin, since displaced work is in its way
	hasty          // an action that began before its rival had stopped, and so must begin again

	marksPerNode = 4
)

// markOf returns the first mark of the node at an index.
func markOf(index int) int64 { return int64(index+1) * marksPerNode }

// marks is a range of marks, or of any values of a word.
type marks struct{ first, count int64 }

// marksOf returns the marks of the nodes from the index first up to end.
func marksOf(first, end int) marks { return marks{markOf(first), markOf(end) - markOf(first)} }

// only is the range of one value.
func only(value int64) marks { return marks{value, 1} }

func (r marks) has(word int64) bool { return uint64(word-r.first) < uint64(r.count) }

func (r marks) end() int64 { return r.first + r.count }

// mark is what the node's place holds while the node is acting.
func (n *NodeInfo) mark() int64 { return n.marks.first }

// marksAfter returns the marks of the children that come after child.
func (n *NodeInfo) marksAfter(child *node) marks { return marksOf(child.End, n.End) }

// marked returns the node that a mark belongs to.
func (p *Program) marked(mark int64) *node { return p.nodes[mark/marksPerNode-1] }

// IsRunning reports whether a node of the instance's tree is running.
func (m *Instance) IsRunning(n *NodeInfo) bool { return n.marks.has(m.words[n.place]) }

func (m *Instance) isWaiting(n *node) bool { return m.words[n.place] == n.mark()+waiting }

// anyRunning reports whether test holds for a running leaf or Controller at or beneath n.
// It leaves out cleanup, which runs by itself.
func (m *Instance) anyRunning(n *node, test func(*node) bool) bool {
	if !m.IsRunning(n) {
		return false
	}
	deepest := m.code.marked(m.words[n.place])
	if test(deepest) {
		return true
	}
	for _, child := range deepest.Children {
		if !m.isCleanup(child) && m.anyRunning(child, test) {
			return true
		}
	}
	return false
}

// onlyWaits reports whether n is running for no other reason than that actions beneath it wait to begin.
func (m *Instance) onlyWaits(n *node) bool {
	return m.IsRunning(n) && !m.anyRunning(n, func(n *node) bool {
		if n.control != nil {
			return !n.control.census(m).anyRunning()
		}
		return !m.isWaiting(n)
	})
}
