//go:build linux && (amd64 || arm64)

package rcl

import "unsafe"

// These are the structs of Humble and Jazzy on a 64-bit system. The two agree but for endpointLayouts.

type pointer = unsafe.Pointer

// code is rcl_ret_t and rmw_ret_t.
type code = int32

const (
	ok                code = 0
	timedOut          code = 2
	subscriptionIsDry code = 401
	clientIsDry       code = 501
	serviceIsDry      code = 601
)

// room is more bytes than any struct takes that is only passed on, such as a node or a
// context. Each of those is all zeros before its init.
const room = 256

// opaque is such a struct when a function returns it.
type opaque struct{ _ [room / 8]uint64 }

// allocator is rcutils_allocator_t.
type allocator struct{ Allocate, Deallocate, Reallocate, ZeroAllocate, State uintptr }

// options is rcl_publisher_options_t and rcl_subscription_options_t.
type options struct {
	profile
	_ opaque
}

// profile is the start of an rmw_qos_profile_t.
type profile struct {
	history, _              int32
	depth                   uint64
	reliability, durability int32
}

// The policies of an rmw_qos_profile_t.
const (
	keepLast                 = 1
	reliable, bestEffort     = 1, 2
	transientLocal, volatile = 1, 2
)

// endpoints is rmw_topic_endpoint_info_array_t.
type endpoints struct {
	count uint64
	first pointer
}

// endpointLayouts has the size of each release's rmw_topic_endpoint_info_t, and the offset of its QoS.
var endpointLayouts = map[string]struct{ size, qos uint64 }{"humble": {144, 56}, "jazzy": {168, 80}}

// serialized is rmw_serialized_message_t.
type serialized struct {
	buffer           *byte
	length, capacity uint64
	_                allocator
}

// requestID is rmw_request_id_t.
type requestID struct {
	_        [16]byte // the writer
	sequence int64
}

// waitSet is rcl_wait_set_t. After a wait, those of its entities that are not ready are nil.
type waitSet struct {
	subscriptions, guards, timers, clients, services, events entities
	impl                                                     uintptr
}

type entities struct {
	first *pointer
	count uint64
}

func (e entities) list() []pointer { return unsafe.Slice(e.first, e.count) }

// parameters is the start of rcl_params_t.
type parameters struct {
	nodeNames **byte
	nodes     *nodeParameters
	count     uint64
}

// nodeParameters is rcl_node_params_t.
type nodeParameters struct {
	names    **byte
	values   *variant
	count, _ uint64
}

// variant is rcl_variant_t, of whose nine pointers one is set.
type variant struct {
	boolean *bool
	_       [8]uintptr
}
