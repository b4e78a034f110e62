package clock

import "testing"

// Whatever is read as a date must be written so that it reads back the same.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2024-01-31", "31/01/24 1:05 pm", "2024-01-31T23:59:59.5+05:30",
		"Jan 31, 2024 24:00", "2024Q1", "31.01.2024 18.00.00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, ok := Parse(text, DayFirst)
		if !ok || !s.Dated || ToTime(s.Wall).Year() > 9999 {
			return
		}
		label := Axis{Dated: true, Timed: true}.Label(s.Wall)
		if again, ok := Parse(label, MonthFirst); !ok || again.Wall != s.Wall {
			t.Fatalf("%q became %q, and then %v", text, label, again)
		}
	})
}
