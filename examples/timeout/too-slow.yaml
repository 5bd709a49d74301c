# Tick 4 is at 300 ms: the timer wins, and the action is halted.
tree: timeout.xml
period: 100ms
leaves:
  Dock: RUNNING
expect:
  order: [Deadline SUCCESS, halt Dock]
  ticks: {3: RUNNING, 4: FAILURE}
