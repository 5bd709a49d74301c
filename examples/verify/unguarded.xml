<!-- Asks IsSafe once, and then resumes at Drive. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Drive">
    <Sequence>
      <Condition ID="IsSafe"/>
      <Action ID="Drive"/>
    </Sequence>
  </BehaviorTree>
</root>
