<!-- Without recheck_guards, a Sequence does not ask its condition again while its action runs. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Latched">
    <ReactiveFallback recheck_guards="false">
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
