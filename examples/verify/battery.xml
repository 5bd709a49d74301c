<!-- The host writes battery. The second guard is a mistake: no number meets it. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Work">
    <ReactiveFallback>
      <Action ID="Dock" _while="battery &lt; 20"/>
      <Action ID="CallForHelp" _while="battery &lt; 20 &amp;&amp; battery &gt; 80"/>
      <Action ID="Patrol"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
