# Every child is ticked on every tick, whatever the others return.
tree: sensors.xml
leaves:
  HasScan: SUCCESS
  HasImage: SUCCESS
  WaitForGpsFix: [RUNNING, RUNNING, SUCCESS]
expect:
  ticks:
    2: {status: RUNNING, events: [start HasScan, start HasImage, resume WaitForGpsFix]}
    3: SUCCESS
