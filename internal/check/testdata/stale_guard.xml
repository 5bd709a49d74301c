<root BTCPP_format="4">
  <BehaviorTree ID="Found">
    <ReactiveFallback>
      <Sequence> <!-- stale-guard: Low is not asked again while Charge runs.*recheck_guards="true" on the ReactiveFallback -->
        <Condition ID="Low"/>
        <Action ID="Charge"/>
      </Sequence>
      <Sequence> <!-- stale-guard: IsLost is not .* make the Sequence a ReactiveSequence$ -->
        <Inverter><IsLost/></Inverter>
        <Sleep msec="10"/>
      </Sequence>
      <Sequence><IsLost/><GetPose/><Drive/></Sequence> <!-- stale-guard: a ReactiveSequence, with the actions in a Sequence inside it -->
      <SubTree ID="Called"/>
      <SubTree ID="Called"/>
      <Sequence><Condition ID="Low"/><Action ID="SetLight"/></Sequence>
      <Sequence><Condition ID="Low"/><Log/></Sequence>
      <Sequence><Action ID="Charge"/><Condition ID="Low"/></Sequence>
      <ReactiveSequence><Condition ID="Low"/><Action ID="Charge"/></ReactiveSequence>
    </ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="Called">
    <Sequence><Condition ID="Low"/><Drive/></Sequence> <!-- stale-guard: make the Sequence -->
  </BehaviorTree>
  <BehaviorTree ID="Rechecked">
    <ReactiveSequence recheck_guards="true">
      <Sequence><Condition ID="Low"/><IsLost/><Drive/></Sequence> <!-- stale-guard: ^IsLost -->
    </ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="Fine">
    <Fallback>
      <Sequence><Condition ID="Low"/><Drive/></Sequence>
      <ReactiveFallback recheck_guards="true"><Sequence><Condition ID="Low"/><Drive/></Sequence></ReactiveFallback>
      <ReactiveFallback recheck_guards="false"><Sequence><Condition ID="Low"/><Drive/></Sequence></ReactiveFallback>
    </Fallback>
  </BehaviorTree>
</root>
