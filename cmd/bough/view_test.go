package main

import (
	"bufio"
	"io"
	"strings"
	"testing"
)

// startView runs "bough view" until the test ends, and returns the address that it prints.
func startView(t *testing.T, args ...string) string {
	printed, stdout := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer stdout.Close()
		var stderr strings.Builder
		if code := execute(t.Context(), append([]string{"view", "--no-open"}, args...), nil, stdout, &stderr); code != 0 {
			t.Errorf("exit code %d: %s", code, stderr.String())
		}
	}()
	t.Cleanup(func() { <-done })
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatal("no address was printed")
	}
	return strings.TrimSpace(address)
}

func TestViewListensOnLoopbackUnlessAHostIsNamed(t *testing.T) {
	const tree = "../../examples/tutorial/patrol.xml"
	for _, args := range [][]string{{tree}, {tree, "--addr", ":0"}} {
		if address := startView(t, args...); !strings.HasPrefix(address, "http://127.0.0.1:") {
			t.Errorf("%q listens at %s", args, address)
		}
	}
}
