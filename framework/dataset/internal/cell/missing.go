package cell

import (
	"slices"
	"strings"
)

var usualMarks = []string{
	"", ".", "..", "-", "--", "–", "—", "?", "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "none",
	"missing", "<na>", "#n/a", "#n/a n/a", "#na", `\n`,
}

// Marks is a set of the texts that stand for a missing cell.
type Marks map[string]bool

// NewMarks returns the usual marks and the user's own.
func NewMarks(own []string) Marks {
	marks := Marks{}
	for _, list := range [][]string{usualMarks, own} {
		for _, mark := range list {
			marks[strings.ToLower(strings.TrimSpace(mark))] = true
		}
	}
	return marks
}

// Has reports whether text is a mark, in any letter case.
func (m Marks) Has(text []byte) bool { return m[strings.ToLower(string(text))] }

var summaryWords = []string{"total", "totals", "grand total", "sum", "subtotal",
	"mean", "average", "avg", "summe", "gesamt"}

// IsSummary reports whether text is the label of a row of totals.
func IsSummary(text string) bool {
	return slices.Contains(summaryWords, strings.ToLower(strings.TrimRight(text, ": ")))
}
