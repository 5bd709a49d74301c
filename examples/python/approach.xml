<root BTCPP_format="4">
  <BehaviorTree ID="Approach">
    <Sequence>
      <!-- GetPose is an instant action: it runs on every tick, and the drive goes on. -->
      <ReactiveSequence>
        <Action ID="GetPose" x="{x}"/>
        <ReactiveFallback>
          <ScriptCondition name="IsNearEnough" code="x >= 1"/>
          <Action ID="Drive" x="3" y="0"/>
        </ReactiveFallback>
      </ReactiveSequence>
      <Action ID="Unload" place="{delivered_at}"/>
    </Sequence>
  </BehaviorTree>
</root>
