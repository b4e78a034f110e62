// Package edf reads the European Data Format: EDF, EDF+, and BioSemi's BDF.
//
// A header of fixed-width text is followed by records of equal duration. Each
// holds a fixed number of little-endian integers for every signal in turn.
package edf

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/wildcard"
)

// The header has this many bytes for the file, and again for each signal.
const headerBytes = 256

type signal struct {
	label, unit string
	// samples is their number in a record, and offset the byte where they start.
	samples, offset int
	// A value is physicalMin + (sample − digitalMin) × gain.
	physicalMin, digitalMin, gain float64
}

type file struct {
	signals, annotations, triggers []signal
	sampleBytes                    int
	// seconds is the duration of a record.
	seconds float64
	records [][]byte
	// trailing counts the records that would fit after the last.
	trailing int
}

// Is reports whether a file starts as EDF or BDF does: with the version, in a
// header that has no line ends.
func Is(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\xffBIOSEMI")) ||
		bytes.HasPrefix(start, []byte("0       ")) && len(start) > 8 &&
			!bytes.ContainsAny(start[:min(len(start), headerBytes)], "\r\n")
}

// Fill puts the signals into f, after a column of seconds. Of signals with
// several rates it takes those with the commonest, among any that are wanted.
func Fill(f *frame.Frame, data []byte, wanted []string) error {
	e, err := parse(data)
	if err != nil {
		return frame.Damaged(err)
	}
	signals := e.oneRate(f, wanted)
	if len(signals) == 0 || len(e.records) == 0 || !(e.seconds > 0) {
		return errors.New("the file holds no signals; name the file of the recording itself")
	}
	samples := signals[0].samples
	f.Rows = samples * len(e.records)
	f.Rate = float64(samples) / e.seconds
	if err := frame.CheckSize(f.Rows, len(signals)); err != nil {
		return err
	}
	onsets, events, err := e.readAnnotations()
	if err != nil {
		return frame.Damaged(err)
	}
	times := make([]float64, f.Rows)
	for row := range times {
		times[row] = (onsets[row/samples]*f.Rate + float64(row%samples)) / f.Rate
	}
	for _, event := range append(events, e.readTriggers(onsets)...) {
		if row, _ := slices.BinarySearch(times, event.onset-0.5/f.Rate); row < f.Rows {
			f.Events = append(f.Events, frame.Event{Row: row, Label: event.label})
		}
	}
	slices.SortStableFunc(f.Events, func(a, b frame.Event) int { return a.Row - b.Row })
	f.Columns = make([]*frame.Column, 1+len(signals))
	f.Columns[0] = &frame.Column{Name: "time (s)", Numbers: times}
	parallel.Each(len(signals), func(j int) {
		f.Columns[1+j] = &frame.Column{Name: signals[j].label, Unit: signals[j].unit, Numbers: e.values(signals[j])}
	})
	f.Detailf("%d records of %g s", len(e.records), e.seconds)
	if e.trailing > 0 {
		f.Notef("bytes enough for %d more records follow those that the header counts, and were left out", e.trailing)
	}
	return nil
}

func parse(data []byte) (*file, error) {
	var fault error
	number := func(what string, field []byte) float64 {
		x, err := strconv.ParseFloat(strings.Replace(strings.Trim(string(field), " \x00"), ",", ".", 1), 64)
		if fault == nil && (err != nil || !(math.Abs(x) < 1e30)) {
			fault = fmt.Errorf("the %s is %q", what, field)
		}
		return x
	}
	if len(data) < headerBytes {
		return nil, errors.New("the header is incomplete")
	}
	e := &file{sampleBytes: 2, seconds: number("duration of a record", data[244:252])}
	if data[0] == 0xff {
		e.sampleBytes = 3
	}
	records := number("number of records", data[236:244])
	count := number("number of signals", data[252:256])
	if fault == nil && (count < 1 || float64(len(data)) < (count+1)*headerBytes) {
		fault = errors.New("the header is incomplete")
	}
	n := int(count)
	recordBytes := 0
	seen := map[string]int{}
	for j := 0; j < n && fault == nil; j++ {
		// Each field is given for all signals before the next.
		field := func(at, width int) []byte { return data[headerBytes+n*at+j*width:][:width] }
		samples := number("number of samples", field(216, 8))
		if !(samples >= 1 && samples < 1e8) {
			return nil, fmt.Errorf("signal %d has %q samples", j+1, field(216, 8))
		}
		s := signal{label: frame.CleanName(string(field(0, 16))), samples: int(samples), offset: recordBytes}
		recordBytes += s.samples * e.sampleBytes
		if s.label == "EDF Annotations" || s.label == "BDF Annotations" {
			e.annotations = append(e.annotations, s)
			continue
		}
		if s.label == "Status" && e.sampleBytes == 3 {
			s.gain = 1
			e.triggers = append(e.triggers, s)
			continue
		}
		s.physicalMin = number("physical minimum", field(104, 8))
		s.digitalMin = number("digital minimum", field(120, 8))
		digitalRange := number("digital maximum", field(128, 8)) - s.digitalMin
		s.gain = (number("physical maximum", field(112, 8)) - s.physicalMin) / digitalRange
		s.unit = frame.CleanName(string(field(96, 8)))
		if fault == nil && digitalRange == 0 {
			fault = fmt.Errorf("signal %q has no digital range", s.label)
		}
		seen[s.label]++
		if seen[s.label] > 1 || s.label == "" {
			s.label += fmt.Sprintf("#%d", seen[s.label])
		}
		e.signals = append(e.signals, s)
	}
	if fault != nil {
		return nil, fault
	}
	body := data[(n+1)*headerBytes:]
	// A recorder that was not stopped leaves the number of records at −1.
	whole := len(body) / recordBytes
	if records == -1 {
		records = float64(whole)
	}
	if records < 0 || records > float64(whole) {
		return nil, fmt.Errorf("the header promises %g records of %d bytes, and %d bytes follow",
			records, recordBytes, len(body))
	}
	e.trailing = whole - int(records)
	body = body[:int(records)*recordBytes]
	e.records = slices.Collect(slices.Chunk(body, recordBytes))
	return e, nil
}

