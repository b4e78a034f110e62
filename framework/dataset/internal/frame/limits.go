package frame

import (
	"errors"
	"fmt"
	"io"
)

// The limits of one table.
const (
	MaxColumns = 100_000
	MaxCells   = 1 << 30
	// MaxLine is the length of a line of text, in bytes.
	MaxLine = 64 << 20

	expansionFloor  = 64 << 20
	expansionFactor = 200
)

// ErrExpansion refuses compressed data that grow more than measurements do.
var ErrExpansion = errors.New("the data expand past the limit of 64 MB plus 200 times their compressed size; if the file is sound, save it without compression")

// CheckSize refuses a table that is past the limits.
func CheckSize(rows, columns int) error {
	if columns > MaxColumns {
		return fmt.Errorf("%d columns are past the limit of %d; if the variables are in rows, use --transpose", columns, MaxColumns)
	}
	if rows > MaxCells/max(columns, 1) {
		return fmt.Errorf("%d rows of %d columns are past the limit of %d cells; use a part of the data", rows, columns, MaxCells)
	}
	return nil
}

// MaxExpanded returns the size to which compressed bytes may grow.
func MaxExpanded(compressed int64) int64 { return expansionFloor + expansionFactor*compressed }

// Counter counts the bytes that are read through it.
type Counter struct {
	io.Reader
	Count int64
	// Compressed, if set, counts the bytes that these expand from, and the
	// read fails once they pass MaxExpanded.
	Compressed *Counter
}

func (c *Counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.Count += int64(n)
	if c.Compressed != nil && c.Count > MaxExpanded(c.Compressed.Count) {
		return n, ErrExpansion
	}
	return n, err
}
