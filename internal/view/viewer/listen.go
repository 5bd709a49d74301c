package viewer

import (
	"fmt"
	"net"
	"os"
	"strconv"
)

// Listen opens addr. Other machines get in only if it names a host that they can reach:
// a port alone means loopback.
func Listen(addr string) (net.Listener, Access, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, Access{}, fmt.Errorf("an address is HOST:PORT, such as 127.0.0.1:8080, not %q", addr)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, Access{}, err
	}
	access := Access{Remote: !listener.Addr().(*net.TCPAddr).IP.IsLoopback(), Hosts: []string{host}}
	if name, err := os.Hostname(); err == nil && access.Remote {
		access.Hosts = append(access.Hosts, name, name+".local")
	}
	return listener, access, nil
}

// PageAddress is where a browser finds the page that is served on a listener from [Listen].
func PageAddress(listener net.Listener) string {
	addr := listener.Addr().(*net.TCPAddr)
	host := addr.IP.String()
	if addr.IP.IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(addr.Port)) + "/"
}
