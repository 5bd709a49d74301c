package board

// Box is embedded by a public type that holds a Value. It gives that type no method
// that users see, and lets this module's other packages take the Value with [Unbox].
type Box struct{ value Value }

// BoxOf returns a box that holds v.
func BoxOf(v Value) Box { return Box{v} }

func (b *Box) unbox() Value { return b.value }

// Unbox returns the Value in a box, or in whatever embeds one.
func Unbox(box interface{ unbox() Value }) Value { return box.unbox() }
