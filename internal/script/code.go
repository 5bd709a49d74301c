package script

import "github.com/bough/bough/internal/board"

type (
	slots   = []*board.Entry
	valueFn = func(slots) (board.Value, error)
	// plainFn has no effects. It reports false unless all its numbers are [board.Value.Plain].
	plainFn = func(slots) (float64, bool)
	testFn  = func(slots) (bool, error)
)

// code is a compiled expression in the most exact form known: one of the first
// four fields is set. Its user asks for the form that it needs, so numbers and truths
// pass from closure to closure without being wrapped in a Value.
type code struct {
	constant board.Value
	entry    *reference
	test     testFn // gives 1 or 0
	value    valueFn

	plain    plainFn // a quicker equal of value, if there is one
	computed bool    // an operator made the value
}

// reference is a variable bound to its slot.
type reference struct {
	variable
	slot int
}

func (r *reference) load(s slots) (board.Value, error) {
	v := s[r.slot].Load()
	if !v.IsSet() {
		return v, r.unset()
	}
	return v, nil
}

func (v variable) unset() error { return v.at.errorf("%s has no value", quote(v.name)) }

func (c code) asValue() valueFn {
	switch {
	case c.value != nil:
		return c.value
	case c.entry != nil:
		return c.entry.load
	case c.constant.IsSet():
		v := c.constant
		return func(slots) (board.Value, error) { return v, nil }
	}
	test := c.test
	return func(s slots) (board.Value, error) {
		ok, err := test(s)
		return ofTruth(ok), err
	}
}

// asPlain returns nil if c has no such form.
func (c code) asPlain() plainFn {
	if f, ok := c.constant.Plain(); ok {
		return func(slots) (float64, bool) { return f, true }
	}
	if c.entry != nil {
		slot := c.entry.slot
		return func(s slots) (float64, bool) { return s[slot].Peek() }
	}
	return c.plain
}

// withShortcut returns the code of an operator that tries plain, unless it is nil, before value.
func withShortcut(plain plainFn, value valueFn) code {
	if plain == nil {
		return code{value: value, computed: true}
	}
	return code{plain: plain, computed: true, value: func(s slots) (board.Value, error) {
		if f, ok := plain(s); ok {
			return board.OfFloat(f), nil
		}
		return value(s)
	}}
}

// asTest returns c as a condition. Judge decides for what is not a number.
func (c code) asTest(at position, judge func(board.Value) (bool, error)) testFn {
	if c.test != nil {
		return c.test
	}
	value, entry := c.asValue(), c.entry
	return func(s slots) (bool, error) {
		if entry != nil {
			if f, ok := s[entry.slot].Peek(); ok {
				return f != 0, nil
			}
		}
		v, err := value(s)
		if f, ok := v.Number(); ok || err != nil {
			return f != 0, err
		}
		ok, err := judge(v)
		return ok, at.wrap(err)
	}
}
