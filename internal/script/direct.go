package script

import "github.com/bough/bough/internal/board"

// directCalls are the signatures that are called without reflection, and so
// without allocating. Each returns nil for a func of another signature.
var directCalls = [...]func(fn any) binder{
	call0[float64], call0[bool], call0[int], call0[string],
	call1[float64, float64], call1[float64, bool], call1[int, int], call1[int, bool],
	call1[string, float64], call1[string, bool], call1[string, int], call1[string, string],
	call2[float64, float64], call2[float64, bool], call2[int, int], call2[string, bool],
	call3[float64, float64],
}

func call0[R any](fn any) binder {
	switch f := fn.(type) {
	case func() R:
		return direct(func(_, _, _ bool) (R, error) { return f(), nil })
	case func() (R, error):
		return direct(func(_, _, _ bool) (R, error) { return f() })
	}
	return nil
}

func call1[A, R any](fn any) binder {
	switch f := fn.(type) {
	case func(A) R:
		return direct(func(a, _, _ A) (R, error) { return f(a), nil })
	case func(A) (R, error):
		return direct(func(a, _, _ A) (R, error) { return f(a) })
	}
	return nil
}

func call2[A, R any](fn any) binder {
	switch f := fn.(type) {
	case func(A, A) R:
		return direct(func(a, b, _ A) (R, error) { return f(a, b), nil })
	case func(A, A) (R, error):
		return direct(func(a, b, _ A) (R, error) { return f(a, b) })
	}
	return nil
}

func call3[A, R any](fn any) binder {
	switch f := fn.(type) {
	case func(A, A, A) R:
		return direct(func(a, b, c A) (R, error) { return f(a, b, c), nil })
	case func(A, A, A) (R, error):
		return direct(f)
	}
	return nil
}

// direct calls f with up to three arguments, and zeros for the rest.
func direct[A, R any](f func(A, A, A) (R, error)) binder {
	decode, encode := board.CodecOf[A]().Decode, board.CodecOf[R]().Encode
	return func(c *callSite) valueFn {
		args := make([]func(slots) (A, error), len(c.args))
		for i := range args {
			args[i] = argument(c, i, decode)
		}
		return func(s slots) (_ board.Value, err error) {
			var in [3]A
			for i, arg := range args {
				if in[i], err = arg(s); err != nil {
					return board.Value{}, err
				}
			}
			r, err := f(in[0], in[1], in[2])
			return c.result(encode(r), err)
		}
	}
}
