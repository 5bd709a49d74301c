package render

// Direction is the way that a tree grows from its root.
type Direction string

// The directions. Any other value picks Down if that fits a page's width, and else Right.
const (
	Down  Direction = "down"
	Right Direction = "right"
)

// View says how to draw a tree. The zero View shows all of it.
type View struct {
	Direction Direction
	// Folded are the places with nothing drawn beneath them.
	Folded map[int]bool
	// Compact leaves out all but the nodes' labels, and a port that tells namesakes apart.
	Compact bool
}

const (
	pageWidth = 1400
	// reach is how far a parent strays from its first child when the tree grows
	// right, so that it stays on the screen where its branch begins.
	reach = 280
)

// box is a node's place in a picture.
type box struct {
	face
	place    int // its index in Tree.Places
	hidden   int // how many nodes are folded into it
	children []*box
	x, y     int
	w, h     int
	bend     int // where the edges to its children turn, along the direction of growth
}

// layout gives each subtree a band of its own across the direction of growth. So
// nothing overlaps, leaves read in the order that they are ticked, and one pass does it.
type layout struct {
	direction     Direction
	boxes         []*box // parents before their children
	width, height int
	rows          []int    // the tallest parent at each depth
	telling       []string // in a compact view, the one port that each place shows, if any
}

func layOut(tree Tree, view View) *layout {
	l := &layout{}
	if len(tree.Places) == 0 {
		return l
	}
	if view.Compact {
		l.telling = tree.tellingPorts()
	}
	l.add(tree, 0, view)
	if view.Direction != Right {
		l.arrange(Down)
	}
	if view.Direction == Right || view.Direction != Down && l.width > pageWidth {
		l.arrange(Right)
	}
	return l
}

func (l *layout) add(tree Tree, at int, view View) *box {
	place := tree.Places[at]
	b := &box{face: faceOf(place.Node), place: at}
	if view.Compact {
		b.details = nil
		if port := l.telling[at]; port != "" {
			b.details = []string{port}
		}
	}
	b.w, b.h = b.size()
	l.boxes = append(l.boxes, b)
	if view.Folded[at] {
		b.hidden = place.End - at - 1
		return b
	}
	for child := at + 1; child < place.End; child = tree.Places[child].End {
		b.children = append(b.children, l.add(tree, child, view))
	}
	return b
}

// axes returns a box's position across and along the direction of growth, and its size in each.
func (l *layout) axes(b *box) (across, along *int, breadth, length int) {
	if l.direction == Right {
		return &b.y, &b.x, b.h, b.w
	}
	return &b.x, &b.y, b.w, b.h
}

// gaps returns the space between siblings and between levels.
func (l *layout) gaps() (sibling, level int) {
	if l.direction == Right {
		return 10, 40
	}
	return 20, 48
}

func (l *layout) arrange(direction Direction) {
	l.direction, l.width, l.height = direction, 0, 0
	l.measureRows(l.boxes[0], 0)
	l.setLevels(l.boxes[0], 0, 0)
	shifts := map[*box]int{}
	l.fill(l.boxes[0], 0, shifts)
	l.shift(l.boxes[0], 0, shifts)
}

// measureRows leaves out leaves, since nothing lies beneath them in their bands.
func (l *layout) measureRows(b *box, depth int) {
	if len(b.children) == 0 {
		return
	}
	if depth == len(l.rows) {
		l.rows = append(l.rows, 0)
	}
	l.rows[depth] = max(l.rows[depth], b.h)
	for _, child := range b.children {
		l.measureRows(child, depth+1)
	}
}

// setLevels places a subtree along the direction of growth. Going down, each depth is
// a row. Going right, children follow their parent closely, as names differ much in width.
func (l *layout) setLevels(b *box, depth, start int) {
	_, along, _, length := l.axes(b)
	*along = start
	if l.direction == Down && len(b.children) > 0 {
		length = l.rows[depth]
	}
	_, gap := l.gaps()
	b.bend = start + length + gap/2
	for _, child := range b.children {
		l.setLevels(child, depth+1, start+length+gap)
	}
}

// fill places a subtree in the band that begins at start, and returns where the band ends.
// A parent broader than its children leaves in shifts how far they must move over.
func (l *layout) fill(b *box, start int, shifts map[*box]int) (end int) {
	across, _, breadth, _ := l.axes(b)
	*across = start
	if len(b.children) == 0 {
		return start + breadth
	}
	gap, _ := l.gaps()
	end = start - gap
	for _, child := range b.children {
		end = l.fill(child, end+gap, shifts)
	}
	*across = l.middle(b.children) - breadth/2
	if overhang := start - *across; overhang > 0 {
		shifts[b], *across, end = overhang, start, end+overhang
	}
	return max(end, *across+breadth)
}

// middle returns where a parent's centre goes.
func (l *layout) middle(children []*box) int {
	first := l.centre(children[0])
	middle := (first + l.centre(children[len(children)-1])) / 2
	if l.direction == Right {
		middle = min(middle, first+reach)
	}
	// An edge that is nearly straight looks like a mistake.
	for _, child := range children {
		if centre := l.centre(child); max(centre-middle, middle-centre) < 3*cornerRadius {
			return centre
		}
	}
	return middle
}

func (l *layout) centre(b *box) int {
	across, _, breadth, _ := l.axes(b)
	return *across + breadth/2
}

func (l *layout) shift(b *box, by int, shifts map[*box]int) {
	across, _, _, _ := l.axes(b)
	*across += by
	l.width, l.height = max(l.width, b.x+b.w), max(l.height, b.y+b.h)
	for _, child := range b.children {
		l.shift(child, by+shifts[b], shifts)
	}
}
