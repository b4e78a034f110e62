package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
)

// None says, as Options.Time or Options.Sequence, that there is no such column.
const None = "none"

// Options say how to read files. The zero value suits most.
type Options struct {
	// Time and Sequence name the columns that hold the time and the sequence.
	// Time may be two names with a comma: the date and the time of day.
	Time     string `json:"time,omitempty"`
	Sequence string `json:"sequence,omitempty"`
	// Columns and Exclude are names or globs.
	Columns []string `json:"columns,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Missing lists further marks of a missing cell.
	Missing []string `json:"missing,omitempty"`
	// Prepare lists the steps that turn what was read into what is modelled.
	Prepare []string `json:"prepare,omitempty"`
	// Rate is in rows per second.
	Rate float64 `json:"rate,omitempty"`
	// From and To limit the rows by time, inclusively.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// LongName and LongValue name the columns of a table in long form.
	LongName  string `json:"long_name,omitempty"`
	LongValue string `json:"long_value,omitempty"`
	// Transpose says that the variables are in rows.
	Transpose bool `json:"transpose,omitempty"`
	// Upright says that they are in columns, however wide an array is.
	Upright bool `json:"upright,omitempty"`
	// Tags is the path of a table with file names in its first column, and a
	// tag in each other.
	Tags string `json:"tags,omitempty"`
	// TagColumns names the columns that hold tags, such as a subject or a condition.
	// Their values part the recordings. A file need not have them.
	TagColumns []string `json:"-"`
	// Sheet names a sheet of a workbook, and Variable an array in a MAT or NPZ
	// file.
	Sheet    string `json:"sheet,omitempty"`
	Variable string `json:"variable,omitempty"`
	// Table counts from 1, in a text or sheet that has several.
	Table int `json:"table,omitempty"`
	// Split is the length of each sequence, in a file that stacks them.
	Split int `json:"split,omitempty"`
	// Decimal is "point" or "comma".
	Decimal string `json:"decimal,omitempty"`
	// DateOrder is "dmy", "mdy" or "ymd".
	DateOrder string `json:"date_order,omitempty"`
	// KeepFlat keeps the stretches in which no variable moves.
	KeepFlat bool `json:"keep_flat,omitempty"`
}

var decimalMarks = map[string]cell.Decimal{
	"": 0, "point": cell.Point, ".": cell.Point, "comma": cell.Comma, ",": cell.Comma,
}

// Check reports the mistakes that show without reading any file.
func (o Options) Check() error {
	_, knownDecimal := decimalMarks[o.Decimal]
	switch {
	case !knownDecimal:
		return fmt.Errorf("decimal must be point or comma, not %q", o.Decimal)
	case !slices.Contains([]clock.Order{"", clock.DayFirst, clock.MonthFirst, clock.YearFirst}, o.order()):
		return fmt.Errorf("the date order must be dmy, mdy or ymd, not %q", o.DateOrder)
	case !(o.Rate >= 0) || math.IsInf(o.Rate, 1):
		return fmt.Errorf("rate must be a positive number of rows per second, not %g", o.Rate)
	case o.Table < 0 || o.Split < 0:
		return errors.New("table and split count from 1")
	case (o.LongName == "") != (o.LongValue == ""):
		return errors.New("long form needs two columns: the names and the values")
	case o.Split > 0 && o.Sequence != "" && o.Sequence != None:
		return errors.New("split and sequence both divide the rows; give one of them")
	}
	return o.checkPrepare()
}

func (o Options) order() clock.Order { return clock.Order(o.DateOrder) }
