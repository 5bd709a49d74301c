# An obstacle interrupts the mission, and an emergency interrupts the avoiding.
# Then the main route turns out to be blocked, and the alternate gets there.
tree: mission.xml
leaves:
  IsEmergency: [F, F, F, F, S, S, F]
  EmergencyAction: RUNNING
  IsObstacleNear: [F, F, S, S, S, F]
  AvoidObstacle: RUNNING
  NavigateViaMainRoute:
    runs: [[RUNNING], [RUNNING, FAILURE]]
  NavigateViaAlternateRoute:
    runs: [[RUNNING, RUNNING, SUCCESS]]
  WaitAndRetry: RUNNING
expect:
  status: SUCCESS
  order:
    - start NavigateViaMainRoute
    - start AvoidObstacle
    - halt NavigateViaMainRoute
    - start EmergencyAction
    - halt AvoidObstacle
    - halt EmergencyAction
    - start NavigateViaMainRoute
    - NavigateViaMainRoute FAILURE
    - NavigateViaAlternateRoute SUCCESS
  never: [WaitAndRetry]
