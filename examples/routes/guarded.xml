<!-- Each route is followed only if it exists. With none, the robot stops safely. -->
<root BTCPP_format="4">
  <BehaviorTree ID="GuardedRoutes">
    <Fallback>
      <Sequence name="TryBestRoute">
        <Condition ID="BestRouteExists"/>
        <Action ID="FollowBestRoute"/>
      </Sequence>
      <Sequence name="TryAlternateRoute">
        <Condition ID="AlternateRouteExists"/>
        <Action ID="FollowAlternateRoute"/>
      </Sequence>
      <Action ID="StopSafely"/>
    </Fallback>
  </BehaviorTree>
</root>
