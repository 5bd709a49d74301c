package temporal_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"testing"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/testsuite"
)

// With this in its environment, the test binary is a child of the one that runs the tests.
const roleVariable = "BOUGH_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "server":
		keepServer(os.Args[1:])
	case "worker":
		serveAsWorker(os.Args[1], os.Args[2], os.Args[3] == "doomed")
	case "driver":
		serveAsDriver(os.Args[1], os.Args[2])
	default:
		m.Run()
		stopServer()
	}
}

// spawnChild starts a process that ends when its standard input does, and so
// even if this one panics, times out or is killed.
func spawnChild(stdout *os.File, role string, args ...string) (cmd *exec.Cmd, end func()) {
	cmd = exec.Command(must(os.Executable()), args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), roleVariable+"="+role), stdout, os.Stderr
	stdin := must(cmd.StdinPipe())
	if err := cmd.Start(); err != nil {
		panic(err)
	}
	return cmd, func() {
		stdin.Close()
		_ = cmd.Wait() // a test may have killed it
	}
}

func awaitParent() { must(io.Copy(io.Discard, os.Stdin)) }

// keepServer runs a development server on a free port of the loopback interface, and prints its address.
func keepServer(flags []string) {
	signal.Ignore(syscall.SIGPIPE) // the parent may be gone before the server is up
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	dev := must(testsuite.StartDevServer(ctx, testsuite.DevServerOptions{
		ExistingPath: "temporal", ClientOptions: new(clientOptions("")), LogLevel: "never", Stdout: io.Discard, ExtraArgs: flags,
	}))
	fmt.Println(dev.FrontendHostPort())
	awaitParent()
	dev.Client().Close()
	_ = dev.Stop() // it ends by a signal
}

type server struct {
	client.Client
	address string
}

var stopServer = func() {}

// startServer starts the server that the tests share.
var startServer = sync.OnceValues(func() (server, error) {
	return launchServer(func(stop func()) { stopServer = stop })
})

func launchServer(atEnd func(stop func()), flags ...string) (s server, err error) {
	output, stdout, err := os.Pipe()
	if err != nil {
		return s, err
	}
	defer output.Close()
	_, stop := spawnChild(stdout, "server", flags...)
	atEnd(stop)
	stdout.Close()
	if _, err := fmt.Fscanln(output, &s.address); err != nil {
		return s, fmt.Errorf("the server did not start: %w", err)
	}
	s.Client, err = client.Dial(clientOptions(s.address))
	return s, err
}
