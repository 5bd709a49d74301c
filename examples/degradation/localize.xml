<!-- The most precise method first, then rougher ones as sensors fail. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Localize">
    <Fallback>
      <Action ID="LocalizeByLidar" accuracy="{accuracy}"/>
      <Action ID="LocalizeByCamera" accuracy="{accuracy}"/>
      <Action ID="LocalizeByOdometry" accuracy="{accuracy}"/>
    </Fallback>
  </BehaviorTree>
</root>
