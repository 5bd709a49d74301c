# The monitor fails in tick 3. A Parallel ticks every child, so the action gets that tick before it is halted.
tree: parallel.xml
leaves:
  MonitorSafety: [RUNNING, RUNNING, FAILURE]
  ExecuteAction: RUNNING
expect:
  ticks:
    3: {status: FAILURE, events: [MonitorSafety FAILURE, resume ExecuteAction, halt ExecuteAction]}
