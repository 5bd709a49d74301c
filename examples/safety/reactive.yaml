# The condition fails in tick 3, and the action is halted without being ticked again.
tree: reactive.xml
leaves:
  IsSafe: [SUCCESS, SUCCESS, FAILURE]
  ExecuteAction: RUNNING
expect:
  ticks:
    3: {status: FAILURE, events: [IsSafe FAILURE, halt ExecuteAction]}
