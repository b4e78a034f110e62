package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// A row's label is its sequence, then its value in each column of tags, then perhaps
// the number of its run, with labelSeparator between them.
const labelSeparator = "\x00"

// keySeparator stands between the values of several columns in the name of a sequence.
const keySeparator = ":"

func (d *draft) findSequence() (err error) {
	var columns []*frame.Column
	switch {
	case d.o.Split > 0:
		if d.Rows%d.o.Split != 0 {
			return fmt.Errorf("%s: --split: %d rows do not divide into sequences of %d", d.File, d.Rows, d.o.Split)
		}
		d.Starts = nil
		for start := 0; start < d.Rows; start += d.o.Split {
			d.Starts = append(d.Starts, start)
		}
	case d.o.Sequence == "":
		if c := d.findByKey(sequenceTag); c != nil {
			columns = append(columns, c)
		}
	case d.o.Sequence != none:
		if columns, err = d.allNamed("--sequence", d.o.Sequence); err != nil {
			return err
		}
	}
	if columns != nil {
		return d.labelBy(columns)
	}
	if len(d.Starts) > 1 {
		d.labels = make([]string, 0, d.Rows)
		for k, end := range append(d.Starts[1:], d.Rows) {
			d.labels = append(d.labels, slices.Repeat([]string{strconv.Itoa(k + 1)}, end-d.Starts[k])...)
		}
	}
	return nil
}

// labelBy gives a recording to each combination of the columns' values.
func (d *draft) labelBy(columns []*frame.Column) error {
	for _, c := range columns {
		d.leaveOut(c, "the sequence")
		d.set.SequenceColumns = append(d.set.SequenceColumns, c.Name)
	}
	d.set.SequenceName = strings.Join(d.set.SequenceColumns, ",")
	for k, c := range columns {
		if err := cmp.Or(c.Bad, d.requireFilled(c, c.Empty)); err != nil {
			return err
		}
		if k == 0 {
			d.labels = d.labelsOf(c)
			continue
		}
		for row, label := range d.labelsOf(c) {
			if d.labels[row] != "" {
				d.labels[row] += keySeparator + label
			}
		}
	}
	return nil
}

// findTags adds the values of Options.TagColumns to the labels, and returns the names
// of those that the file has.
func (d *draft) findTags() (names []string) {
	for _, c := range slices.Clone(d.Columns) {
		if !slices.Contains(d.o.TagColumns, c.Name) {
			continue
		}
		if d.labels == nil {
			d.labels = make([]string, d.Rows)
		}
		// A value that is written once holds for the rows below it.
		last := ""
		for row, value := range d.labelsOf(c) {
			last = cmp.Or(value, last)
			d.labels[row] += labelSeparator + last
		}
		d.leaveOut(c, "a tag")
		names = append(names, c.Name)
	}
	return names
}

// numberRuns keeps apart the stretches in which a tag comes back to a value, where no
// time would show the gap between them.
func (d *draft) numberRuns() {
	runs, last := map[string]int{}, map[string]string{}
	for row, label := range d.labels {
		if sequence, _, _ := strings.Cut(label, labelSeparator); last[sequence] != label {
			last[sequence] = label
			runs[label]++
		}
		if runs[label] > 1 {
			d.labels[row] += labelSeparator + strconv.Itoa(runs[label])
		}
	}
}

// labelsOf returns the cells of a column of labels, and warns of two that
// differ only as a slip of the hand would make them.
func (d *draft) labelsOf(c *frame.Column) []string {
	labels := slices.Clone(texts(c))
	clean, spellings := map[string]string{}, map[string]string{}
	for row, text := range labels {
		label, known := clean[text]
		if !known {
			label = frame.CleanName(text)
			bare := strings.TrimFunc(strings.ToLower(norm.NFKC.String(label)), func(r rune) bool {
				return r == '.' || unicode.IsControl(r)
			})
			if other, ok := spellings[bare]; ok && PlainSpaces(other) == PlainSpaces(label) {
				label = other
			} else if ok {
				d.Notes = append(d.Notes, d.CellError(row, c,
					"%.60q and %.60q were kept apart; if they are the same, spell them alike", other, label).Error())
			}
			clean[text], spellings[bare] = label, label
		}
		labels[row] = label
	}
	return labels
}

// sequence describes a recording of the file, which has a label if the file holds
// several.
func (in input) sequence(label string, tags []string, alone bool) Sequence {
	q := Sequence{Name: in.name, File: in.path, Tags: maps.Clone(in.tags)}
	if label == "" {
		return q
	}
	values := strings.Split(label, labelSeparator)
	for k, tag := range append([]string{sequenceTag}, tags...) {
		if values[k] != "" {
			q.Tags[tag] = values[k]
		}
	}
	if !alone {
		values = slices.Insert(values, 0, in.name)
	}
	q.Name = strings.Join(slices.DeleteFunc(values, func(value string) bool { return value == "" }), ":")
	return q
}
