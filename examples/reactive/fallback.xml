<!-- Resumes at its running child, so a started action gets to finish. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Plain">
    <Fallback>
      <Sequence>
        <Condition ID="ConditionA"/>
        <Action ID="ActionA"/>
      </Sequence>
      <Sequence>
        <Condition ID="ConditionB"/>
        <Action ID="ActionB"/>
      </Sequence>
      <Action ID="DefaultAction"/>
    </Fallback>
  </BehaviorTree>
</root>
