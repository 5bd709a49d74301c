<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Mine>
      <ReactiveSequence>
        <Condition ID="Safe"/>
        <Precondition if="ok"><Drive/></Precondition> <!-- btcpp-precondition: once Drive is halted -->
      </ReactiveSequence>
      <Precondition if="ok"><A _skipIf="x"/></Precondition> <!-- btcpp-precondition: once A is skipped -->
      <IfThenElse><A _skipIf="x"/><B/></IfThenElse> <!-- btcpp-skipped-condition: throws -->
      <PipelineSequence>
        <A _skipIf="x"/> <!-- btcpp-bypassed-guard: without asking its _skipIf -->
        <B _skipIf="x"/>
      </PipelineSequence>
      <A _onHalted="halts += 1"/> <!-- btcpp-on-halted: twice -->
      <Sequence _onHalted="halted := true"><A _skipIf="x"/></Sequence> <!-- btcpp-on-halted: all its children are skipped -->
      <SubTree ID="Pause" ms="150"/> <!-- btcpp-subtree-literal: as int, .* reads it as unsigned -->
      <SubTree ID="Turn" angle="2"/> <!-- btcpp-subtree-literal: reads it as double -->

      <Precondition if="ok"><Drive/></Precondition>
      <IfThenElse><A _failureIf="x"/><B _skipIf="x"/></IfThenElse>
      <A _onHalted="halted := true"/>
      <SubTree ID="Pause" ms="{ms}"/>
      <SubTree ID="Turn" angle="2.0"/>
    </Mine>
  </BehaviorTree>
  <BehaviorTree ID="Pause"><Sleep msec="{ms}"/></BehaviorTree>
  <BehaviorTree ID="Turn"><Spin by="{angle}"/></BehaviorTree>
  <TreeNodesModel>
    <Action ID="Spin"><input_port name="by" type="double"/></Action>
  </TreeNodesModel>
</root>
