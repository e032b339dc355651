package cluster

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"io"
	"slices"

	"github.com/hivesh/hivesh/plan/stage"
)

// A frame is a length, in four bytes with the highest first, and so many bytes. A child writes a partition's number, in
// the same form, before each frame. Its last frame is the report.

// One of these stands before a child's report. Child.java has the same numbers.
const (
	ReportPartition  = -1
	FailurePartition = -2 // the statement is wrong, and another attempt would be no use
)

// AppendFrame appends the frame that holds body.
func AppendFrame(dst, body []byte) []byte { return append(AppendNumber(dst, len(body)), body...) }

// ReadFrame reads a frame's body into the memory of buffer.
func ReadFrame(r io.Reader, buffer []byte) ([]byte, error) {
	size, err := ReadNumber(r)
	if err != nil {
		return nil, err
	}
	if size < 0 {
		return nil, fmt.Errorf("a frame claims %d bytes", size)
	}
	buffer = slices.Grow(buffer[:0], size)[:size]
	_, err = io.ReadFull(r, buffer)
	return buffer, err
}

// AppendNumber appends a length or a partition's number.
func AppendNumber(dst []byte, n int) []byte { return binary.BigEndian.AppendUint32(dst, uint32(n)) }

// ReadNumber reads a length or a partition's number.
func ReadNumber(r io.Reader) (int, error) {
	var word [4]byte
	_, err := io.ReadFull(r, word[:])
	return numberAt(word[:], 0), err
}

func numberAt(words []byte, i int) int { return int(int32(binary.BigEndian.Uint32(words[4*i:]))) }

// label begins the body of a frame of rows. An encoded block follows it.
type label struct {
	edge, sender int
	sequence     int // among the sender's frames: an engine keeps no order
	rows         int
}

const labelBytes = 16

func (l label) append(dst []byte) []byte {
	for _, n := range [...]int{l.edge, l.sender, l.sequence, l.rows} {
		dst = AppendNumber(dst, n)
	}
	return dst
}

func cutLabel(body []byte) (_ label, block []byte) {
	return label{numberAt(body, 0), numberAt(body, 1), numberAt(body, 2), numberAt(body, 3)}, body[labelBytes:]
}

// message is what the shell and a child tell each other.
type message interface{ program | assignment | report }

func encode[T message](m *T) ([]byte, error) {
	stage.RegisterTypes()
	var buffer bytes.Buffer
	err := gob.NewEncoder(&buffer).Encode(m)
	return buffer.Bytes(), err
}

func decode[T message](data []byte) (*T, error) {
	stage.RegisterTypes()
	var m T
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&m); err != nil {
		return nil, fmt.Errorf("the shell and the cluster's hivesh do not understand each other: %w", err)
	}
	return &m, nil
}
