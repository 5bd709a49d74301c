tree: patrol.xml
main: Patrol
lib: [parts]
ticks: 6
period: 250ms
seed: 7
blackboard: {battery: 80, code: "007", far: .inf, gone: null, pose: {x: 1.0}, route: [1, two, true]}
writes:
  3: {battery: 10}
leaves:
  "1": SKIPPED
  Drive:
    runs: [[RUNNING, FAILURE], [SUCCESS]]
    outputs: {distance: 2.5}
  Patrol/Look[2]: [FAILURE, [FAILURE, SUCCESS], {status: SUCCESS, outputs: {seen: cat}}]
  정지: RUNNING
default: FAILURE
nodes: {SpeedController: Sequence}
choices:
  Pick: [2, 0]
expect:
  status: RUNNING
  blackboard: {battery: 10}
  order: [start Drive, halt Drive, '"halt now" SUCCESS']
  never: [Explode]
  ticks:
    1: {status: RUNNING, events: [start Drive RUNNING], blackboard: {battery: 80}}
    2: {events: []}
