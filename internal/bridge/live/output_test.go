package live

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// slowReader takes each write after a wait.
type slowReader struct {
	wait func()
	strings.Builder
}

func (r *slowReader) Write(text []byte) (int, error) {
	r.wait()
	return r.Builder.Write(text)
}

func endingNow(ctx context.Context, killed <-chan struct{}) ending {
	return ending{began: time.Now(), interrupted: ctx, killed: killed}
}

func TestSpoolLosesNothingToASlowReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader := &slowReader{wait: func() { time.Sleep(8 * time.Second) }}
		s := newSpool(reader, func(total int) { t.Errorf("%d lines were dropped", total) })
		var want strings.Builder
		began := time.Now()
		for i := range 20 {
			fmt.Fprintln(io.MultiWriter(s, &want), i, strings.Repeat("x", 1000*i))
		}
		if time.Since(began) != 0 {
			t.Error("a write waited")
		}
		if err := s.close(endingNow(t.Context(), nil)); err != nil || reader.String() != want.String() {
			t.Errorf("got %d of %d bytes, %v", reader.Len(), want.Len(), err)
		}
	})
}

func TestSpoolDropsOldLinesAndCountsThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const lines = 70
		reading := make(chan struct{})
		reader := &slowReader{wait: func() { <-reading }}
		dropped := 0
		s := newSpool(reader, func(total int) { dropped = total })
		filling := strings.Repeat("x", 1<<20)
		for i := range lines {
			fmt.Fprintln(s, filling, i)
		}
		close(reading)
		s.close(endingNow(t.Context(), nil))
		got := reader.String()
		if dropped == 0 || len(got) > spoolLimit || strings.Count(got, filling+" ")+dropped != lines || !strings.HasSuffix(got, " 69\n") {
			t.Errorf("got %d lines, and %d were said to be dropped", strings.Count(got, "\n"), dropped)
		}
	})
}

func TestSpoolGivesUpOnADeadReader(t *testing.T) {
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	killed := make(chan struct{})
	close(killed)
	for want, end := range map[time.Duration]ending{
		readerPatience:      {interrupted: t.Context()},
		interruptedPatience: {interrupted: interrupted},
		leastPatience:       {interrupted: interrupted, killed: killed},
	} {
		synctest.Test(t, func(t *testing.T) {
			from, to := io.Pipe()
			defer from.Close()
			var said strings.Builder
			stdout, stderr := spoolOutput(to, &said)
			fmt.Fprintln(stdout, "one\ntwo")
			end.began = time.Now()
			stdout.close(end)
			stderr.close(end)
			if waited := time.Since(end.began); waited != want || !strings.Contains(said.String(), "standard output is not being read: 2 lines") {
				t.Errorf("waited %v, want %v, and said %q", waited, want, &said)
			}
		})
	}
}
