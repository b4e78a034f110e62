package delimited

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// verbatim returns the cells of a small table, without its empty rows and comments.
func (r *reader) verbatim() (*frame.Frame, error) {
	text, err := r.source.all()
	if err == nil && isBinary(text[:min(len(text), 1024)]) {
		err = errBinary
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.file, err)
	}
	lines := slices.DeleteFunc(slices.Collect(bytes.Lines(text)), func(line []byte) bool {
		return isBlank(line) || bytes.HasPrefix(line, []byte("# ")) || bytes.HasPrefix(line, []byte("```"))
	})
	separator := r.Separator
	// The last line has the separator, where the first may be a title.
	for _, c := range []byte("\t;|,") {
		if separator == 0 && len(lines) > 0 && len(split(nil, lines[len(lines)-1], c, 1)) > 1 {
			separator = c
		}
	}
	f := &frame.Frame{File: r.file, Details: []string{"text"}}
	for _, line := range lines {
		fields := split(nil, line, cmp.Or(separator, ','), frame.MaxColumns)
		fields = fields[:filled(fields)]
		if len(fields) == 0 {
			continue
		}
		if (f.Rows+1)*max(len(fields), len(f.Columns)) > maxEmptyCells+len(text) {
			return nil, fmt.Errorf("%s: %w", r.file, errEmptyCells)
		}
		for len(f.Columns) < len(fields) {
			f.Columns = append(f.Columns, &frame.Column{Text: make([]string, f.Rows)})
		}
		f.Rows++
		for j, c := range f.Columns {
			c.Text = append(c.Text, "")
			if j < len(fields) {
				c.Text[f.Rows-1] = string(fields[j])
			}
		}
	}
	return f, nil
}
