<!-- A monitor runs beside the action, and fails when safety is violated. -->
<root BTCPP_format="4">
  <BehaviorTree ID="MonitorInParallel">
    <Parallel failure_policy="FAILURE_ONE">
      <Action ID="MonitorSafety"/>
      <Action ID="ExecuteAction"/>
    </Parallel>
  </BehaviorTree>
</root>
