tree: patrol.xml
leaves:
  IsEmergency: [FAILURE, FAILURE, SUCCESS, SUCCESS, FAILURE]
  Stop: RUNNING
  Drive:
    runs: [[RUNNING, RUNNING, SUCCESS]]
expect:
  status: SUCCESS
  order: [start Drive, start Stop, halt Drive, halt Stop, start Drive]
