package btrecord_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
)

// disk stalls while it is locked, and is full at its limit.
type disk struct {
	sync.Mutex
	data  []byte
	limit int
	delay time.Duration
}

var errFull = errors.New("the disk is full")

func (d *disk) Write(p []byte) (int, error) {
	time.Sleep(d.delay)
	d.Lock()
	defer d.Unlock()
	if room := d.limit - len(d.data); d.limit > 0 && len(p) > room {
		d.data = append(d.data, p[:room]...)
		return room, errFull
	}
	d.data = append(d.data, p...)
	return len(p), nil
}

func (d *disk) contents() []byte {
	d.Lock()
	defer d.Unlock()
	return bytes.Clone(d.data)
}

func TestStalledDiskDelaysNoTick(t *testing.T) {
	var d disk
	writer := btrecord.NewWriter(&d, btrecord.Backlog(0))
	w := newWorld(t, 2, writer.Record)
	w.play(100)
	writer.Flush()
	d.Lock()
	w.play(1000)
	d.Unlock()
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	r, all := read(t, d.data), int64(len(w.frames))
	if kept := w.check(r); len(r.Gaps()) == 0 || r.Range().To != all || r.Dropped() != all-kept || writer.Dropped() != all-kept {
		t.Errorf("%d of %d frames, with the gaps %v; the writer dropped %d", kept, all, r.Gaps(), writer.Dropped())
	}
	for _, lane := range r.Timeline(r.Range(), 2000) {
		for _, s := range lane.Spans {
			if gap := r.Gaps()[0]; s.From < gap.To && gap.From < s.To {
				t.Errorf("%s has the span %v over the gap %v", lane.Node.Path(), s, gap)
			}
		}
	}
}

func TestLosslessWaitsForTheDisk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := disk{delay: time.Second}
		writer := btrecord.NewWriter(&d, btrecord.Backlog(0), btrecord.Lossless())
		w := newWorld(t, 3, writer.Record)
		w.play(1000)
		writer.Close()
		if kept := w.check(read(t, d.data)); kept != int64(len(w.frames)) || writer.Dropped() != 0 {
			t.Errorf("%d of %d frames", kept, len(w.frames))
		}
	})
}

func TestTicksReachTheDiskUnasked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d disk
		writer := btrecord.NewWriter(&d)
		defer writer.Close()
		w := newWorld(t, 4, writer.Record)
		for range 20 {
			w.play(3)
			time.Sleep(10 * time.Millisecond)
			if r := read(t, d.contents()); w.check(r) != int64(len(w.frames)) || !r.Truncated() {
				t.Fatalf("the open file has %v of %d frames", r.Range(), len(w.frames))
			}
		}
	})
}

func TestFullDisk(t *testing.T) {
	for _, options := range [][]btrecord.Option{nil, {btrecord.Lossless(), btrecord.Backlog(0)}} {
		d := disk{limit: 3000}
		writer := btrecord.NewWriter(&d, options...)
		w := newWorld(t, 5, writer.Record)
		w.play(1000)
		if flushed, closed := writer.Flush(), writer.Close(); flushed != errFull || closed != errFull || writer.Close() != errFull {
			t.Errorf("Flush gave %v and Close %v", flushed, closed)
		}
		if kept := w.check(read(t, d.data)); kept == 0 || writer.Dropped() < int64(len(w.frames))-kept {
			t.Errorf("%d of %d frames kept, and %d counted as dropped", kept, len(w.frames), writer.Dropped())
		}
	}
}

// recordTicks is one start of a program that records to path.
func recordTicks(t *testing.T, path string, ticks int) {
	t.Helper()
	writer, err := btrecord.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	m := patrol().New(new(robot), bough.WithListener(writer.Record))
	for range ticks {
		m.Tick()
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
}

func expectTicks(t *testing.T, ticksByFile map[string]int64) {
	t.Helper()
	for path, ticks := range ticksByFile {
		if r, err := btrecord.Open(path); err != nil || r.Range().To != ticks {
			t.Errorf("%s does not hold %d ticks (error %v)", path, ticks, err)
		}
	}
}

func TestCreateKeepsEarlierRecordings(t *testing.T) {
	t.Chdir(t.TempDir())
	for ticks := 1; ticks <= 3; ticks++ {
		recordTicks(t, "run.btrec", ticks)
	}
	expectTicks(t, map[string]int64{"run.1.btrec": 1, "run.2.btrec": 2, "run.btrec": 3})
}

func TestCreateKeepsALink(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("disk", 0o777), os.Symlink("disk/run", "latest")); err != nil {
		t.Skip(err)
	}
	recordTicks(t, "latest", 1)
	recordTicks(t, "latest", 2)
	expectTicks(t, map[string]int64{"disk/run.1": 1, "disk/run": 2})
}

func TestCreateLeavesOtherFilesAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	os.WriteFile(path, []byte("<root/>"), 0o666)
	_, err := btrecord.Create(path)
	if left, _ := os.ReadFile(path); !errors.Is(err, btrecord.ErrNotRecording) || string(left) != "<root/>" {
		t.Errorf("error %v, and the file holds %q", err, left)
	}
}
