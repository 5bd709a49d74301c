package robot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/rosbind"
	"github.com/bough/bough/ros2/internal/msg"
)

// binder checks one binding against its type.
type binder struct {
	*Robot
	owner string
	pos   bough.Pos
	// isReady is set for one of Nav2's, whose ports may be of another release.
	isReady bool
	faults  bough.Errors
}

// check notes an error, and reports whether there is none.
func (b *binder) check(pos bough.Pos, err error) bool {
	if err != nil {
		b.faults = append(b.faults, &bough.Error{Pos: cmp.Or(pos, b.pos), Err: fmt.Errorf("%s: %w", b.owner, err)})
	}
	return err == nil
}

func (b *binder) convert(f msg.Field, value any) (any, error) {
	return msg.Converter{Now: b.clock.now}.Convert(f, value)
}

func (b *binder) leaf(binding rosbind.Leaf) *leaf {
	l := &leaf{Leaf: binding, robot: b.Robot}
	l.Timeout = cmp.Or(l.Timeout, defaultTimeout)
	_, err := b.Node.Resolve(l.Name())
	b.check(b.pos, err)
	if b.check(b.pos, b.readType(l)) {
		b.bindFields(l)
	}
	l.node = b.declare(l)
	return l
}

func (b *binder) readType(l *leaf) (err error) {
	switch {
	case l.Action != "":
		if l.action, err = b.Workspace.Action(l.Type); err == nil {
			l.request, l.response = l.action.Goal, l.action.Result
		}
	case l.Service != "":
		if l.service, err = b.Workspace.Service(l.Type); err == nil {
			l.request, l.response = l.service.Request, l.service.Response
		}
	default:
		l.request, err = b.Workspace.Message(l.Type)
	}
	if err != nil || b.isReady {
		return err
	}
	return b.Node.Supports(l.request)
}

func (b *binder) bindFields(l *leaf) {
	if b.isReady {
		l.Inputs, l.Outputs = portsIn(l.request, l.Inputs), portsIn(l.response, l.Outputs)
	}
	b.bindConstants(l, l.Set, "")
	for _, port := range l.Inputs {
		b.bindConstants(l, port.Set, port.Name)
	}
	for _, port := range l.Inputs {
		if !port.Unused {
			b.bindInput(l, port)
		}
	}
	// A field is written after the message that holds it.
	slices.SortStableFunc(l.writes, func(a, b write) int { return len(a.Names) - len(b.Names) })

	l.outputs = b.readings(l.response, l.Outputs)
	if l.action != nil {
		l.feedback = b.readings(l.action.Feedback, l.Feedback)
	}
	b.bindSuccess(l)
	b.bindUnlessEmpty(l)
}

func fieldOf(port rosbind.Port) string { return cmp.Or(port.Field, port.Name) }

// portsIn leaves out the ports whose fields a type lacks.
func portsIn(t *msg.Type, ports []rosbind.Port) []rosbind.Port {
	return slices.DeleteFunc(slices.Clone(ports), func(port rosbind.Port) bool {
		_, err := t.Path(fieldOf(port))
		return err != nil && !port.Unused
	})
}

func (b *binder) bindConstants(l *leaf, constants []rosbind.Constant, port string) {
	for _, c := range constants {
		path, err := l.request.Path(c.Field)
		if err == nil {
			_, err = b.convert(path.Field, c.Value)
		}
		if b.check(c.Pos, err) {
			l.writes = append(l.writes, write{Path: path, port: port, constant: c.Value})
		}
	}
}

func (b *binder) bindInput(l *leaf, port rosbind.Port) {
	path, err := l.request.Path(fieldOf(port))
	if !b.check(port.Pos, err) {
		return
	}
	isRival := func(w write) bool { return slices.Equal(w.Names, path.Names) && (w.constant == nil || w.port == "") }
	if slices.ContainsFunc(l.writes, isRival) {
		b.check(port.Pos, fmt.Errorf("the field %s is set twice", fieldOf(port)))
	}
	if port.Default != "" && !isEntry(port.Default) {
		if _, err := b.convert(path.Field, port.Default); err != nil {
			b.check(port.Pos, fmt.Errorf("the default of %s: %w", port.Name, err))
		}
	}
	l.writes = append(l.writes, write{Path: path, port: port.Name})
}

func (b *binder) readings(t *msg.Type, ports []rosbind.Port) readings {
	paths := readings{}
	for _, port := range ports {
		if path, err := t.Path(fieldOf(port)); b.check(port.Pos, err) {
			paths[port.Name] = path
		}
	}
	return paths
}

func (b *binder) bindSuccess(l *leaf) {
	if l.response == nil {
		return
	}
	path, err := l.response.Path(cmp.Or(l.Success, "success"))
	if err == nil && (path.Kind != msg.Bool || path.Shape != msg.Single) {
		err = errors.New("success must name a bool")
	}
	// A service has no other way to fail. If the tree takes the field, it judges for itself.
	isImplied := l.service != nil && !slices.ContainsFunc(l.Outputs, func(p rosbind.Port) bool { return fieldOf(p) == "success" })
	if l.Success != "" {
		b.check(b.pos, err)
	}
	if err == nil && (l.Success != "" || isImplied) {
		l.success = &path
	}
}

func (b *binder) bindUnlessEmpty(l *leaf) {
	if l.UnlessEmpty == "" {
		return
	}
	path, err := l.request.Path(l.UnlessEmpty)
	if err == nil && path.Shape != msg.Sequence {
		err = errors.New("unless_empty must name a list of no fixed length")
	}
	if b.check(b.pos, err) {
		l.unlessEmpty = &path
	}
}

func (b *binder) declare(l *leaf) *bough.Node {
	ports := l.Ports()
	for i, port := range ports {
		if port.Name == l.NamePort {
			ports[i].Convert = l.toName
		}
		for _, w := range l.writes {
			if w.port == port.Name && w.constant == nil {
				ports[i].Convert = func(value any) (any, error) { return b.convert(w.Field, value) }
			}
		}
	}
	switch {
	case l.Action != "":
		return bough.Dynamic(l.ID, ports, l.sendGoal)
	case l.Service != "":
		return bough.Dynamic(l.ID, ports, l.callService)
	}
	return bough.DynamicDo(l.ID, ports, l.publish)
}

func (b *binder) topic(binding rosbind.Topic) *topic {
	t := &topic{Topic: binding, robot: b.Robot}
	var err error
	t.name, err = b.Node.Resolve(binding.Topic)
	b.check(b.pos, err)
	t.typ, err = b.Workspace.Message(t.Type)
	if !b.check(b.pos, err) || !b.check(b.pos, b.Node.Supports(t.typ)) {
		return t
	}
	t.path, err = t.typ.Path(cmp.Or(t.Field, "."))
	if !b.check(b.pos, err) || t.Default == nil {
		return t
	}
	// The default is read as the field would be, from a message that holds it.
	value, err := b.convert(t.path.Field, t.Default)
	if b.check(b.pos, err) {
		message := t.typ.New()
		t.path.Set(message, value)
		t.Default = t.path.Get(message)
	}
	return t
}
