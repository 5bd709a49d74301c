<root BTCPP_format="4">
  <BehaviorTree ID="Deliver">
    <ReactiveSequence>
      <IsSafe/>
      <Sequence>
        <RecoveryNode number_of_retries="3">
          <PipelineSequence>
            <SpeedController>
              <Plan goal="{goal}" path="{path}"/>
            </SpeedController>
            <FollowPath path="{path}"/>
          </PipelineSequence>
          <SubTree ID="Recover"/>
        </RecoveryNode>
        <Dock/>
      </Sequence>
    </ReactiveSequence>
  </BehaviorTree>
</root>
