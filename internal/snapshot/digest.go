package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"slices"
	"strconv"
	"strings"
)

// Digest is what a snapshot of version 1 knows its tree by. It must be the same in every release.
type Digest struct {
	sum  hash.Hash
	line []byte
}

// Setting is an attribute that bears on what a node does.
type Setting struct{ Name, Value string }

// NewDigest returns the digest of no nodes.
func NewDigest() *Digest { return &Digest{sum: sha256.New()} }

// AddNode adds the next node, parents before their children. It sorts settings.
func (d *Digest) AddNode(id, label string, children int, settings []Setting) {
	d.line = strconv.AppendInt(d.line[:0], int64(children), 10)
	d.addText(id)
	d.addText(label)
	slices.SortFunc(settings, func(a, b Setting) int { return strings.Compare(a.Name, b.Name) })
	for _, setting := range settings {
		d.addText(setting.Name)
		d.addText(strings.TrimSpace(setting.Value))
	}
	d.sum.Write(append(d.line, '\n'))
}

// addText puts the length first, so that no two lists of texts give the same line.
func (d *Digest) addText(text string) {
	d.line = strconv.AppendInt(append(d.line, ' '), int64(len(text)), 10)
	d.line = append(append(d.line, ':'), text...)
}

// String returns the digest in hexadecimal.
func (d *Digest) String() string { return hex.EncodeToString(d.sum.Sum(nil)[:16]) }

// DigestOf returns a [Node]'s Settings. It sorts them.
func DigestOf(settings []Setting) string {
	if len(settings) == 0 {
		return ""
	}
	digest := NewDigest()
	digest.AddNode("", "", 0, settings)
	return digest.String()[:12]
}
