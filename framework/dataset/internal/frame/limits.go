package frame

import (
	"errors"
	"fmt"
)

// The limits of one table.
const (
	MaxColumns = 100_000
	MaxCells   = 1 << 30
	// MaxLine is the length of a line of text, in bytes.
	MaxLine = 64 << 20

	// Spike counts shrink a thousandfold, as a bomb does, so the ratio alone cannot
	// tell them apart: up to the floor, anything is let in.
	expansionFloor  = 512 << 20
	expansionFactor = 300
)

// Limit is the error for input past a limit: the limit, and what to do.
type Limit string

func (l Limit) Error() string { return "the data are past the limit of " + string(l) }

// ErrExpansion refuses compressed data that grow more than measurements do.
const ErrExpansion = Limit("512 MB plus 300 times their compressed size, at 8 bytes a cell; " +
	"if the file is sound, save it in parts, or as plain CSV or NPY")

// Damaged reports a fault in the structure of a file. A Limit stays as it is.
func Damaged(cause error) error {
	return explain(cause, "the file is damaged or cut short (%w); copy or export it again")
}

// Unreadable reports the failure of a library, for which the file need not be at fault.
func Unreadable(cause error) error {
	return explain(cause, "the file could not be read (%w); export it again with the usual settings, or as CSV")
}

func explain(cause error, format string) error {
	if limit, ok := errors.AsType[Limit](cause); ok {
		return limit
	}
	return fmt.Errorf(format, cause)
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

// Budget is the memory that the contents of a file may take, in bytes.
type Budget float64

// BudgetOf returns the budget of a file of some size.
func BudgetOf(size int64) Budget {
	return Budget(max(size, min(expansionFloor+expansionFactor*size, 8*MaxCells)))
}

// Check refuses a table that is past the limits or the budget.
func (b Budget) Check(rows, columns int) error {
	if err := CheckSize(rows, columns); err != nil {
		return err
	}
	return b.Spend(8 * float64(rows) * float64(columns))
}

// Spend takes bytes from the budget, before they are allocated.
func (b *Budget) Spend(bytes float64) error {
	*b -= Budget(bytes)
	if *b < 0 {
		return ErrExpansion
	}
	return nil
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
