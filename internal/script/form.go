package script

import "github.com/bough/bough/internal/board"

// Form is a function that decides for itself when its arguments run, as a property's
// eventually and prev do.
type Form struct {
	Args int
	// Echo says that its value is one that its argument had. Other forms take theirs as conditions.
	Echo bool
	// Bind is called for each call in a script, inner ones first, and returns what gives its value.
	Bind func(args []*Script) func() (board.Value, error)
}

func (c *compiler) form(n call, form Form) code {
	if len(n.args) != form.Args {
		return c.fail(n.at.errorf("%s takes %s, not %d", n.name, [...]string{"no argument", "one argument", "two arguments"}[form.Args], len(n.args)))
	}
	var args []*Script
	for _, arg := range n.args {
		compiled := c.compile(arg)
		args = append(args, &Script{c.src, compiled.asValue(), compiled.asTest(n.at, textTruth)})
	}
	value := form.Bind(args)
	return code{value: func(slots) (board.Value, error) {
		v, err := value()
		if err != nil {
			return v, n.at.errorf("%s: %w", n.name, err)
		}
		return v, nil
	}}
}
