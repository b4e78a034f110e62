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

	expansionFloor  = 16 << 20
	expansionFactor = 200
)

// Limit is the error for input past a limit: the limit, and what to do.
type Limit string

func (l Limit) Error() string { return "the data are past the limit of " + string(l) }

// ErrExpansion refuses compressed data that grow more than measurements do.
const ErrExpansion = Limit(
	"16 MB plus 200 times their compressed size; if the file is sound, save it without compression")

// Damaged reports a fault in the structure of a file. A Limit stays as it is.
func Damaged(cause error) error {
	if limit, ok := errors.AsType[Limit](cause); ok {
		return limit
	}
	return fmt.Errorf("the file is damaged or cut short (%w); copy or export it again", cause)
}

// CheckSize refuses a table that is past the limits.
func CheckSize(rows, columns int) error {
	if columns > MaxColumns {
		return Limit(fmt.Sprintf("%d columns; if the variables are in rows, use --transpose", MaxColumns))
	}
	if rows > MaxCells/max(columns, 1) {
		return Limit(fmt.Sprintf("%d cells, with %d rows of %d columns; use a part of them", MaxCells, rows, columns))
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

// Guard turns the panic of a library that met a malformed file into an error.
func Guard(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return read()
}
