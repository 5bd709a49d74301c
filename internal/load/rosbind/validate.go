package rosbind

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
)

// Validate lists what is wrong with the bindings whatever their types hold.
func (b *Bindings) Validate() bough.Errors {
	var v validator
	for i, leaf := range b.Leaves {
		v.leaf(leaf)
		if slices.ContainsFunc(b.Leaves[:i], func(l Leaf) bool { return l.ID == leaf.ID }) {
			v.fail(leaf.Pos, "%s is bound twice", leaf.ID)
		}
	}
	for i, topic := range b.Topics {
		v.topic(topic)
		if slices.ContainsFunc(b.Topics[:i], func(t Topic) bool { return t.Entry == topic.Entry }) {
			v.fail(topic.Pos, "entry %s is bound twice", topic.Entry)
		}
	}
	return v.faults
}

type validator struct{ faults bough.Errors }

func (v *validator) fail(pos bough.Pos, format string, args ...any) {
	v.faults = append(v.faults, &bough.Error{Pos: pos, Err: fmt.Errorf(format, args...)})
}

func (v *validator) leaf(l Leaf) {
	names := slices.DeleteFunc([]string{l.Action, l.Service, l.Publish}, func(name string) bool { return name == "" })
	switch {
	case l.ID == "":
		v.fail(l.Pos, "a leaf has no ID")
	case slices.ContainsFunc(bough.Builtins(), func(d *bough.Def) bool { return d.ID == l.ID }):
		v.fail(l.Pos, "%s is a built-in node: give the leaf another ID", l.ID)
	case len(names) != 1:
		v.fail(l.Pos, "%s needs exactly one of action, service and publish", l.ID)
	case l.Action == "" && len(l.Feedback) > 0:
		v.fail(l.Pos, "%s is no action, so it has no feedback", l.ID)
	case l.Action == "" && l.Resend:
		v.fail(l.Pos, "%s is no action, so it has no goal to resend", l.ID)
	case l.UnlessEmpty != "" && !l.Resend:
		v.fail(l.Pos, "%s: unless_empty needs resend: true", l.ID)
	case l.Publish != "" && (len(l.Outputs) > 0 || l.Success != "" || l.Timeout != 0):
		v.fail(l.Pos, "%s only publishes, so it has no outputs, success or timeout", l.ID)
	case l.Publish == "" && l.QoS != QoS{}:
		v.fail(l.Pos, "%s: only topics take a qos", l.ID)
	case l.Timeout < 0:
		v.fail(l.Pos, "%s: the timeout is negative", l.ID)
	default:
		v.endpoint(l.Pos, l.ID, l.Name(), l.Type, l.QoS)
		v.ports(l)
	}
}

func (v *validator) ports(l Leaf) {
	seen := map[string]bool{}
	for _, port := range l.Ports() {
		if seen[port.Name] {
			v.fail(l.Pos, "%s has two ports named %q", l.ID, port.Name)
		}
		seen[port.Name] = true
	}
	for _, port := range slices.Concat(l.Inputs, l.Outputs, l.Feedback) {
		if port.Name == "name" || port.Name == "ID" || !portName.MatchString(port.Name) {
			v.fail(cmp.Or(port.Pos, l.Pos), "%s: %q cannot name a port; give the port another name, and the field as its value", l.ID, port.Name)
		}
	}
}

func (v *validator) topic(t Topic) {
	switch {
	case t.Entry == "":
		v.fail(t.Pos, "a topic has no entry")
	case t.Topic == "":
		v.fail(t.Pos, "%s needs a topic", t.Entry)
	case t.Stale < 0:
		v.fail(t.Pos, "%s: stale is negative", t.Entry)
	default:
		v.endpoint(t.Pos, t.Entry, t.Topic, t.Type, t.QoS)
	}
}

var (
	portName = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
	rosName  = regexp.MustCompile(`^(~|(~/|/)?[A-Za-z_{][\w{}]*(/[A-Za-z_{][\w{}]*)*)$`)
)

func (v *validator) endpoint(pos bough.Pos, owner, name, typ string, qos QoS) {
	if !rosName.MatchString(name) {
		v.fail(pos, "%s: %q is no name in ROS 2, which is made of letters, digits, _ and /", owner, name)
	}
	if typ == "" {
		v.fail(pos, "%s needs a type, such as std_msgs/msg/String", owner)
	}
	v.oneOf(pos, owner+": reliability", qos.Reliability, "reliable", "best_effort")
	v.oneOf(pos, owner+": durability", qos.Durability, "volatile", "transient_local")
	if qos.Depth < 0 {
		v.fail(pos, "%s: the depth is negative", owner)
	}
}

func (v *validator) oneOf(pos bough.Pos, what, word string, words ...string) {
	if word != "" && !slices.Contains(words, word) {
		v.fail(pos, "%s is %s or %s, not %q%s", what, words[0], words[1], word, plain.Hint(word, slices.Values(words)))
	}
}
