<root BTCPP_format="4">
  <BehaviorTree ID="Delivery">
    <!-- With recheck_guards, each condition is asked on every tick, so its action runs for as long as it holds. -->
    <ReactiveFallback name="Robot" recheck_guards="true">
      <Sequence name="Emergency">
        <Condition ID="IsEmergency"/>
        <Action ID="EmergencyStop" _urgent="true"/>
      </Sequence>
      <Sequence name="Obstacle">
        <Condition ID="IsObstacleNear"/>
        <Action ID="AvoidObstacle"/>
      </Sequence>
      <!-- The memory keeps a finished leg finished when the mission is interrupted. -->
      <SequenceWithMemory name="Mission">
        <Fallback name="Route">
          <Action ID="Drive" name="MainRoute" x="7" y="0"/>
          <SequenceWithMemory name="AlternateRoute">
            <Action ID="Drive" name="ToSideDoor" x="5.5" y="2.5"/>
            <Action ID="Drive" name="ThroughSideDoor" x="7" y="2.5"/>
          </SequenceWithMemory>
        </Fallback>
        <Action ID="Unload" place="{delivered_at}"/>
      </SequenceWithMemory>
    </ReactiveFallback>
  </BehaviorTree>
</root>