func (e *file) oneRate(f *frame.Frame, wanted []string) []signal {
	labels := make([]string, len(e.signals))
	for j, s := range e.signals {
		labels[j] = s.label
	}
	asked, err := wildcard.Mark(wanted, labels)
	votes, best := map[int]int{}, 0
	for j, s := range e.signals {
		if len(wanted) == 0 || err != nil || asked[j] {
			votes[s.samples]++
			if votes[s.samples] > votes[best] {
				best = s.samples
			}
		}
	}
	var signals []signal
	var others []string
	for _, s := range e.signals {
		if s.samples == best {
			signals = append(signals, s)
		} else if votes[s.samples] > 0 {
			others = append(others, s.label)
		}
	}
	if others != nil {
		f.Notef("the signals %s were left out, as their rate is not %g Hz; to read them instead, name them with --columns",
			frame.List(others), float64(best)/e.seconds)
	}
	return signals
}

func (e *file) values(s signal) []float64 {
	values := make([]float64, 0, s.samples*len(e.records))
	for _, record := range e.records {
		for b := range slices.Chunk(record[s.offset:][:s.samples*e.sampleBytes], e.sampleBytes) {
			sample := int(int8(b[len(b)-1]))
			for i := len(b) - 2; i >= 0; i-- {
				sample = sample<<8 | int(b[i])
			}
			values = append(values, s.physicalMin+(float64(sample)-s.digitalMin)*s.gain)
		}
	}
	return values
}

type annotation struct {
	onset float64
	label string
}

// readAnnotations reads lists of the form +onset[\x15duration]\x14text\x14…\0.
// The first in each record tells when the record starts.
func (e *file) readAnnotations() (onsets []float64, events []annotation, err error) {
	for k, record := range e.records {
		onsets = append(onsets, float64(k)*e.seconds)
		first := true
		for _, s := range e.annotations {
			for list := range strings.FieldsFuncSeq(string(record[s.offset:][:s.samples*e.sampleBytes]), func(r rune) bool {
				return r == 0
			}) {
				parts := strings.Split(list, "\x14")
				stamp, _, _ := strings.Cut(parts[0], "\x15")
				onset, err := strconv.ParseFloat(stamp, 64)
				if err != nil || !(math.Abs(onset) < 1e8) {
					return nil, nil, fmt.Errorf("an annotation in record %d starts with %.20q", k+1, stamp)
				}
				if first {
					onsets[k], first = onset, false
				}
				for _, text := range parts[1:] {
					if text != "" {
						events = append(events, annotation{onset, strings.ToValidUTF8(text, "\uFFFD")})
					}
				}
			}
		}
		if k > 0 && onsets[k] < onsets[k-1]+0.999*e.seconds {
			return nil, nil, fmt.Errorf("record %d starts before the last has ended", k+1)
		}
	}
	return onsets, events, nil
}

// readTriggers returns an event wherever the low 16 bits of BioSemi's status channel
// change to another code than 0. The high bits tell the state of the amplifier.
func (e *file) readTriggers(onsets []float64) (events []annotation) {
	for _, s := range e.triggers {
		values := e.values(s)
		for i := 1; i < len(values); i++ {
			if code := uint16(int(values[i])); code != 0 && code != uint16(int(values[i-1])) {
				onset := onsets[i/s.samples] + float64(i%s.samples)/float64(s.samples)*e.seconds
				events = append(events, annotation{onset, strconv.Itoa(int(code))})
			}
		}
	}
	return events
}
