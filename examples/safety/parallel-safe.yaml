# Nothing goes wrong: the action finishes, and the monitor is halted.
tree: parallel.xml
leaves:
  MonitorSafety: RUNNING
  ExecuteAction: [RUNNING, RUNNING, SUCCESS]
expect:
  status: SUCCESS
  order: [ExecuteAction SUCCESS, halt MonitorSafety]
