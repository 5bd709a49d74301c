<root BTCPP_format="4">
  <BehaviorTree ID="Afresh">
    <ReactiveFallback>
      <Condition ID="NewJob"/>
      <Sequence><Pick/><Place/></Sequence>
    </ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="Remembering">
    <ReactiveFallback>
      <Condition ID="NewJob"/>
      <SequenceWithMemory><Pick/><Place/></SequenceWithMemory>
    </ReactiveFallback>
  </BehaviorTree>
</root>
