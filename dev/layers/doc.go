// Package layers tests that the files of package bough refer to each other one way.
package layers
