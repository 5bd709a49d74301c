<root BTCPP_format="4">
  <BehaviorTree ID="Found">
    <Mine>
      <Fallback>
        <AlwaysSuccess/>
        <A/> <!-- unreachable: A is never ticked: AlwaysSuccess never fails -->
        <B/> <!-- unreachable: ^B -->
      </Fallback>
      <Fallback>
        <SetBlackboard output_key="copy" value="{perhaps}"/>
        <SetBlackboard output_key="copy" value="none"/>
        <A/> <!-- unreachable: SetBlackboard never fails -->
      </Fallback>
      <Sequence>
        <SubTree ID="Endless"/>
        <A/> <!-- unreachable: Endless never succeeds -->
      </Sequence>
      <IfThenElse>
        <ScriptCondition code="1 > 2"/>
        <A/> <!-- unreachable: ScriptCondition, never succeeds -->
        <B/>
      </IfThenElse>
      <Switch2 variable="{mode}" case_1="1" case_2="1.0">
        <A/>
        <B/> <!-- unreachable: give case_2 a value of its own -->
        <C/>
      </Switch2>
      <A _skipIf="true"/> <!-- unreachable: _skipIf is always true -->
      <A _while="false"/> <!-- unreachable: _while is always false -->
      <Precondition if="false"><A/></Precondition> <!-- unreachable: always false -->
      <Repeat num_cycles="0"><A/></Repeat> <!-- unreachable: num_cycles is 0 -->
      <RecoveryNode><ForceSuccess><A/></ForceSuccess><B/></RecoveryNode> <!-- unreachable: ^B .* never fails -->
      <TryCatch><AlwaysSuccess/><B/></TryCatch> <!-- unreachable: ^B -->
      <Parallel success_count="1"><AlwaysSuccess/><B/></Parallel> <!-- unreachable: always succeeds at an earlier child -->
    </Mine>
  </BehaviorTree>
  <BehaviorTree ID="Endless">
    <KeepRunningUntilFailure><A/></KeepRunningUntilFailure>
  </BehaviorTree>
  <BehaviorTree ID="Fine">
    <Fallback>
      <AlwaysSuccess _skipIf="x"/>
      <RunOnce><AlwaysSuccess/></RunOnce>
      <Mine><AlwaysSuccess/></Mine>
      <Timeout msec="5"><Sleep msec="9"/></Timeout>
      <TryCatch catch_on_halt="true"><Sleep msec="9"/><A/></TryCatch>
    </Fallback>
  </BehaviorTree>
</root>
