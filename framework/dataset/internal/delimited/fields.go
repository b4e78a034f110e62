package delimited

import "bytes"

// Two separators are not a byte of the text.
const (
	// spaces is any run of spaces and tabs.
	spaces = ' '
	// whole leaves each line as one field.
	whole = '\n'
)

var separatorNames = map[byte]string{
	',': "commas", ';': "semicolons", '\t': "tabs", '|': "bars", spaces: "spaces", whole: "line ends alone",
}

// closingQuote returns the position of the first quote that is not doubled, or -1.
func closingQuote(text []byte) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			if i+1 == len(text) || text[i+1] != '"' {
				return i
			}
			i++
		}
	}
	return -1
}

// cutField returns the first field of a line, without quotes or padding, and
// what follows its separator: nil after the last field.
func cutField(line []byte, separator byte) (field, rest []byte) {
	field, rest = cutGiven(line, separator)
	return bytes.TrimSpace(field), rest
}

// cutGiven is cutField, but keeps the padding that stands inside quotes.
func cutGiven(line []byte, separator byte) (field, rest []byte) {
	for len(line) > 0 && (line[0] == ' ' || line[0] == '\t' && separator != '\t') {
		line = line[1:]
	}
	quoted := 0
	if len(line) > 0 && line[0] == '"' {
		quoted = closingQuote(line[1:]) + 2
	}
	end := quoted
	for end < len(line) && line[end] != separator && (separator != spaces || line[end] != '\t') {
		end++
	}
	if end < len(line) {
		rest = line[end+1:]
		if separator == spaces {
			rest = bytes.TrimLeft(rest, " \t\r")
		}
		if separator == spaces && len(rest) == 0 {
			rest = nil
		}
	}
	field = bytes.TrimSpace(line[:end])
	if quoted > 1 && len(field) == quoted {
		field = field[1 : quoted-1]
		if bytes.IndexByte(field, '"') >= 0 {
			field = bytes.ReplaceAll(field, []byte(`""`), []byte(`"`))
		}
	}
	return field, rest
}

// split appends the fields of a line, up to one past the limit.
func split(fields [][]byte, line []byte, separator byte, limit int) [][]byte {
	for more := true; more && len(fields) <= limit; more = line != nil {
		var field []byte
		field, line = cutField(line, separator)
		fields = append(fields, field)
	}
	return fields
}

// filled returns the number of fields up to the last one that is not empty.
func filled(fields [][]byte) int {
	n := len(fields)
	for n > 0 && len(fields[n-1]) == 0 {
		n--
	}
	return n
}

func isBlank(line []byte) bool { return len(bytes.Trim(line, " \r\n\x1a")) == 0 }

// isComment reports whether a line starts with a # that is no spreadsheet's
// error, as #N/A and #DIV/0! are.
func isComment(line []byte) bool {
	for _, fault := range []string{"#N", "#DIV", "#VALUE", "#REF", "###"} {
		if bytes.HasPrefix(line, []byte(fault)) {
			return false
		}
	}
	return bytes.HasPrefix(line, []byte("#"))
}
