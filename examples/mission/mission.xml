<!-- Reactive on top, for emergencies and obstacles; plain below, so that each route gets its full try. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Mission">
    <ReactiveFallback recheck_guards="true">
      <Sequence name="Emergency">
        <Condition ID="IsEmergency"/>
        <Action ID="EmergencyAction"/>
      </Sequence>
      <Sequence name="Obstacle">
        <Condition ID="IsObstacleNear"/>
        <Action ID="AvoidObstacle"/>
      </Sequence>
      <Fallback name="Navigate">
        <Action ID="NavigateViaMainRoute"/>
        <Action ID="NavigateViaAlternateRoute"/>
        <Action ID="WaitAndRetry"/>
      </Fallback>
    </ReactiveFallback>
  </BehaviorTree>
</root>
