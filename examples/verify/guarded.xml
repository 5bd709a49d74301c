<!-- Asks IsSafe on every tick. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Drive">
    <ReactiveSequence>
      <Condition ID="IsSafe"/>
      <Action ID="Drive"/>
    </ReactiveSequence>
  </BehaviorTree>
</root>
