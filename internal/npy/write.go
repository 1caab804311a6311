package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
)

// WriteHeader starts an array in row-major order. The dtype is NumPy's, such as "<f8".
func WriteHeader(w io.Writer, dtype string, shape ...int) error {
	var extents strings.Builder
	for _, extent := range shape {
		fmt.Fprintf(&extents, "%d,", extent)
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, extents.String())
	start := []byte(magic + "\x01\x00")
	header += strings.Repeat(" ", 63-(len(start)+2+len(header))%64) + "\n" // the data starts at a multiple of 64
	_, err := w.Write(append(binary.LittleEndian.AppendUint16(start, uint16(len(header))), header...))
	return err
}

// WriteValues continues an array of dtype "<i4", "<f8" or, for bytes, "|S3".
func WriteValues[T int32 | float64 | byte](w io.Writer, values []T) error {
	for chunk := range slices.Chunk(values, 1<<13) {
		if err := binary.Write(w, binary.LittleEndian, chunk); err != nil {
			return err
		}
	}
	return nil
}
