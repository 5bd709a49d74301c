lib: [palette, subtrees]
nav2: jazzy
complete: true
portable: true
strict: true

pass_through: [SpeedController]
coverage: 100

verify:
  - tree: trees/deliver.xml
    never: ["!holds('IsSafe') && running('FollowPath')"]
