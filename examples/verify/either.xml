<!-- Tries A, and then B. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Either">
    <Fallback>
      <Action ID="A"/>
      <Action ID="B"/>
    </Fallback>
  </BehaviorTree>
</root>
