package workbook

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
)

// What a number is, by its format.
const (
	date      = "date"
	timeOfDay = "time"
	duration  = "duration"
)

// literal matches the parts of a format that show no part of the number.
var literal = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|e[+-]|am/pm`)

// kindOf returns the kind of a number format, or "" for a plain number. The built-in
// formats are those of ECMA-376, part 1, 18.8.30.
func kindOf(style *excelize.Style) string {
	if style.CustomNumFmt == nil {
		switch id := style.NumFmt; {
		case id >= 45 && id <= 47:
			return duration
		case id >= 18 && id <= 21, id == 32, id == 33:
			return timeOfDay
		case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
			return date
		}
		return ""
	}
	switch code := literal.ReplaceAllString(strings.ToLower(*style.CustomNumFmt), ""); {
	case strings.ContainsAny(code, "#?") || strings.Contains(code, "0") && !strings.Contains(code, "s.0") &&
		!strings.Contains(code, "].0"):
		return ""
	case strings.Contains(code, "[") || strings.Contains(code, "s") && !strings.ContainsAny(code, "hdy"):
		return duration
	case strings.Contains(code, "h") && !strings.ContainsAny(code, "dy"):
		return timeOfDay
	case strings.ContainsAny(code, "dmy"):
		return date
	}
	return ""
}

// showKinds replaces each format of a time by one that shows the name of its kind. The
// library streams cells as they are shown, but tells styles only of a whole sheet in memory.
func showKinds(book *excelize.File) error {
	var kinds []string
	for {
		style, err := book.GetStyle(len(kinds))
		if err != nil { // past the last
			break
		}
		kinds = append(kinds, kindOf(style))
	}
	shown := map[string]int{}
	for id, kind := range kinds {
		if kind == "" {
			continue
		}
		if shown[kind] == 0 {
			var err error
			if shown[kind], err = book.NewStyle(&excelize.Style{CustomNumFmt: new(`"` + kind + `"0`)}); err != nil {
				return err
			}
		}
		styles := book.Styles.CellXfs.Xf
		styles[id].NumFmtID = styles[shown[kind]].NumFmtID
	}
	return nil
}

// writeTimes turns counts of days into dates, times and durations. Below the rows that
// are shown, a column keeps the kind of its last number.
func writeTimes(stored, shown [][]string, from1904 bool) {
	kinds := map[int]string{}
	for i, row := range stored {
		for j, text := range row {
			sampled := i < len(shown) && j < len(shown[i])
			if !sampled && kinds[j] == "" {
				continue
			}
			days, err := strconv.ParseFloat(text, 64)
			if err != nil || !(math.Abs(days) < 3e6) {
				continue
			}
			if sampled {
				kinds[j] = strings.Trim(shown[i][j], "-0123456789")
			}
			row[j] = cmp.Or(timeText(days, kinds[j], from1904), text)
		}
	}
}

// timeText writes a count of days, or returns "" if the kind is not that of a time.
func timeText(days float64, kind string, from1904 bool) string {
	const daysTo1904, clockFace = 1462, "15:04:05.999"
	switch {
	case kind != date && kind != timeOfDay && kind != duration:
		return ""
	case kind != duration && days >= 0 && days < 1:
		return clock.ToTime(clock.FromSerial(days)).Format(clockFace)
	case kind == duration || kind == timeOfDay && days < 10_000 || days < 0:
		t := clock.FromSerial(days) - clock.FromSerial(0)
		return fmt.Sprintf("%.0f days %s", math.Floor(t/clock.Day), clock.ToTime(t).Format(clockFace))
	case from1904:
		days += daysTo1904
	case days < 60: // the count includes a 29 February 1900
		days++
	}
	return strings.TrimSuffix(clock.ToTime(clock.FromSerial(days)).Format(time.DateTime+".999"), " 00:00:00")
}
