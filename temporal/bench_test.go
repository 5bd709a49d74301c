package temporal_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/sdk/worker"
)

// BenchmarkMissions runs missions of three instant actions, 50 at a time, with the default limits.
func BenchmarkMissions(b *testing.B) {
	const atOnce = 50
	s := newSite(b)
	config := configOf(new(robot), bough.Sequence(step("A"), step("B"), step("C")))
	config.Limits = temporal.Limits{}
	s.serve(must(temporal.New(config)), worker.Options{})
	s.result(s.start("warm-up", nil))
	b.ResetTimer()
	var started atomic.Int64
	var clients sync.WaitGroup
	for range atOnce {
		clients.Go(func() {
			for n := started.Add(1); n <= int64(b.N); n = started.Add(1) {
				if err := s.start(fmt.Sprint(n), nil).Get(s.ctx, nil); err != nil {
					b.Error(err)
				}
			}
		})
	}
	clients.Wait()
	b.StopTimer()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "missions/s")
	short, long := eventsOfMission(b, 1), eventsOfMission(b, 11)
	b.ReportMetric((long-short)/10, "events/action")
	b.ReportMetric(short-(long-short)/10, "other-events/mission")
}

func eventsOfMission(b *testing.B, actions int) float64 {
	s := newSite(b)
	s.serve(must(temporal.New(configOf(new(robot), bough.Repeat(actions, step("A"))))), worker.Options{})
	run := s.start("m", nil)
	s.result(run)
	return float64(len(s.histories(run.GetID(), run.GetRunID())[0].Events))
}

// BenchmarkPreemption times from the sending of a signal to the end of the
// running action's context, and to the start of the action that takes over.
func BenchmarkPreemption(b *testing.B) {
	for _, heartbeat := range []time.Duration{500 * time.Millisecond, 100 * time.Millisecond} {
		b.Run(fmt.Sprint("heartbeat=", heartbeat), func(b *testing.B) { preempt(b, heartbeat, false) })
	}
	b.Run("urgent", func(b *testing.B) { preempt(b, 500*time.Millisecond, true) })
}

func preempt(b *testing.B, heartbeat time.Duration, urgent bool) {
	s := newSite(b)
	driving, halted, next := make(chan bool, 1), make(chan time.Time, 1), make(chan time.Time, 1)
	stop := bough.Go("Stop", func(*robot, context.Context) error { next <- time.Now(); return nil })
	if urgent {
		stop = stop.Urgent()
	}
	config := configOf(nil, onEmergency(stop, bough.Go("Drive", func(_ *robot, ctx context.Context) error {
		driving <- true
		<-ctx.Done()
		halted <- time.Now()
		return ctx.Err()
	})))
	config.Heartbeat = heartbeat
	s.serve(must(temporal.New(config)), worker.Options{})
	var toHalt, toNext []time.Duration
	for b.Loop() {
		run := s.start(fmt.Sprint(len(toHalt)), calm)
		<-driving
		time.Sleep(rand.N(heartbeat)) // a signal comes at any point between heartbeats
		sent := time.Now()
		s.signal(run, emergency)
		toHalt, toNext = append(toHalt, (<-halted).Sub(sent)), append(toNext, (<-next).Sub(sent))
		s.result(run)
	}
	b.ReportMetric(0, "ns/op")
	reportDelays(b, "halt", toHalt)
	reportDelays(b, "next", toNext)
}

func reportDelays(b *testing.B, name string, delays []time.Duration) {
	slices.Sort(delays)
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, name+"-median-ms")
	b.ReportMetric(slices.Max(delays).Seconds()*1000, name+"-max-ms")
}
