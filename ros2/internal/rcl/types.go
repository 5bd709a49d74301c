//go:build linux && (amd64 || arm64)

package rcl

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"unsafe"

	"github.com/bough/bough/ros2/internal/msg"
)

// messageType is what a package's libraries have for one type of message.
type messageType struct {
	lib     *library
	support pointer
	create  func() pointer
	destroy func(pointer)
}

// Supports implements [wire.Node].
func (n *node) Supports(t *msg.Type) error {
	_, err := n.messageType(t)
	return err
}

func (n *node) messageType(t *msg.Type) (*messageType, error) {
	pkg, symbol := cNames(t.Name)
	functions, err := openLibrary(n.workspace, pkg, pkg+"__rosidl_generator_c")
	if err != nil {
		return nil, err
	}
	m := &messageType{lib: n.lib}
	m.support, err = n.typeSupport("message", t.Name)
	return m, cmp.Or(err, bind(&m.create, functions, symbol+"__create"), bind(&m.destroy, functions, symbol+"__destroy"))
}

// serviceType is the same for a service.
type serviceType struct {
	support           pointer
	request, response *messageType
}

func (n *node) serviceType(t *msg.Service) (serviceType, error) {
	support, err1 := n.typeSupport("service", t.Name)
	request, err2 := n.messageType(t.Request)
	response, err3 := n.messageType(t.Response)
	return serviceType{support, request, response}, cmp.Or(err1, err2, err3)
}

func (n *node) typeSupport(kind, name string) (pointer, error) {
	pkg, symbol := cNames(name)
	handle, err := openLibrary(n.workspace, pkg, pkg+"__rosidl_typesupport_c")
	if err != nil {
		return nil, err
	}
	var get func() pointer
	if err := bind(&get, handle, "rosidl_typesupport_c__get_"+kind+"_type_support_handle__"+symbol); err != nil {
		return nil, err
	}
	return get(), nil
}

func cNames(name string) (pkg, symbol string) {
	pkg, _, _ = strings.Cut(name, "/")
	return pkg, strings.ReplaceAll(name, "/", "__")
}

// send has a C message made from CDR, for the time of a call.
func (m *messageType) send(data []byte, call func(message pointer) code) error {
	return m.with(func(message pointer) error {
		err := m.lib.lend(data, func(from *serialized) code { return m.lib.Deserialize(from, m.support, message) })
		if err != nil {
			return err
		}
		return m.lib.try(func() code { return call(message) })
	})
}

// receive has a call fill a C message, and returns that as CDR.
func (m *messageType) receive(call func(message pointer) code) (data []byte, err error) {
	err = m.with(func(message pointer) error {
		if err := m.lib.try(func() code { return call(message) }); err != nil {
			return err
		}
		data, err = m.lib.collect(func(to *serialized) code { return m.lib.Serialize(message, m.support, to) })
		return err
	})
	return data, err
}

func (m *messageType) with(use func(message pointer) error) error {
	message := m.create()
	if message == nil {
		return errors.New("there is no memory for a message")
	}
	defer m.destroy(message)
	return use(message)
}

// lend gives a call CDR to read.
func (l *library) lend(data []byte, call func(*serialized) code) error {
	return l.withBuffer(len(data), func(buffer *serialized) error {
		buffer.length = uint64(copy(unsafe.Slice(buffer.buffer, buffer.capacity), data))
		return l.try(func() code { return call(buffer) })
	})
}

// collect returns the CDR that a call writes.
func (l *library) collect(call func(*serialized) code) (data []byte, err error) {
	const enoughForMost = 512 // the call makes more room itself
	err = l.withBuffer(enoughForMost, func(buffer *serialized) error {
		err := l.try(func() code { return call(buffer) })
		data = bytes.Clone(unsafe.Slice(buffer.buffer, buffer.length))
		return err
	})
	return data, err
}

func (l *library) withBuffer(size int, use func(*serialized) error) error {
	buffer := new(serialized)
	if err := l.try(func() code { return l.BufferInit(buffer, uint64(size), &l.allocator) }); err != nil {
		return err
	}
	defer l.BufferFini(buffer)
	return use(buffer)
}
