//go:build linux && (amd64 || arm64)

package rcl

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"github.com/ebitengine/purego"
	"github.com/bough/bough/ros2/internal/msg"
	"golang.org/x/sys/unix"
)

// library holds the functions of librcl, and of the libraries that it needs, by their names in C.
type library struct {
	allocator allocator

	Calloc func(count, size uint64) pointer `c:"calloc"`
	Free   func(pointer)                    `c:"free"`

	DefaultAllocator func() allocator `c:"rcutils_get_default_allocator"`
	ErrorIsSet       func() bool      `c:"rcutils_error_is_set"`
	ErrorText        func() *byte     `c:"rcutils_get_error_state"` // a struct that begins with its message
	ResetError       func()           `c:"rcutils_reset_error"`

	BufferInit  func(*serialized, uint64, *allocator) code            `c:"rcutils_uint8_array_init"`
	BufferFini  func(*serialized) code                                `c:"rcutils_uint8_array_fini"`
	Serialize   func(message, support pointer, to *serialized) code   `c:"rmw_serialize"`
	Deserialize func(from *serialized, support, message pointer) code `c:"rmw_deserialize"`

	InitOptionsInit func(pointer, allocator) code                                `c:"rcl_init_options_init"`
	InitOptionsFini func(pointer) code                                           `c:"rcl_init_options_fini"`
	Init            func(argc int32, argv **byte, options, context pointer) code `c:"rcl_init"`
	Shutdown        func(context pointer) code                                   `c:"rcl_shutdown"`
	ContextFini     func(context pointer) code                                   `c:"rcl_context_fini"`
	Unparsed        func(arguments pointer) int32                                `c:"rcl_arguments_get_count_unparsed_ros"`
	Parameters      func(arguments pointer, to **parameters) code                `c:"rcl_arguments_get_param_overrides"`
	ParametersFini  func(*parameters)                                            `c:"rcl_yaml_node_struct_fini"`

	NodeOptions func() opaque                                                                            `c:"rcl_node_get_default_options"`
	NodeInit    func(node pointer, name, namespace string, context pointer, options *opaque) code        `c:"rcl_node_init"`
	NodeFini    func(node pointer) code                                                                  `c:"rcl_node_fini"`
	NodeName    func(node pointer) string                                                                `c:"rcl_node_get_fully_qualified_name"`
	Resolve     func(node pointer, name string, a allocator, isService, onlyExpand bool, to **byte) code `c:"rcl_node_resolve_name"`

	PublisherOptions func() options                                                        `c:"rcl_publisher_get_default_options"`
	PublisherInit    func(publisher, node, support pointer, topic string, o *options) code `c:"rcl_publisher_init"`
	PublisherFini    func(publisher, node pointer) code                                    `c:"rcl_publisher_fini"`
	Publish          func(publisher pointer, message *serialized, allocation pointer) code `c:"rcl_publish_serialized_message"`
	Subscribers      func(publisher pointer, count *uint64) code                           `c:"rcl_publisher_get_subscription_count"`
	AwaitReceipt     func(publisher pointer, nanoseconds int64) code                       `c:"rcl_publisher_wait_for_all_acked"`

	SubscriptionOptions func() options                                                                     `c:"rcl_subscription_get_default_options"`
	SubscriptionInit    func(subscription, node, support pointer, topic string, o *options) code           `c:"rcl_subscription_init"`
	SubscriptionFini    func(subscription, node pointer) code                                              `c:"rcl_subscription_fini"`
	Take                func(subscription pointer, to *serialized, info, allocation pointer) code          `c:"rcl_take_serialized_message"`
	TopicOf             func(subscription pointer) string                                                  `c:"rcl_subscription_get_topic_name"`
	MatchedPublishers   func(subscription pointer, count *uint64) code                                     `c:"rcl_subscription_get_publisher_count"`
	ListPublishers      func(node pointer, a *allocator, topic string, isDDSName bool, to *endpoints) code `c:"rcl_get_publishers_info_by_topic"`
	ListFini            func(*endpoints, *allocator) code                                                  `c:"rmw_topic_endpoint_info_array_fini"`

	ClientOptions func() opaque                                                       `c:"rcl_client_get_default_options"`
	ClientInit    func(client, node, support pointer, service string, o *opaque) code `c:"rcl_client_init"`
	ClientFini    func(client, node pointer) code                                     `c:"rcl_client_fini"`
	Available     func(node, client pointer, available *bool) code                    `c:"rcl_service_server_is_available"`
	SendRequest   func(client, request pointer, sequence *int64) code                 `c:"rcl_send_request"`
	TakeResponse  func(client pointer, id *requestID, response pointer) code          `c:"rcl_take_response"`

	ServiceOptions func() opaque                                                     `c:"rcl_service_get_default_options"`
	ServiceInit    func(service, node, support pointer, name string, o *opaque) code `c:"rcl_service_init"`
	ServiceFini    func(service, node pointer) code                                  `c:"rcl_service_fini"`
	TakeRequest    func(service pointer, id *requestID, request pointer) code        `c:"rcl_take_request"`
	SendResponse   func(service pointer, id *requestID, response pointer) code       `c:"rcl_send_response"`

	// The options of a guard condition hold only an allocator.
	GuardInit    func(guard, context pointer, options allocator) code `c:"rcl_guard_condition_init"`
	GuardFini    func(guard pointer) code                             `c:"rcl_guard_condition_fini"`
	GuardTrigger func(guard pointer) code                             `c:"rcl_trigger_guard_condition"`

	WaitInit         func(set pointer, subscriptions, guards, timers, clients, services, events uint64, context pointer, a allocator) code `c:"rcl_wait_set_init"`
	WaitResize       func(set pointer, subscriptions, guards, timers, clients, services, events uint64) code                               `c:"rcl_wait_set_resize"`
	WaitClear        func(set pointer) code                                                                                                `c:"rcl_wait_set_clear"`
	WaitFini         func(set pointer) code                                                                                                `c:"rcl_wait_set_fini"`
	WaitSubscription func(set, subscription, index pointer) code                                                                           `c:"rcl_wait_set_add_subscription"`
	WaitGuard        func(set, guard, index pointer) code                                                                                  `c:"rcl_wait_set_add_guard_condition"`
	WaitClient       func(set, client, index pointer) code                                                                                 `c:"rcl_wait_set_add_client"`
	WaitService      func(set, service, index pointer) code                                                                                `c:"rcl_wait_set_add_service"`
	Wait             func(set pointer, nanoseconds int64) code                                                                             `c:"rcl_wait"`
}

