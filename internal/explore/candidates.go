package explore

import (
	"math"
	"slices"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/script"
)

// candidates returns values that between them take some tests every way that any value
// could, the plainest first. It reports false if it cannot be sure of that.
func candidates(tests []*script.Test, holds valueType) (values []any, exact bool) {
	var words []string
	var numbers []float64
	asksTruth := false
	for _, test := range tests {
		number, isNumber := test.Constant.Number()
		word, isWord := test.Constant.Text()
		switch {
		case !test.Constant.IsSet():
			asksTruth, numbers = true, append(numbers, 0)
		case isNumber && math.Abs(number) < 1e15:
			numbers = append(numbers, number)
		case isNumber || !isWord || test.Orders:
			return nil, false
		default:
			words = append(words, word)
			numbers = append(numbers, numbersSpeltBy(word)...)
		}
	}
	if holds == truth || asksTruth && holds == anyValue {
		values = []any{false, true}
	}
	if holds == anyValue && len(words) > 0 {
		values = append(values, wordsAround(words)...)
	}
	if holds != truth {
		values = append(values, numbersAround(numbers, holds)...)
	}
	return values, true
}

// numbersSpeltBy returns the number that a word is taken for when it meets one, if any.
func numbersSpeltBy(word string) []float64 {
	if number, ok := board.Literal(word).Plain(); ok {
		return []float64{number}
	}
	if _, ok := board.ParseBool(word); ok {
		return []float64{0, 1}
	}
	return nil
}

func wordsAround(words []string) (values []any) {
	other := "other"
	for slices.Contains(words, other) {
		other += "_"
	}
	for _, word := range append(words, other, "") {
		values = append(values, word)
	}
	return values
}

// tolerances are how far from a constant a number may be and still equal it: in a
// script, and for a Switch, which rounds first.
var tolerances = []float64{0x1p-23, 5e-7}

func numbersAround(constants []float64, holds valueType) (values []any) {
	slices.Sort(constants)
	constants = slices.Compact(constants)
	var wholes []float64
	for _, c := range constants {
		wholes = append(wholes, math.Floor(c))
	}
	for _, c := range constants {
		wholes = append(wholes, math.Floor(c)+1, math.Ceil(c)-1)
	}
	for _, w := range append(wholes, 0) {
		if w >= 0 || holds != unsigned {
			values = append(values, int(w))
		}
	}
	if holds == unsigned || holds == whole {
		return values
	}
	var edges []float64
	for _, c := range constants {
		for _, tolerance := range tolerances {
			edges = append(edges, c-tolerance, c, c+tolerance)
		}
	}
	slices.Sort(edges)
	for _, number := range slices.Concat(constants, midpoints(constants), midpoints(edges), edges) {
		values = append(values, number)
	}
	for _, edge := range edges {
		// A float32 entry rounds all of those, and may yet hold a number just beyond.
		values = append(values, float64(math.Nextafter32(float32(edge), -math.MaxFloat32)), float64(math.Nextafter32(float32(edge), math.MaxFloat32)))
	}
	return values
}

func midpoints(sorted []float64) (between []float64) {
	for i := 1; i < len(sorted); i++ {
		between = append(between, (sorted[i-1]+sorted[i])/2)
	}
	return between
}
