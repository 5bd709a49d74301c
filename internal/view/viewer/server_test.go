package viewer

import (
	"context"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// The requests in these tests go straight to the handler: none is sent anywhere.

func request(method, path, body string) *http.Request {
	r := httptest.NewRequest(method, path, strings.NewReader(body))
	r.Host, r.RemoteAddr = "localhost:8080", "127.0.0.1:5000"
	return r
}

func callRequest(name, body string) *http.Request {
	r := request("POST", "/"+name+".api", body)
	r.Header.Set("Content-Type", "application/json")
	return r
}

func serve(handler http.Handler, r *http.Request) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, r)
	return response
}

func sourceOf(run Run) Source {
	run.Name = "run"
	return Source{Scene: func(string) Scene { return Scene{Mode: Recorded, Runs: []Run{run}} }}
}

func handlerOf(script string, access Access) http.Handler {
	return New(sourceOf(recorded(script, 100)), access)
}

func TestWhoIsAdmitted(t *testing.T) {
	const near, far = "127.0.0.1:5000", "192.0.2.9:5000"
	open := Access{Remote: true, Hosts: []string{"Robot.test"}}
	for _, c := range []struct {
		access             Access
		peer, host, origin string
		admitted           bool
	}{
		{Access{}, near, "localhost:8080", "http://localhost:8080", true},
		{Access{}, "[::1]:5000", "[::1]:8080", "", true},
		{Access{}, "@", "localhost", "", true},
		{Access{}, near, "other.test:8080", "http://other.test:8080", false},
		{Access{}, near, "localhost.other.test", "", false},
		{Access{}, near, "192.0.2.77:8080", "", false},
		{Access{}, near, "", "", false},
		{Access{}, near, "localhost:8080", "http://other.test", false},
		{Access{}, near, "localhost:8080", "http://localhost:9090", false},
		{Access{}, near, "localhost:8080", "null", false},
		{Access{}, far, "localhost:8080", "", false},
		{open, far, "robot.test:8080", "https://robot.test:8080", true},
		{open, far, "192.0.2.1:8080", "", true},
		{open, far, "other.test:8080", "", false},
		{open, far, "robot.test:8080", "http://other.test:8080", false},
	} {
		for _, r := range []*http.Request{request("GET", "/", ""), callRequest("state", "{}")} {
			r.RemoteAddr, r.Host = c.peer, c.host
			r.Header.Set("Origin", c.origin)
			r = r.WithContext(context.WithValue(r.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.ParseIP("192.0.2.1")}))
			if got := serve(handlerOf(".", c.access), r).Code; got != map[bool]int{true: 200, false: 403}[c.admitted] {
				t.Errorf("%+v: %s gives %d", c, r.URL, got)
			}
		}
	}
}

func TestAnyPrefix(t *testing.T) {
	handler := handlerOf(".", Access{})
	for _, mounted := range []http.Handler{handler, http.StripPrefix("/a/v1.2", handler)} {
		for path, want := range map[string]string{"/a/v1.2/": "<!doctype", "/a/v1.2/?x=1": "<!doctype", "/a/v1.2/main.js": "import", "/a/v1.2/picture.css": ".bough"} {
			got := serve(mounted, request("GET", path, ""))
			if !strings.Contains(got.Body.String(), want) || !strings.HasPrefix(got.Header().Get("Content-Security-Policy"), "default-src 'none'") {
				t.Errorf("%s: %d %v", path, got.Code, got.Header())
			}
		}
		if got := serve(mounted, request("GET", "/a/v1.2", "")).Header().Get("Location"); got != "./v1.2/" {
			t.Errorf("without a slash: sent to %q", got)
		}
	}
}

func TestOnlyThePageIsServed(t *testing.T) {
	for _, path := range []string{"/../server.go", "/..%2Fpackage.json", "/..%2f..%2frender%2fpicture.css", "/missing.js"} {
		if got := serve(handlerOf(".", Access{}), request("GET", path, "")); got.Code == http.StatusOK {
			t.Errorf("%s: %s", path, got.Body)
		}
	}
}

func TestBadCalls(t *testing.T) {
	form := request("POST", "/state.api", "{}")
	form.Header.Set("Content-Type", "text/plain")
	for want, r := range map[string]*http.Request{
		"is a POST":           request("GET", "/state.api", ""),
		"of application/json": form,
		"unexpected EOF":      callRequest("state", "{"),
		"too large":           callRequest("state", strings.Repeat(" ", maxRequest)+"{}"),
		`no call "tick"`:      callRequest("tick", "{}"),
		`no run "other"`:      callRequest("frame", `{"run": "other"}`),
	} {
		if got := serve(handlerOf(".", Access{}), r); got.Code < 400 || !strings.Contains(got.Body.String(), want) {
			t.Errorf("%s: %d %s", want, got.Code, got.Body)
		}
	}
}

func TestNumbersOutOfRange(t *testing.T) {
	numbers := []int64{math.MinInt64, -1, 0, 2, 99, math.MaxInt64}
	for _, script := range []string{"", ".!x"} {
		handler := handlerOf(script, Access{})
		for name := range queries {
			for _, a := range numbers {
				for _, b := range numbers {
					body := fmt.Sprintf(`{"run": "run", "tick": %d, "from": %[1]d, "count": %d, "place": %[2]d, "folded": [%[2]d], "back": %v}`, a, b, (a+b)%2 == 0)
					if got := serve(handler, callRequest(name, body)); got.Code != http.StatusOK {
						t.Errorf("%s %s: %s", name, body, got.Body)
					}
				}
			}
		}
	}
}
