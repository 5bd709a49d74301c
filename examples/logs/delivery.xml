<root BTCPP_format="4" main_tree_to_execute="Delivery">
  <BehaviorTree ID="Delivery">
    <ReactiveFallback>
      <ReactiveSequence name="Yield">
        <IsBlocked from="150" until="250"/>
        <Stop ms="5000"/>
      </ReactiveSequence>
      <Sequence name="Deliver">
        <PickGoal goal="{goal}"/>
        <SubTree ID="GoTo" name="Outward" place="{goal}"/>
        <SubTree ID="GoTo" place="dock"/>
        <SubTree ID="Report" _autoremap="true"/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="GoTo">
    <Timeout msec="1000"><Drive to="{place}" ms="300"/></Timeout>
  </BehaviorTree>
  <BehaviorTree ID="Report">
    <Beep to="{goal}"/>
  </BehaviorTree>
</root>
