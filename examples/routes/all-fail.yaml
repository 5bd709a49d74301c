# A Fallback fails only when every child has. "bough run" then exits with 1.
tree: routes.xml
leaves:
  FollowMainRoute: FAILURE
  FollowAlternateRoute: FAILURE
  WaitInPlace: FAILURE
expect:
  status: FAILURE
  order: [FollowMainRoute FAILURE, FollowAlternateRoute FAILURE, WaitInPlace FAILURE]
