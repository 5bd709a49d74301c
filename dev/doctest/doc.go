// Package doctest tests the README and the docs. A block tagged console holds
// commands and their standard output. A Go block that is a whole program is run,
// and the text block after it is its output.
package doctest
