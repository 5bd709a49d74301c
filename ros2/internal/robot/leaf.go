package robot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load/rosbind"
	"github.com/bough/bough/ros2/internal/action"
	"github.com/bough/bough/ros2/internal/msg"
)

// leaf is a binding that has been checked.
type leaf struct {
	rosbind.Leaf
	robot    *Robot
	node     *bough.Node
	unusable error // why one of Nav2's cannot be used in this workspace

	action            *msg.Action
	service           *msg.Service
	request, response *msg.Type // for an action its goal and result; a publisher has no response

	writes               []write
	outputs, feedback    readings
	success, unlessEmpty *msg.Path
}

// write fills a field of a request with a constant, or else with a port's value.
// If it names a port, it is made only when that has a value.
type write struct {
	msg.Path
	port     string
	constant any
}

// readings are the fields that output ports take.
type readings map[string]msg.Path

func (r readings) of(message map[string]any) map[string]any {
	values := make(map[string]any, len(r))
	for port, path := range r {
		values[port] = path.Get(message)
	}
	return values
}

func isEntry(attribute string) bool {
	_, isKey := board.ParseKey("port", attribute)
	return isKey
}

// toName is the Convert of the name port.
func (l *leaf) toName(value any) (any, error) {
	name := reflect.ValueOf(value)
	if name.Kind() != reflect.String {
		return nil, fmt.Errorf("a name in ROS 2 is text, not %.60s", fmt.Sprint(value))
	}
	if name.Len() == 0 {
		return nil, errors.New("the name is empty")
	}
	_, err := l.robot.Node.Resolve(name.String())
	return name.String(), err
}

func (l *leaf) nameFor(call *bough.Call) string {
	given, _ := call.Inputs[l.NamePort].(string)
	return cmp.Or(given, l.Name())
}

// prepare makes a node's endpoint, unless its name is not known yet.
func (l *leaf) prepare(n *bough.Node) (err error) {
	given, _ := n.Attr(l.NamePort)
	name := cmp.Or(strings.TrimSpace(given), l.Name())
	switch {
	case l.unusable != nil:
		return l.unusable
	case isEntry(name):
	case l.action != nil:
		_, err = l.actionClient(name)
	case l.service != nil:
		_, err = l.robot.serviceClient(name, l.service)
	default:
		_, err = l.robot.publisher(name, l.request, wireQoS(l.QoS))
	}
	return err
}

// actionClient resolves the name itself, so that an action is remapped as a whole.
func (l *leaf) actionClient(name string) (*action.Client, error) {
	name, err := l.robot.Node.Resolve(name)
	if err != nil {
		return nil, err
	}
	return l.robot.actionClient(name, l.action)
}

func (l *leaf) makeRequest(inputs map[string]any) (map[string]any, error) {
	if l.unusable != nil {
		return nil, l.unusable
	}
	request := l.request.New()
	for _, w := range l.writes {
		value, isGiven := inputs[w.port]
		if w.port != "" && !isGiven {
			continue
		}
		if w.constant != nil {
			var err error
			if value, err = (msg.Converter{Now: l.robot.Now}).Convert(w.Field, w.constant); err != nil {
				return nil, err
			}
		}
		w.Set(request, value)
	}
	return request, nil
}

func (l *leaf) callService(halt context.Context, call *bough.Call) error {
	request, err := l.makeRequest(call.Inputs)
	if err != nil {
		return err
	}
	client, err := l.robot.serviceClient(l.nameFor(call), l.service)
	if err != nil {
		return err
	}
	response, err := client.Call(halt, request, l.Timeout)
	if err != nil {
		return err
	}
	call.Outputs = l.outputs.of(response)
	return l.judge(response)
}

func (l *leaf) publish(call *bough.Call) error {
	message, err := l.makeRequest(call.Inputs)
	if err != nil {
		return err
	}
	data, err := l.request.Encode(message)
	if err != nil {
		return err
	}
	publisher, err := l.robot.publisher(l.nameFor(call), l.request, wireQoS(l.QoS))
	if err != nil {
		return err
	}
	return publisher.publish(data)
}

func (l *leaf) judge(response map[string]any) error {
	if l.success != nil && l.success.Get(response) == false {
		return failure(strings.Join(l.success.Names, ".")+" is false", response)
	}
	return nil
}

// failure adds what a response says in the fields that servers use for their reasons.
func failure(what string, response map[string]any) error {
	if code, _ := response["error_code"].(int64); code != 0 {
		what += fmt.Sprintf(" with error code %d", code)
	}
	for _, field := range []string{"error_msg", "error_message", "error_string", "message", "return_message", "reason"} {
		if text, _ := response[field].(string); text != "" {
			return errors.New(what + ": " + text)
		}
	}
	return errors.New(what)
}
