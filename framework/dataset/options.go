package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
)

// none says, as Options.Time or Options.Sequence, that there is no such column.
const none = "none"

// Options say how to read files. The zero value suits most. A field with help is also a
// flag, and an attribute of a spec's data block.
type Options struct {
	Time     string `json:"time,omitempty" help:"the time <column>, DATE,TIME for two, or none (default: found)"`
	Sequence string `json:"sequence,omitempty" help:"the <column> that tells recordings apart, A,B for several, or none"`

	Columns []string `json:"columns,omitempty" help:"model only these <names> or globs"`
	Exclude []string `json:"exclude,omitempty" help:"leave out these <names> or globs"`
	Missing []string `json:"missing,omitempty" help:"further <marks> of a missing cell, such as -999"`
	Absent  string   `json:"absent,omitempty" help:"the <meaning> of an absent time: missing (default) or zero"`
	// Prepare lists the steps that turn what was read into what is modelled.
	Prepare []string `json:"prepare,omitempty" help:"<steps> such as log_returns, diff@DGS* or downsample:4"`
	// Returns is the unit of the columns that are moves already, which a model then knows.
	Returns string `json:"returns,omitempty" help:"the data are returns of this <kind>: log, simple, percent or diff"`

	Rate float64 `json:"rate,omitempty" help:"<rows> per second (default: from the file)"`
	From string  `json:"from,omitempty" help:"the first <time> to keep"`
	To   string  `json:"to,omitempty" help:"the last <time> to keep"`

	// Holidays are no steps of a business clock: they may be absent before a model's new rows, and a forecast skips them.
	Holidays []string `json:"holidays,omitempty" help:"the <dates> of holidays after a model's last row"`

	// LongName and LongValue name the columns of a table in long form.
	LongName  string `json:"long_name,omitempty"`
	LongValue string `json:"long_value,omitempty"`

	Transpose bool `json:"transpose,omitempty" help:"whether the variables are in rows (default: found)"`
	// Upright says that they are in columns, however wide an array is.
	Upright bool `json:"upright,omitempty"`

	Tags string `json:"tags,omitempty" help:"a <file> with a table of file names and their tags"`
	// TagColumns names the columns that hold tags, such as a subject or a condition.
	// Their values part the recordings. A file need not have them.
	TagColumns []string `json:"-"`

	// Exogenous matches the columns that a model is given. Those of text are read as Indicators, and an absent time does
	// not make any of them zero.
	Exogenous []string `json:"exogenous,omitempty"`
	// Levels lists the values of each such column of text, the commonest first. Reading adds them.
	Levels map[string][]string `json:"levels,omitempty"`

	// Units gives the unit that a column is converted to, if its file states another. Reading
	// adds the unit of the first file that has each column, so a model keeps its own.
	Units map[string]string `json:"units,omitempty"`

	Sheet    string `json:"sheet,omitempty" help:"the <name> of the sheet to read in a workbook"`
	Variable string `json:"variable,omitempty" help:"the <name> of the array to read in a MAT or NPZ file"`
	Table    int    `json:"table,omitempty" help:"the <number> of the table to read in a file with several, from 1"`
	Split    int    `json:"split,omitempty" help:"start a new sequence after this many <rows>"`

	Decimal   string `json:"decimal,omitempty" help:"the decimal <mark>: point or comma (default: found)"`
	DateOrder string `json:"date_order,omitempty" help:"the <order> in dates like 01/02/03: dmy, mdy or ymd"`
	KeepFlat  bool   `json:"keep_flat,omitempty" help:"keep long stretches in which no variable moves"`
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
	case !slices.Contains([]string{"", "log", "simple", "percent", "diff"}, o.Returns):
		return fmt.Errorf("returns must be log, simple, percent or diff, not %q", o.Returns)
	case !slices.Contains([]string{"", absentMissing, absentZero}, o.Absent):
		return fmt.Errorf("absent must be missing or zero, not %q", o.Absent)
	case !(o.Rate >= 0) || math.IsInf(o.Rate, 1):
		return fmt.Errorf("rate must be a positive number of rows per second, not %g", o.Rate)
	case o.Table < 0 || o.Split < 0:
		return errors.New("table and split count from 1")
	case (o.LongName == "") != (o.LongValue == ""):
		return errors.New("long form needs two columns: the names and the values")
	case o.Split > 0 && o.Sequence != "" && o.Sequence != none:
		return errors.New("split and sequence both divide the rows; give one of them")
	}
	for _, day := range o.Holidays {
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			return fmt.Errorf("a holiday must be a date such as 2025-07-04, not %q", day)
		}
	}
	return o.checkPrepare()
}

func (o Options) order() clock.Order { return clock.Order(o.DateOrder) }
