package script

import "github.com/bough/bough/internal/board"

type (
	slots    = []*board.Entry
	valueFn  = func(slots) (board.Value, error)
	numberFn = func(slots) (float64, error)
	testFn   = func(slots) (bool, error)
)

// code is a compiled expression in the most exact form known: one field is
// set. Its user asks for the form that it needs, so numbers and truths pass
// from closure to closure without being wrapped in a Value.
type code struct {
	constant board.Value
	entry    *reference
	test     testFn // gives 1 or 0
	number   numberFn
	value    valueFn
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

// computed reports whether c is known to give a float64.
func (c code) computed() bool {
	return c.test != nil || c.number != nil || c.constant.Kind() == board.Float
}

// numeric reports whether c is known to give a number.
func (c code) numeric() bool { return c.computed() || c.constant.Kind() == board.Int }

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
	number := c.asNumber(end, 0)
	return func(s slots) (board.Value, error) {
		f, err := number(s)
		return board.OfFloat(f), err
	}
}

// asNumber returns c as an operand of op, which is at the given position.
func (c code) asNumber(op symbol, at position) numberFn {
	if c.number != nil {
		return c.number
	}
	if f, ok := c.constant.Number(); ok {
		return func(slots) (float64, error) { return f, nil }
	}
	if test := c.test; test != nil {
		return func(s slots) (float64, error) {
			ok, err := test(s)
			return oneIf(ok), err
		}
	}
	value, entry := c.asValue(), c.entry
	return func(s slots) (float64, error) {
		if entry != nil {
			if f, ok := s[entry.slot].Peek(); ok {
				return f, nil
			}
		}
		v, err := value(s)
		if err != nil {
			return 0, err
		}
		f, err := numberFor(op, v)
		return f, at.wrap(err)
	}
}

// asTest returns c as a condition. Judge decides for what is not a number.
func (c code) asTest(at position, judge func(board.Value) (bool, error)) testFn {
	if c.test != nil {
		return c.test
	}
	if c.numeric() {
		number := c.asNumber(end, at)
		return func(s slots) (bool, error) {
			f, err := number(s)
			return f != 0, err
		}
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
