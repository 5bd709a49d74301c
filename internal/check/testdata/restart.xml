<root BTCPP_format="4">
  <BehaviorTree ID="Found">
    <Sequence>
      <ReactiveSequence> <!-- reactive-restart: A starts again .* halts B -->
        <Condition ID="Safe"/>
        <Action ID="A"/>
        <Action ID="B"/>
      </ReactiveSequence>
      <ReactiveSequence> <!-- reactive-restart: the Timeout on line \d+ starts again .* halts Dock -->
        <Timeout msec="5"><Sequence><Sleep msec="1"/><Log/></Sequence></Timeout>
        <Dock/>
      </ReactiveSequence>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Fine">
    <Sequence>
      <ReactiveSequence>
        <Fallback><Condition ID="Done"/><Action ID="A"/></Fallback>
        <RunOnce><Action ID="A"/></RunOnce>
        <Action ID="A" _skipIf="done" _onSuccess="done := true"/>
        <RetryUntilSuccessful num_attempts="-1"><Condition ID="Ready"/></RetryUntilSuccessful>
        <Action ID="SetSpeed"/>
        <Action ID="BatteryChecker"/>
        <Aim at="{at}"/>
        <Mystery/>
        <Action ID="B"/>
      </ReactiveSequence>
      <Parallel><Action ID="A"/><Action ID="B"/></Parallel>
      <Parallel success_policy="SUCCESS_ALL"><Action ID="A"/><Action ID="B"/></Parallel>
      <Parallel success_policy="SUCCESS_ALL" _description="nolint:parallel-restart"><Action ID="A"/><Action ID="B"/></Parallel>
      <Parallel failure_policy="FAILURE_ONE"><Action ID="A"/><Action ID="B"/></Parallel>
      <Parallel success_policy="SUCCESS_ALL"><Condition ID="Safe"/><Action ID="B"/></Parallel>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Aim"><output_port name="at"/></Action>
  </TreeNodesModel>
</root>
