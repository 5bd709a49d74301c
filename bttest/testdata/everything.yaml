tree: patrol.xml
main: Patrol
lib: [parts]
nav2: jazzy
enums: {DOCKED: -2}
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
controls:
  Gate: [pass, RUNNING, tick 2; halt 1; FAILURE, {status: tick 1, outputs: {goal: dock}}]
choices:
  Pick: [2, 0]
expect:
  status: RUNNING
  blackboard: {battery: 10}
  order: [start Drive, halt Drive, '"halt now" SUCCESS']
  never: [Explode]
  calls: {Look: 1..3, halt Drive: 2.., start Drive: 2}
  inputs:
    Drive: [{to: door}, {to: null}]
    Look: {angle: 0.5}
  ticks:
    1: {status: RUNNING, events: [start Drive RUNNING], blackboard: {battery: 80}}
    2: {events: []}
