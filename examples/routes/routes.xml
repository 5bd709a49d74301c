<!-- Three ways to go on, best first. A later one is tried only when the earlier ones fail. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Routes">
    <Fallback>
      <Action ID="FollowMainRoute"/>
      <Action ID="FollowAlternateRoute"/>
      <Action ID="WaitInPlace"/>
    </Fallback>
  </BehaviorTree>
</root>
