# The first grasp slips, and the second holds.
tree: grasp.xml
leaves:
  Grasp: [RUNNING, FAILURE]
  Reposition:
    runs: [[RUNNING, SUCCESS]]
  GraspAgain:
    runs: [[RUNNING, SUCCESS]]
expect:
  status: SUCCESS
  order: [Grasp FAILURE, start Reposition, GraspAgain SUCCESS]
