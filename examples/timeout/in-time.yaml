# The action finishes at 200 ms, and the timer is halted.
tree: timeout.xml
period: 100ms
leaves:
  Dock: [RUNNING, RUNNING, SUCCESS]
expect:
  order: [Dock SUCCESS, halt Deadline]
  ticks: {3: SUCCESS}
