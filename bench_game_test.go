package bough_test

import (
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

// guardXML is a game's agent as a designer would write it: timers, a Parallel, subtrees, scripts and ports.
const guardXML = `<root BTCPP_format="4" main_tree_to_execute="Guard">
<BehaviorTree ID="Guard"><ReactiveFallback>
  <ReactiveSequence>
    <ScriptCondition code="health &lt; 30"/>
    <Sequence><SubTree ID="Go" to="0" speed="3"/><Sleep msec="500"/><Script code="health := 100"/></Sequence>
  </ReactiveSequence>
  <ReactiveSequence>
    <SeesEnemy at="{enemy}"/>
    <Parallel success_policy="SUCCESS_ONE">
      <SubTree ID="Go" to="{enemy}" speed="2"/>
      <KeepRunningUntilFailure><ForceSuccess>
        <Cooldown msec="200"><Shoot at="{enemy}" _onSuccess="health -= 9"/></Cooldown>
      </ForceSuccess></KeepRunningUntilFailure>
    </Parallel>
  </ReactiveSequence>
  <Sequence>
    <Script code="post := post &gt;= 60 ? 20 : post + 20"/>
    <SubTree ID="Go" to="{post}" speed="1"/>
    <Sleep msec="300"/>
  </Sequence>
</ReactiveFallback></BehaviorTree>
<BehaviorTree ID="Go"><RetryUntilSuccessful num_attempts="2">
  <Timeout msec="5000"><Walk to="{to}" speed="{speed}"/></Timeout>
</RetryUntilSuccessful></BehaviorTree>
</root>`

type guard struct {
	frame         *int
	id, at, shots int
}

type guardSees struct {
	At bough.Out[int] `bt:"at"`
}

func (s *guardSees) Check(t bough.Tick, g *guard) bool {
	if (*g.frame+g.id*37)%256 >= 64 {
		return false
	}
	s.At.Set(t, 200+g.id%50)
	return true
}

type guardShoots struct {
	At bough.In[int] `bt:"at"`
}

func (s *guardShoots) Tick(t bough.Tick, g *guard) bough.Status {
	if s.At.Get(t) > g.at {
		g.shots++
	}
	return bough.Success
}

type guardWalks struct {
	To    bough.In[int] `bt:"to"`
	Speed bough.In[int] `bt:"speed"`
}

func (w *guardWalks) Tick(t bough.Tick, g *guard) bough.Status {
	to, speed := w.To.Get(t), w.Speed.Get(t)
	g.at += max(min(to-g.at, speed), -speed)
	if g.at == to {
		return bough.Success
	}
	return bough.Running
}

func (*guardWalks) Halt(bough.Tick, *guard) {}

// BenchmarkGameCrowd ticks 100,000 guards, at 60 frames for each second of the game's clock.
func BenchmarkGameCrowd(b *testing.B) {
	const size, warmUp = 100_000, 20
	registry := btxml.NewRegistry()
	registry.Add(bough.Condition("SeesEnemy", &guardSees{}), bough.Action("Shoot", &guardShoots{}), bough.Action("Walk", &guardWalks{}))
	tree := must(btxml.LoadText[*guard]("guard.xml", guardXML, registry))
	frame, now, guards := 0, time.Unix(0, 0), make([]guard, size)
	clock := bough.WithClock(func() time.Time { return now })
	before := heapInUse()
	var crowd bough.Crowd
	for i := range guards {
		guards[i] = guard{frame: &frame, id: i}
		m := tree.New(&guards[i], clock)
		check(b, m.Blackboard().Set("health", 20+i%80))
		check(b, m.Blackboard().Set("post", 0))
		crowd.Add(m)
	}
	bytes := heapInUse() - before
	tick := func() {
		frame, now = frame+1, now.Add(time.Second/60)
		if errs := crowd.Tick(); errs != nil {
			b.Fatal(errs[0].Err)
		}
	}
	for range warmUp {
		tick()
	}
	b.ReportAllocs()
	for b.Loop() {
		tick()
	}
	if guards[size-1].at == 0 && guards[size-1].shots == 0 {
		b.Error("the last guard has done nothing")
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*size), "ns/agent")
	b.ReportMetric(float64(bytes)/size, "B/agent")
}
