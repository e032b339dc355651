package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"sync"

	"github.com/anchore/go-lzo"
	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// Block compresses one buffer at a time. It is safe for concurrent use.
type Block struct {
	// Compress appends the compressed form of src to dst.
	Compress func(dst, src []byte) ([]byte, error)
	// Decompress fills the start of dst and returns how much. It fails if dst is too short.
	Decompress func(dst, src []byte) (int, error)
	// MaxRatio bounds how many bytes one compressed byte can stand for, so that a reader can doubt a stated size.
	MaxRatio int
}

// The algorithms.
var (
	Snappy  = &Block{compressSnappy, decompressSnappy, 32}
	LZ4     = &Block{compressLZ4, func(dst, src []byte) (int, error) { return lz4.UncompressBlock(src, dst) }, 256}
	LZO     = &Block{compressLZO, func(dst, src []byte) (int, error) { return lzo.Decompress(src, dst) }, 256}
	Zstd    = &Block{compressZstd, decompressZstd, 1 << 16}
	Deflate = &Block{deflaters.compress, inflate, 1040} // with no header or checksum
	Gzip    = &Block{gzippers.compress, gunzip, 1040}
	Brotli  = &Block{brotliWriters.compress, decompressBrotli, 1 << 22}
)

var errTooLong = errors.New("a compressed block holds more than its stated size")

// spare returns n bytes of room at the end of dst, and dst in the memory that has them.
func spare(dst []byte, n int) (moved, room []byte) {
	dst = slices.Grow(dst, n)
	return dst, dst[len(dst) : len(dst)+n]
}

func compressSnappy(dst, src []byte) ([]byte, error) {
	dst, room := spare(dst, s2.MaxEncodedLen(len(src)))
	return dst[:len(dst)+len(s2.EncodeSnappy(room, src))], nil
}

func decompressSnappy(dst, src []byte) (int, error) {
	n, err := s2.DecodedLen(src)
	if err != nil {
		return 0, err
	}
	if n > len(dst) {
		return 0, errTooLong
	}
	return n, decodeSnappy(dst[:n], src)
}

func compressLZ4(dst, src []byte) ([]byte, error) {
	dst, room := spare(dst, lz4.CompressBlockBound(len(src)))
	n, err := lz4.CompressBlock(src, room, nil)
	return dst[:len(dst)+n], err
}

var (
	zstdEncoder = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))
	})
	zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
	})
)

func compressZstd(dst, src []byte) ([]byte, error) {
	encoder, err := zstdEncoder()
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(src, dst), nil
}

func decompressZstd(dst, src []byte) (int, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return 0, err
	}
	out, err := decoder.DecodeAll(src, dst[:0:len(dst)])
	return copy(dst, out), err
}

type resettableWriter interface {
	io.WriteCloser
	Reset(out io.Writer)
}

// writerPool keeps compressors, whose tables cost more to make than a block does to compress.
type writerPool struct {
	idle sync.Pool
	make func() (resettableWriter, error)
}

var (
	deflaters = writerPool{make: func() (resettableWriter, error) { return flate.NewWriter(nil, flate.DefaultCompression) }}
	gzippers  = writerPool{make: func() (resettableWriter, error) { return gzip.NewWriter(nil), nil }}
	// Above this level, Brotli is many times slower than the other codecs.
	brotliWriters = writerPool{make: func() (resettableWriter, error) { return brotli.NewWriterLevel(nil, 4), nil }}

	brotliReaders = sync.Pool{New: func() any { return brotli.NewReader(nil) }}
	gunzippers    = sync.Pool{New: func() any { return new(gzip.Reader) }}
)

func (p *writerPool) compress(dst, src []byte) (_ []byte, err error) {
	w, ok := p.idle.Get().(resettableWriter)
	if !ok {
		if w, err = p.make(); err != nil {
			return nil, err
		}
	}
	defer p.idle.Put(w)
	out := bytes.NewBuffer(dst)
	w.Reset(out)
	_, err = w.Write(src)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

// gunzip takes one member or more, and leaves only their headers to the library.
func gunzip(dst, src []byte) (n int, _ error) {
	headers := gunzippers.Get().(*gzip.Reader)
	defer gunzippers.Put(headers)
	for len(src) > 0 {
		in := bytes.NewReader(src)
		if err := headers.Reset(in); err != nil {
			return 0, err
		}
		src = src[len(src)-in.Len():]
		written, read, err := inflatePrefix(dst[n:], src)
		if err != nil {
			return 0, err
		}
		trailer := binary.LittleEndian.AppendUint64(nil, uint64(written)<<32|uint64(crc32.ChecksumIEEE(dst[n:n+written])))
		if !bytes.HasPrefix(src[read:], trailer) {
			return 0, gzip.ErrChecksum
		}
		n, src = n+written, src[read+len(trailer):]
	}
	return n, nil
}

func decompressBrotli(dst, src []byte) (int, error) {
	r := brotliReaders.Get().(*brotli.Reader)
	if err := r.Reset(bytes.NewReader(src)); err != nil {
		return 0, err
	}
	n, err := drain(dst, r)
	if err == nil { // Reset does not drop input that was left unread
		brotliReaders.Put(r)
	}
	return n, err
}

// drain reads all of r into dst. Unlike io.ReadFull, it tells a short stream from a truncated one.
func drain(dst []byte, r io.Reader) (n int, err error) {
	for err == nil && n < len(dst) {
		var read int
		read, err = r.Read(dst[n:])
		n += read
	}
	if err == nil {
		if _, err = io.ReadFull(r, make([]byte, 1)); err == nil {
			return n, errTooLong
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}
