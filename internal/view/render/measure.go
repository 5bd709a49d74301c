package render

import (
	"math"
	"strings"
	"unicode"
)

// Sizes in pixels. picture.css has the matching fonts.
const (
	labelSize    = 13
	detailSize   = 10.5
	detailHeight = 14
	rowHeight    = 34 // a node with a label alone
	padding      = 12
	chipInset    = 6
	chipHeight   = rowHeight - 2*chipInset
)

func (f face) chipWidth() int {
	if f.reactive {
		return chipHeight + 10
	}
	return chipHeight
}

// textInset is how far the text is from the node's left edge.
func (f face) textInset() int {
	switch {
	case f.symbol != "":
		return chipInset + f.chipWidth() + 8
	case f.role == Condition:
		return padding + 4 // clear of the round ends
	}
	return padding
}

func (f face) size() (width, height int) {
	text := labelWidth(f.label)
	for _, line := range f.details {
		text = max(text, detailWidth(line))
	}
	width = f.textInset() + int(math.Ceil(text)) + min(f.textInset(), padding+4)
	return width + width%2, rowHeight + detailHeight*len(f.details)
}

// labelWidth estimates bold Helvetica or Arial, erring on the wide side.
func labelWidth(s string) float64 {
	return labelSize * ems(s, func(r rune) float64 {
		switch {
		case strings.ContainsRune(" ijlI.,'/\\|", r):
			return 0.28
		case strings.ContainsRune("ftr()[]{}:;!-", r):
			return 0.38
		case strings.ContainsRune("mwMW@%", r):
			return 0.92
		case unicode.IsUpper(r) || r > unicode.MaxLatin1:
			return 0.74
		}
		return 0.6
	})
}

// detailWidth measures a monospaced font.
func detailWidth(s string) float64 {
	return detailSize * ems(s, func(rune) float64 { return 0.605 })
}

// ems adds up widths. Korean, Chinese and Japanese letters are square in any font.
func ems(s string, narrow func(rune) float64) (sum float64) {
	for _, r := range s {
		switch cells.RuneWidth(r) {
		case 1:
			sum += narrow(r)
		case 2:
			sum++
		}
	}
	return sum
}
