<!-- A condition is asked before the action on every tick. -->
<root BTCPP_format="4">
  <BehaviorTree ID="GuardEveryTick">
    <ReactiveSequence>
      <Condition ID="IsSafe"/>
      <Action ID="ExecuteAction"/>
    </ReactiveSequence>
  </BehaviorTree>
</root>
