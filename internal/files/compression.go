package files

import (
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// Data may expand to freeExpansion bytes, or to maxRatio times its compressed
// size if that is more. Real graphs and data sets compress 3 to 50 times.
const (
	freeExpansion = 256 << 20
	maxRatio      = 200
)

// CheckExpansion refuses compressed data that grows as no real file does.
func CheckExpansion(compressed, expanded float64) error {
	if expanded <= max(freeExpansion, maxRatio*compressed) {
		return nil
	}
	return fmt.Errorf("it expands beyond %d MiB and %d times its compressed size; if that is right, decompress it first", freeExpansion>>20, maxRatio)
}

var compressions = []struct {
	name, magic string
	open        func(io.Reader) (io.Reader, error)
}{
	{"gzip", "\x1f\x8b", func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{"bzip2", "BZh", func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }},
	{"xz", "\xfd7zXZ\x00", func(r io.Reader) (io.Reader, error) { return xz.NewReader(r) }},
	// With a concurrency of 1 the decoder starts no goroutine, so it needs no Close.
	{"zstd", "\x28\xb5\x2f\xfd", func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) }},
}

func (f *File) decompress() error {
	for _, compression := range compressions {
		if !bytes.HasPrefix(f.Data, []byte(compression.magic)) {
			continue
		}
		source := bytes.NewReader(f.Data)
		var refusal error
		r, err := compression.open(source)
		// The xz package takes a file that is cut between two blocks for a whole one.
		if compression.name == "xz" && !bytes.HasSuffix(bytes.TrimRight(f.Data, "\x00"), []byte("YZ")) {
			err = io.ErrUnexpectedEOF
		}
		if err == nil {
			f.Data, err = readStream(r, func(size int) error {
				if refusal = f.checkStream(size); refusal == nil {
					refusal = CheckExpansion(float64(source.Size())-float64(source.Len()), float64(size))
				}
				return refusal
			})
		}
		if err != nil && refusal == nil {
			return fmt.Errorf("the %s data is truncated or corrupt (%w)", compression.name, err)
		}
		return err
	}
	return nil
}
