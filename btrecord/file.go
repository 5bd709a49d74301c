package btrecord

import (
	"encoding/binary"
	"hash/crc32"
	"io"
)

// Version is the version of the file format that this package writes. It reads
// that one and all before it.
const Version = 2

// A file begins with magic, a byte that holds its version, and then has records.
const magic = "\x89bough recording\n"

// The kinds of record.
const (
	treeRecord   = 'T' // the tree of the blocks that follow
	blockRecord  = 'B' // a keyframe, and frames
	framesRecord = 'F' // more frames of the last block
	endRecord    = 'E' // the file was closed
)

// A record's header is its kind, its length, a checksum of its body and one of the header so far.
const headerSize = 1 + 4 + 4 + 4

func appendRecord(data []byte, kind byte, body []byte) []byte {
	start := len(data)
	data = binary.LittleEndian.AppendUint32(append(data, kind), uint32(len(body)))
	data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(body))
	data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data[start:]))
	return append(data, body...)
}

// fileWriter gathers records and writes them. After an error it writes no more.
type fileWriter struct {
	out     io.Writer
	tree    *tree
	pending []byte
	written int64
	err     error
}

func newFileWriter(out io.Writer, version byte) *fileWriter {
	return &fileWriter{out: out, pending: append([]byte(magic), version)}
}

func (f *fileWriter) add(kind byte, body []byte) { f.pending = appendRecord(f.pending, kind, body) }

func (f *fileWriter) addBlock(t *tree, data []byte) {
	if t != f.tree {
		f.tree = t
		f.add(treeRecord, t.data())
	}
	f.add(blockRecord, data)
}

func (f *fileWriter) flush() {
	if f.err == nil && len(f.pending) > 0 {
		var n int
		n, f.err = f.out.Write(f.pending)
		f.written += int64(n)
	}
	f.pending = f.pending[:0]
}

func (f *fileWriter) end() {
	f.add(endRecord, nil)
	f.flush()
}

// WriteTo writes the recording as a file for [Open].
func (r *Recording) WriteTo(out io.Writer) (int64, error) {
	version := byte(Version)
	if len(r.blocks) > 0 {
		version = r.blocks[0].tree.version // blocks are written as they were read
	}
	f := newFileWriter(out, version)
	for _, b := range r.blocks {
		f.addBlock(b.tree, b.data)
		if len(f.pending) > chunkBytes {
			f.flush()
		}
	}
	f.end()
	return f.written, f.err
}