func loadLibrary(w *msg.Workspace) (*library, error) {
	handle, err := openLibrary(w, "rcl", "rcl")
	if err != nil {
		return nil, err
	}
	lib := new(library)
	for field, function := range reflect.ValueOf(lib).Elem().Fields() {
		if !field.IsExported() {
			continue
		}
		if err := bind(function.Addr().Interface(), handle, field.Tag.Get("c")); err != nil {
			return nil, err
		}
	}
	lib.allocator = lib.DefaultAllocator()
	return lib, nil
}

// openLibrary loads one of a package's libraries, for the life of the process.
func openLibrary(w *msg.Workspace, pkg, name string) (uintptr, error) {
	prefix, err := w.Prefix(pkg)
	if err != nil {
		return 0, err
	}
	handle, err := purego.Dlopen(filepath.Join(prefix, "lib", "lib"+name+".so"), purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return 0, fmt.Errorf("cannot load %s: %w; is its workspace built, and its setup sourced?", pkg, err)
	}
	return handle, nil
}

func bind(function any, handle uintptr, name string) error {
	address, err := purego.Dlsym(handle, name)
	if err != nil {
		return err
	}
	purego.RegisterFunc(function, address)
	return nil
}

// errDry is from a take that found nothing.
var errDry = errors.New("nothing has come")

// try makes a call, and returns the error that rcl keeps for the calling thread.
func (l *library) try(call func() code) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	result := call()
	if result == ok {
		return nil
	}
	defer l.ResetError()
	switch {
	case result == subscriptionIsDry || result == clientIsDry || result == serviceIsDry:
		return errDry
	case l.ErrorIsSet():
		text, _, _ := strings.Cut(unix.BytePtrToString(l.ErrorText()), ", at ")
		return errors.New(text)
	}
	return fmt.Errorf("rcl returned %d", result)
}
