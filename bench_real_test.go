package bough_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/nav2"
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

// BenchmarkGameCrowd ticks a crowd that fits the processor's caches and one that does not, at
// 60 frames for each second of the game's clock.
func BenchmarkGameCrowd(b *testing.B) {
	for _, size := range []int{100, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) { tickGuards(b, size) })
	}
}

func tickGuards(b *testing.B, size int) {
	const warmUp = 20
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
	b.ReportMetric(float64(bytes)/float64(size), "B/agent")
}

type waypoint struct{ X, Y, Heading float64 }

// rover counts the ticks of its follower, and the plans that it was given.
type rover struct{ follows, plans int }

type selector struct {
	Default  bough.In[string]  `bt:"default"`
	Selected bough.Out[string] `bt:"selected"`
}

func (s *selector) Tick(t bough.Tick, _ *rover) bough.Status {
	s.Selected.Set(t, s.Default.Get(t))
	return bough.Success
}

type planner struct {
	Goal    bough.In[waypoint]    `bt:"goal" default:"{goal}"`
	Planner bough.In[string]      `bt:"planner_id" default:"{planner}"`
	Path    bough.Out[[]waypoint] `bt:"path" default:"{path}"`
	path    []waypoint
}

func (p *planner) Tick(t bough.Tick, r *rover) bough.Status {
	if p.Planner.Get(t) == "" {
		return bough.Failure
	}
	r.plans++
	p.path[len(p.path)-1] = p.Goal.Get(t)
	p.Path.Set(t, p.path)
	return bough.Success
}

type follower struct {
	Path       bough.In[[]waypoint] `bt:"path" default:"{path}"`
	Controller bough.In[string]     `bt:"controller_id" default:"{controller}"`
	Feedback   bough.Out[waypoint]  `bt:"feedback" default:"{feedback}"`
}

func (f *follower) Tick(t bough.Tick, r *rover) bough.Status {
	if f.Controller.Get(t) == "" {
		return bough.Failure
	}
	r.follows++
	path := f.Path.Get(t)
	f.Feedback.Set(t, path[r.follows%len(path)])
	return bough.Running
}

func (*follower) Halt(bough.Tick, *rover) {}

// BenchmarkNavigation ticks a tree of the shape of Nav2's default at 100 Hz of its clock, while the robot drives.
func BenchmarkNavigation(b *testing.B) {
	never := bough.If("Never", func(*rover) bool { return false })
	recovery := bough.Poll("Recover", func(*rover) bough.Status { return bough.Running }, func(*rover) {})
	recovering := func(action *bough.Node) *bough.Node {
		return nav2.RecoveryNode(1, action, bough.Sequence(never, recovery))
	}
	var steps []*bough.Node
	for _, name := range []string{"progress_checker", "goal_checker", "path_handler", "controller", "planner"} {
		steps = append(steps, bough.Action("Select", &selector{}).With("default", name).With("selected", "{"+name+"}"))
	}
	plan := bough.Fallback(bough.ReactiveSequence(bough.Inverter(never), never), bough.Action("Plan", &planner{path: make([]waypoint, 50)}))
	steps = append(steps, nav2.RateController(1, recovering(plan)), recovering(bough.Action("Follow", &follower{})))
	tree := must(bough.Compile[*rover](nav2.RecoveryNode(6, nav2.PipelineSequence(steps...),
		bough.ReactiveFallback(never, nav2.RoundRobin(false, recovery, recovery, recovery, recovery)))))
	for _, explains := range []bool{false, true} {
		b.Run(fmt.Sprint("explains=", explains), func(b *testing.B) {
			r, now := new(rover), time.Unix(0, 0)
			options := []bough.Option{bough.WithClock(func() time.Time { return now })}
			if explains {
				options = append(options, bough.Explain())
			}
			m := tree.New(r, options...)
			check(b, m.Blackboard().Set("goal", waypoint{X: 4}))
			b.ReportAllocs()
			for b.Loop() {
				must(m.Tick())
				now = now.Add(10 * time.Millisecond)
			}
			equal(b, *r, rover{follows: b.N, plans: (b.N + 99) / 100})
		})
	}
}
