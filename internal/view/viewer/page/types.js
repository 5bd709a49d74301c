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
 * @property {Problem[]} problems
 */

/**
 * @typedef {object} Run
 * @property {string} name
 * @property {number} first
 * @property {number} last
 * @property {number} dropped
 * @property {boolean} paused
 * @property {{breaks: number[]}} [debugger]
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
 * @property {string} label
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
 * @property {string} time
 * @property {{place: number, status: Status, halted: boolean}[]} marks
 * @property {Reason[]} headlines
 * @property {Entry[]} blackboard
 */

/** @typedef {{owner: string, name: string, value: string, was: string, change: "" | "added" | "changed" | "removed"}} Entry */

/** @typedef {{tick: number, status: Status, text: string, place: number, because: number}} Reason */

/**
 * An action's status on each tick of a window, as a letter for each.
 * @typedef {{place: number, label: string, cells: string}} Lane
 */

/** @typedef {{key: string, label: string, condition: boolean, result: Status | ""}} Input */

export {};
