package groot

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
)

var greeting = "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL" + strings.Repeat("\x00", 48)

const (
	ready    = "\x04\x19\x05READY\x0bSocket-Type\x00\x00\x00\x03REP"
	terabyte = "\x02\x00\x00\x01\x00\x00\x00\x00\x00" // the head of such a frame
)

// say sends some bytes on the next line, and no more.
func say(listener net.Listener, text string) {
	if line, err := listener.Accept(); err == nil {
		defer line.Close()
		io.WriteString(line, text)
		io.Copy(io.Discard, line)
	}
}

func TestWhatIsNoPublisherIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		says string
		want error
	}{
		"a web server":          {"HTTP/1.1 400 Bad Request" + strings.Repeat(" ", 100), errNotPublisher},
		"a huge handshake":      {greeting + terabyte, errNotPublisher},
		"a torn handshake":      {greeting + "\x04\x08\x05READY\x01S", errNotPublisher},
		"an odd kind of socket": {greeting + strings.Replace(ready, "REP", "ODD", 1), errNotPublisher},
		"a huge reply":          {greeting + ready + terabyte, errLargeReply},
		"an endless reply":      {greeting + ready + strings.Repeat("\x01\x00", 100), errNotPublisher},
	} {
		listener := listen(t)
		go say(listener, c.says)
		w := Watcher{Address: listener.Addr().String()}
		if err := w.Watch(t.Context()); !errors.Is(err, c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTroubleAfterAGoodProgramIsToldAndCostsNoTick(t *testing.T) {
	for want, says := range map[string]string{
		"larger than 32 MiB": greeting + ready + terabyte,
		"did not answer":     greeting + ready,
		"within 3s":          "", // a frozen program's system still takes the call
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			listener, exchanges := listen(t), captured(t, "delivery")
			go func() {
				if line, err := listener.Accept(); err == nil {
					answer(t, line, exchanges)
				}
				say(listener, says)
			}()
			ctx, cancel := context.WithCancel(t.Context())
			var warning string
			w := Watcher{Address: listener.Addr().String(), Out: btrecord.NewImporter(1000), Connected: func(*bough.Program) {}}
			w.Warn = func(text string) {
				warning = text
				cancel()
			}
			err := w.Watch(ctx)
			if got := reasons(w.Out.Recording()); err != nil || !strings.Contains(warning, want) || !slices.Equal(got, ofDelivery) {
				t.Errorf("%v, with the warning %q and the reasons %q", err, warning, got)
			}
		})
	}
}

func TestBlackboardsThatOnlyClaimToBeLargeAreLeftOut(t *testing.T) {
	// Each list claims 65,536 items, and begins with the next.
	lists := []byte(strings.Repeat("\xdd\x00\x01\x00\x00", 50_000))
	exchanges := captured(t, "delivery")
	for i, e := range exchanges {
		if e.Request == "B" {
			exchanges[i].Reply = lists
		}
	}
	r, warnings := watch(t, exchanges)
	if got := reasons(r); !slices.Equal(got, ofDelivery) || len(warnings) != 1 || !strings.Contains(warnings[0], "blackboards are not shown") {
		t.Errorf("got %q, with %q", got, warnings)
	}
}
