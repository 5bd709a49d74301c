<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <Script code="battery := 80; target := 'dock'; pose_x := 1; goal1 := 1"/>
      <ScriptCondition code="batery > 20"/> <!-- unwritten-key: "batery".* did you mean "battery" -->
      <Go to="{@taregt}"/> <!-- unwritten-key: did you mean "target" -->
      <SetBlackboard output_key="{count}" value="1"/> <!-- unwritten-key: leave out the braces -->
      <ScriptCondition code="from_host > pose_y + goal2"/>
      <SubTree ID="Inner" given="{battery}" fixed="a"/>
      <SubTree ID="Inner" given="{battery}" fixed="b"/>
      <SubTree ID="Shared" _autoremap="true"/>
      <SubTree ID="Shared" _autoremap="true" battery="target"/> <!-- braces: write "{target}" -->
      <SubTree ID="Fills" out="{filled}"/>
      <ScriptCondition code="filed"/> <!-- unwritten-key: did you mean "filled" -->
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Inner">
    <Sequence>
      <Go to="{target}"/> <!-- unwritten-key: add target="{target}" to the call of Inner at .*keys.xml:9 -->
      <Script code="tries += 1"/> <!-- unwritten-key: "tries" -->
      <WasEntryUpdated entry="news"/> <!-- unwritten-key: "news" -->
      <Mystery any="{goal1}" other="{unused}"/> <!-- unwritten-key: add goal1="{goal1}" -->
      <Mystery out="{pose_x}"/> <Mystery in="{pose_x}"/>
      <Find place="{found}"/>
      <Mystery any="{maybe}" old_style="bare"/>
      <ScriptCondition code="given + fixed + found + maybe + bare + @global == RED || isSet(optional) &amp;&amp; optional"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Shared">
    <ScriptCondition code="battery > _own"/> <!-- unwritten-key: "_own".*underscore -->
  </BehaviorTree>
  <BehaviorTree ID="Fills"><Find place="{out}"/></BehaviorTree>
  <TreeNodesModel>
    <Action ID="Go"><input_port name="to"/></Action>
    <Action ID="Find"><output_port name="place"/></Action>
  </TreeNodesModel>
</root>
