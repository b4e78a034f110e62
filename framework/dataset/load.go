package dataset

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"

	"github.com/dcbn/dcbn/framework/dataset/internal/delimited"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// load reads the table in a file, whose first bytes tell its format.
func load(path string, o Options) (*frame.Frame, error) {
	file := os.Stdin
	if path == stdin {
		path = "stdin"
	} else {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	var size int64
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	return decode(path, file, size, o)
}

// decode reads a stream of the given size, which is 0 if unknown.
func decode(name string, stream io.Reader, size int64, o Options) (*frame.Frame, error) {
	const bufferBytes = 64 << 10
	r := bufio.NewReaderSize(stream, bufferBytes)
	if magic, _ := r.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		compressed := &frame.Counter{Reader: r}
		expanded, err := gzip.NewReader(compressed)
		if err != nil {
			return nil, fmt.Errorf("%s: the gzip file is damaged: %w", name, err)
		}
		r, size = bufio.NewReaderSize(&frame.Counter{Reader: expanded, Compressed: compressed}, bufferBytes), 0
	}
	return delimited.Read(name, r, o.textOptions(size))
}

func (o Options) textOptions(size int64) delimited.Options {
	return delimited.Options{
		Decimal: decimalMarks[o.Decimal], Missing: o.Missing, Labels: []string{o.Sequence, o.LongName},
		Table: o.Table, Transpose: o.Transpose, Size: size,
	}
}
