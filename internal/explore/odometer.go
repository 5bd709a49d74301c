package explore

// odometer takes a deterministic piece of work through every combination of the
// choices that it asks for: do the work, call next, and do it again.
type odometer struct {
	wheels []wheel
	at     int
}

type wheel struct{ value, size int }

// choose returns a number below n.
func (o *odometer) choose(n int) int {
	if n == 1 {
		return 0
	}
	if o.at == len(o.wheels) {
		o.wheels = append(o.wheels, wheel{size: n})
	}
	o.at++
	return o.wheels[o.at-1].value
}

// next moves to the next combination. After the last it starts afresh and reports false.
func (o *odometer) next() bool {
	o.at = 0
	for last := len(o.wheels) - 1; last >= 0; last-- {
		o.wheels[last].value++
		if o.wheels[last].value < o.wheels[last].size {
			return true
		}
		o.wheels = o.wheels[:last]
	}
	return false
}

func (o *odometer) reset() { o.wheels, o.at = o.wheels[:0], 0 }
