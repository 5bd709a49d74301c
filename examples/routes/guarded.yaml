# Three runs of the tree, one a tick, with fewer routes each time.
tree: guarded.xml
ticks: 3
leaves:
  BestRouteExists: [SUCCESS, FAILURE]
  FollowBestRoute: SUCCESS
  AlternateRouteExists: [SUCCESS, SUCCESS, FAILURE]
  FollowAlternateRoute: SUCCESS
  StopSafely: SUCCESS
expect:
  ticks:
    1: {events: [BestRouteExists SUCCESS, start FollowBestRoute]}
    2: {events: [BestRouteExists FAILURE, AlternateRouteExists SUCCESS, start FollowAlternateRoute]}
    3: {events: [BestRouteExists FAILURE, AlternateRouteExists FAILURE, start StopSafely]}
