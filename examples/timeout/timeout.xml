<!-- The action races a timer that fails after 300 ms. The Timeout decorator does the same in one node. -->
<root BTCPP_format="4">
  <BehaviorTree ID="TimeLimit">
    <Parallel failure_policy="FAILURE_ONE" success_policy="SUCCESS_ONE">
      <Action ID="Dock"/>
      <ForceFailure>
        <Sleep name="Deadline" msec="300"/>
      </ForceFailure>
    </Parallel>
  </BehaviorTree>
</root>
