package script

import (
	"fmt"
	"maps"
	"reflect"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/plain"
)

// Func is a Go function that scripts can call. Make one with NewFunc.
type Func struct {
	typ  reflect.Type
	bind binder
}

// binder compiles one call of a function.
type binder func(*callSite) valueFn

// NewFunc wraps fn, a func that returns a value and optionally an error. Its
// arguments are converted as a port's are.
func NewFunc(fn any) (Func, error) {
	f := reflect.ValueOf(fn)
	if f.Kind() != reflect.Func || f.IsNil() {
		return Func{}, fmt.Errorf("a script function must be a func that is not nil; got %T", fn)
	}
	t, errorType := f.Type(), reflect.TypeFor[error]()
	if n := t.NumOut(); n == 0 || n > 2 || t.Out(0) == errorType || n == 2 && t.Out(1) != errorType {
		return Func{}, fmt.Errorf("a script function must return a value, or a value and an error; got %T", fn)
	}
	for _, direct := range directCalls {
		if bind := direct(fn); bind != nil {
			return Func{t, bind}, nil
		}
	}
	return Func{t, reflectCall(f)}, nil
}

func (c *compiler) call(n call) code {
	if form, ok := c.Forms[n.name]; ok {
		return c.form(n, form)
	}
	f := c.Funcs[n.name]
	if f.bind == nil {
		return c.fail(c.unknownFunc(n))
	}
	want, atLeast := f.typ.NumIn(), ""
	if f.typ.IsVariadic() {
		want, atLeast = want-1, "at least "
	}
	if len(n.args) < want || len(n.args) > want && atLeast == "" {
		plural := "s"
		if want == 1 {
			plural = ""
		}
		return c.fail(n.at.errorf("%s takes %s%d argument%s, not %d", n.name, atLeast, want, plural, len(n.args)))
	}
	site := &callSite{name: n.name, at: n.at}
	for _, arg := range n.args {
		site.args = append(site.args, c.compile(arg).asValue())
	}
	return code{value: f.bind(site)}
}

func (c *compiler) unknownFunc(n call) error {
	if c.err != nil {
		return c.err // only the first is shown, so spare the search
	}
	known := map[string]Func{isSet: {}}
	maps.Copy(known, c.Funcs)
	for name := range c.Forms {
		known[name] = Func{}
	}
	return n.at.errorf("unknown function %s%s", quote(n.name), plain.Hint(n.name, maps.Keys(known)))
}

// callSite is one call in a script.
type callSite struct {
	name string
	at   position
	args []valueFn
}

// argument returns the function that gives argument i as a T.
func argument[T any](c *callSite, i int, decode func(board.Value) (T, error)) func(slots) (T, error) {
	value := c.args[i]
	return func(s slots) (x T, _ error) {
		v, err := value(s)
		if err != nil {
			return x, err
		}
		if x, err = decode(v); err != nil {
			return x, c.at.errorf("argument %d of %s: %w", i+1, c.name, err)
		}
		return x, nil
	}
}

// result checks what the function returned.
func (c *callSite) result(v board.Value, err error) (board.Value, error) {
	switch {
	case err != nil:
		return v, c.at.errorf("%s: %w", c.name, err)
	case !v.IsSet():
		return v, c.at.errorf("%s returned nil", c.name)
	}
	return v, nil
}

// reflectCall calls a function of any signature.
func reflectCall(f reflect.Value) binder {
	return func(c *callSite) valueFn {
		args := make([]func(slots) (reflect.Value, error), len(c.args))
		for i := range args {
			t := parameterType(f.Type(), i)
			args[i] = argument(c, i, func(v board.Value) (reflect.Value, error) { return board.Convert(v, t) })
		}
		return func(s slots) (_ board.Value, err error) {
			in := make([]reflect.Value, len(args))
			for i, arg := range args {
				if in[i], err = arg(s); err != nil {
					return board.Value{}, err
				}
			}
			out := f.Call(in)
			if len(out) == 2 {
				err, _ = out[1].Interface().(error)
			}
			return c.result(board.Of(out[0].Interface()), err)
		}
	}
}

func parameterType(f reflect.Type, i int) reflect.Type {
	if last := f.NumIn() - 1; f.IsVariadic() && i >= last {
		return f.In(last).Elem()
	}
	return f.In(i)
}
