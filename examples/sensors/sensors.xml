<!-- All three sensors are read on every tick, and the tree succeeds when all do at once. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Sensors">
    <Parallel success_policy="SUCCESS_ALL" failure_policy="FAILURE_ONE">
      <Condition ID="HasScan"/>
      <Condition ID="HasImage"/>
      <Action ID="WaitForGpsFix"/>
    </Parallel>
  </BehaviorTree>
</root>
