<!-- Begins at its first child on every tick. recheck_guards also halts an action when its own condition ends. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Reactive">
    <ReactiveFallback recheck_guards="true">
      <Sequence>
        <Condition ID="ConditionA"/>
        <Action ID="ActionA"/>
      </Sequence>
      <Sequence>
        <Condition ID="ConditionB"/>
        <Action ID="ActionB"/>
      </Sequence>
      <Action ID="DefaultAction"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
