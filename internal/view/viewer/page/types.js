// The shapes of the server's answers.

/** @typedef {"running" | "success" | "failure" | "halted" | "skipped" | "error"} Status */

/**
 * @typedef {object} State
 * @property {string} boot changes when the server restarts
 * @property {"live" | "recording" | "playground"} mode
 * @property {string[]} choices the live instances
 * @property {Run[]} runs those to show, side by side
 * @property {number} version changes when ticks are played again
 * @property {number} differs the first tick at which two runs differ, or 0
 * @property {number} loop the tick from which a counterexample repeats for ever, or 0
 * @property {Problem[]} problems
 * @property {string[]} stopped the other instances that the page has paused
 * @property {number} breaks how many all the instances have
 */

/**
 * @typedef {object} Run
 * @property {string} name
 * @property {number} first
 * @property {number} last
 * @property {number} dropped
 * @property {boolean} paused
 * @property {{word: string, text: string}} health why a live run is not ticking, or empty
 * @property {{breaks: string[], off: boolean}} [debugger]
 * @property {string[]} [controls] the operator's calls that it allows
 */

/**
 * @typedef {object} Problem
 * @property {string} run
 * @property {number[]} [places]
 * @property {"error" | "warning"} severity
 * @property {string} where
 * @property {string} text
 */

/**
 * A node at one place in a tree.
 * @typedef {object} Place
 * @property {string} key lasts through edits and swaps, as its index does not
 * @property {string} label
 * @property {string} aside tells it from others with that label
 * @property {string} id
 * @property {string} role
 * @property {number} parent
 * @property {number} end
 * @property {string} where
 * @property {[string, string][]} ports
 */

/**
 * A run just after one tick.
 * @typedef {object} Frame
 * @property {string} tree changes with the tree
 * @property {boolean} dropped
 * @property {number | null} time
 * @property {{place: number, status: Status, also?: Status[]}[]} marks
 * @property {Reason[]} headlines
 * @property {Entry[]} blackboard
 */

/** @typedef {{owner: string, name: string, value: string, was: string, change: "" | "added" | "changed" | "removed", late: boolean}} Entry */

/** @typedef {{name: string, text: string, entries: Entry[]}} Port */

/** @typedef {{tick: number, status: Status, text: string, place: number, because: number, time?: number, took?: number}} Reason */

/** @typedef {Pick<Place, "key" | "label" | "aside">} Name */

/**
 * A window of ticks, cut into columns.
 * @typedef {object} Timeline
 * @property {number} columns
 * @property {number[]} ticks the last one by the end of each column
 * @property {number[] | null} times of the first and last columns, if they go by time
 * @property {number[][]} gaps stretches of columns in which ticks were dropped
 * @property {Lane[]} lanes
 */

/**
 * What an action did, as a letter for each column.
 * @typedef {Name & {cells: string}} Lane
 */

/** @typedef {Name & {runs: number, failures: number, halts: number, time: number, longest: number, longestTick: number}} Total */

/**
 * What the playground's next tick would be played with.
 * @typedef {object} Inputs
 * @property {number} tick
 * @property {Input[]} rows
 * @property {{key: string, text: string}[]} writes
 * @property {string[]} entries those that may be written
 * @property {string} period
 * @property {number} timer how long the first timer has left, or 0
 * @property {boolean} canUndo
 */

/**
 * The leaves with one label, or one of their places.
 * @typedef {object} Input
 * @property {string} key
 * @property {string} label
 * @property {string} aside
 * @property {boolean} isPlace
 * @property {number} places how many it has, if several
 * @property {number} listed how many rows follow for them
 * @property {string[]} nodes
 * @property {boolean} condition
 * @property {Status | ""} result
 * @property {{port: string, value: string}[]} outputs
 */

export {};
