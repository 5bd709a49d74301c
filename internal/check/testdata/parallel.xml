<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Mine>
      <Parallel> <!-- never-succeeds: it needs 2 children to, and Watch never does -->
        <KeepRunningUntilFailure name="Watch"><A/></KeepRunningUntilFailure>
        <B/>
      </Parallel>
      <Parallel success_policy="success_all"><ForceFailure><A/></ForceFailure><B/></Parallel> <!-- never-succeeds: needs 2 -->
      <Parallel failure_count="0"><A/><B/></Parallel> <!-- never-succeeds: failure_count="1" -->
      <ParallelAll max_failures="0"><A/><B/></ParallelAll> <!-- never-succeeds: max_failures="1" -->
      <Parallel success_count="3"><A/><B/></Parallel> <!-- load: more than the number of children -->

      <Parallel success_count="1"><Repeat num_cycles="-1"><A/></Repeat><B/></Parallel>
      <Parallel success_count="{n}"><Repeat num_cycles="-1"><A/></Repeat><B/></Parallel>
      <Parallel><Repeat num_cycles="-1"><A/></Repeat><Repeat num_cycles="-1"><B/></Repeat></Parallel>
      <KeepRunningUntilFailure><Parallel><ForceFailure><A/></ForceFailure><B/></Parallel></KeepRunningUntilFailure>
    </Mine>
  </BehaviorTree>
</root>
