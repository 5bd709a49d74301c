package viewer

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Access says who may see the page. The zero Access admits this machine alone.
type Access struct {
	// Remote admits other machines, which reach the server by its address or one of Hosts.
	Remote bool
	// Hosts are the server's names, besides localhost.
	Hosts []string
}

// The page has no inline script or style, and talks to its own server only.
var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
	"Cross-Origin-Resource-Policy": "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"Referrer-Policy":              "same-origin",
	"Cache-Control":                "no-store",
}

// check refuses other machines, pages of other sites, and other sites' names that
// were pointed at this machine to pass for its own.
func (a Access) check(r *http.Request) error {
	// A peer without an IP address came through a local socket.
	if peer, err := netip.ParseAddrPort(r.RemoteAddr); err == nil && !a.Remote && !peer.Addr().IsLoopback() {
		return errors.New("this viewer serves its own machine only")
	}
	if !a.isOwn(r) {
		return errors.New("this viewer does not answer to that host name")
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		if from, err := url.Parse(origin); err != nil || !strings.EqualFold(from.Host, r.Host) {
			return errors.New("this viewer does not answer pages of another origin")
		}
	}
	return nil
}

func (a Access) isOwn(r *http.Request) bool {
	host := hostname(r.Host)
	if host == "localhost" || slices.ContainsFunc(a.Hosts, func(own string) bool { return hostname(own) == host }) {
		return true
	}
	ip := net.ParseIP(host)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ip.IsLoopback() || local != nil && local.IP.Equal(ip)
}

func hostname(hostport string) string {
	return strings.ToLower((&url.URL{Host: hostport}).Hostname())
}
