package kerberos

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/jcmturner/gokrb5/v8/crypto/etype"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
)

// A token starts with a header: the mark 05 04, flags, FF, two bytes of padding's length, two of rotation, and its number.
const (
	headerBytes = 16
	wrapBytes   = 128 // more than any cipher adds to a message

	fromAcceptor = 1
	sealed       = 2
	acceptorsKey = 4
)

var errDamaged = errors.New("a message from the server fails Kerberos's check")

// Layer protects the messages of one connection. One goroutine may write while another reads.
type Layer struct {
	protection     Protection
	largest        int // of the messages that the server takes
	cipher         etype.EType
	key            []byte
	keyFlag        byte
	sent, received uint64 // the next token's number
}

// Wraps reports whether the layer changes the messages.
func (l *Layer) Wraps() bool { return l.protection > Authentication }

func header(flags byte, number uint64) []byte {
	return binary.BigEndian.AppendUint64([]byte{5, 4, flags, 0xff, 0, 0, 0, 0}, number)
}

func (l *Layer) wrap(message []byte) ([]byte, error) {
	l.sent++
	if l.protection == Privacy {
		head := header(l.keyFlag|sealed, l.sent-1)
		_, encrypted, err := l.cipher.EncryptMessage(l.key, slices.Concat(message, head), keyusage.GSSAPI_INITIATOR_SEAL)
		return append(head, encrypted...), err
	}
	head := header(l.keyFlag, l.sent-1)
	sum, err := l.cipher.GetChecksumHash(l.key, slices.Concat(message, head), keyusage.GSSAPI_INITIATOR_SEAL)
	binary.BigEndian.PutUint16(head[4:], uint16(len(sum)))
	return slices.Concat(head, message, sum), err
}

// unwrap takes only the server's next token, and under privacy only an encrypted one.
func (l *Layer) unwrap(token []byte) ([]byte, error) {
	if len(token) <= headerBytes {
		return nil, errDamaged
	}
	isSealed := token[2]&sealed != 0
	head, body := header(fromAcceptor|l.keyFlag|token[2]&sealed, l.received), token[headerBytes:]
	if !bytes.Equal(token[:4], head[:4]) || !bytes.Equal(token[8:headerBytes], head[8:]) || l.protection == Privacy && !isSealed {
		return nil, errDamaged
	}
	l.received++
	if rotation := int(binary.BigEndian.Uint16(token[6:])) % len(body); rotation > 0 {
		body = slices.Concat(body[rotation:], body[:rotation])
	}
	extra := int(binary.BigEndian.Uint16(token[4:])) // bytes of padding, or else of the checksum
	if isSealed {
		copy(head[4:6], token[4:])
		plain, err := decrypt(l.cipher, l.key, body, keyusage.GSSAPI_ACCEPTOR_SEAL)
		if err != nil || len(plain) < extra+headerBytes || !bytes.HasSuffix(plain, head) {
			return nil, errDamaged
		}
		return plain[:len(plain)-extra-headerBytes], nil
	}
	end := len(body) - extra
	if end < 0 || !l.cipher.VerifyChecksum(l.key, slices.Concat(body[:end], head), body[end:], keyusage.GSSAPI_ACCEPTOR_SEAL) {
		return nil, errDamaged
	}
	return body[:end], nil
}

// decrypt refuses the short input on which the library panics.
func decrypt(cipher etype.EType, key, encrypted []byte, usage uint32) ([]byte, error) {
	if len(encrypted) < cipher.GetConfounderByteSize()+cipher.GetHMACBitLength()/8 {
		return nil, errDamaged
	}
	return cipher.DecryptMessage(key, encrypted, usage)
}

// Frames is how a protocol sends tokens.
type Frames interface {
	ReadFrame() ([]byte, error)
	WriteFrame(token []byte) error
}

// Stream gives the plain bytes of the frames. Each write is sent at once.
func (l *Layer) Stream(frames Frames) io.ReadWriter {
	return &stream{layer: l, largest: l.largest, frames: frames}
}

type stream struct {
	layer interface {
		Wraps() bool
		wrap(message []byte) ([]byte, error)
		unwrap(token []byte) ([]byte, error)
	}
	largest int
	frames  Frames
	unread  []byte
}

func (s *stream) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		frame, err := s.frames.ReadFrame()
		if err == nil && s.layer.Wraps() {
			frame, err = s.layer.unwrap(frame)
		}
		if err != nil {
			return 0, err
		}
		s.unread = frame
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *stream) Write(p []byte) (n int, err error) {
	if !s.layer.Wraps() {
		return len(p), s.frames.WriteFrame(p)
	}
	for message := range slices.Chunk(p, s.largest) {
		token, err := s.layer.wrap(message)
		if err == nil {
			err = s.frames.WriteFrame(token)
		}
		if err != nil {
			return n, err
		}
		n += len(message)
	}
	return n, nil
}
