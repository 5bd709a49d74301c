// Package bough is a behavior-tree engine for robots, game servers and agents.
//
// Describe a tree with constructors such as [Sequence] and [ReactiveFallback], or
// load it with package btxml. [Compile] it once, and make an [Instance] for each
// agent with [Tree.New]. Then call [Instance.Tick] yourself, [Instance.Run] it in
// real time, or tick a whole [Crowd].
//
// Leaves are functions or methods of your own agent type:
//
//   - [If] and [Condition] answer a question.
//   - [Do] acts at once.
//   - [Poll] and [Action] are called on each tick until they finish.
//   - [Go] and [Task] run on a goroutine, and are cancelled when halted.
//
// The second of each pair has ports: fields that the tree connects to constants or
// to entries of a [Blackboard]. Control nodes of your own implement [Controller].
package bough
