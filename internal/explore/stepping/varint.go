package stepping

import "encoding/binary"

// Reader reads back the numbers in a saved state. The program made them itself, so it does not check them.
type Reader struct {
	Bytes []byte
	at    int
}

// Next returns the next number.
func (r *Reader) Next() (number uint64) {
	for shift := 0; ; shift += 7 {
		b := r.Bytes[r.at]
		r.at++
		number |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return number
		}
	}
}

// Rest returns the bytes that are yet to be read.
func (r *Reader) Rest() []byte { return r.Bytes[r.at:] }

// Append adds numbers to buf.
func Append(buf []byte, numbers ...int) []byte {
	for _, number := range numbers {
		buf = binary.AppendUvarint(buf, uint64(number))
	}
	return buf
}

// Flag is the number that stands for a bool.
func Flag(on bool) int {
	if on {
		return 1
	}
	return 0
}

// Fill reads the next bytes as they are.
func (r *Reader) Fill(bytes []byte) { r.at += copy(bytes, r.Rest()) }
