package array

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// choose returns the named array, or else the one that is far larger than the
// others.
func choose(arrays []Array, name string) (*Array, error) {
	bySize := make([]*Array, len(arrays))
	for i := range arrays {
		bySize[i] = &arrays[i]
	}
	slices.SortStableFunc(bySize, func(a, b *Array) int { return b.count() - a.count() })
	var listed []string
	for _, a := range bySize[:min(len(bySize), 8)] {
		listed = append(listed, a.String())
	}
	list := cmp.Or(strings.Join(listed, ", "), "nothing")
	if name != "" {
		for _, a := range bySize {
			if a.Name == name && a.holdsNumbers() {
				return a, nil
			}
		}
		return nil, fmt.Errorf("--variable: no array of real numbers is named %q; the file has %s", name, list)
	}
	// The times are as many as the values of a single series.
	if others := slices.DeleteFunc(slices.Clone(bySize), (*Array).isTime); len(others) > 0 &&
		others[0].count() >= bySize[0].count() {
		bySize = others
	}
	if len(bySize) == 0 || bySize[0].count() < 2 || !slices.ContainsFunc(bySize, (*Array).holdsNumbers) {
		return nil, fmt.Errorf("there is no array of real numbers, only %s; save the data as a plain numeric matrix", list)
	}
	if !bySize[0].holdsNumbers() {
		return nil, fmt.Errorf("the largest array, %s, is not of real numbers; "+
			"save it as a plain numeric matrix, or choose with --variable among %s", bySize[0], list)
	}
	for _, rival := range bySize[1:] {
		if 4*rival.count() > bySize[0].count() && rival.count() > 1 && rival.holdsNumbers() {
			return nil, fmt.Errorf("several arrays could be the data: %s; choose one with --variable", list)
		}
	}
	return bySize[0], nil
}

func (a *Array) holdsNumbers() bool {
	return a.count() > 0 && (a.Type.Numeric() || a.Fields != nil || a.Trials != nil)
}

// The usual names of what is saved beside the data.
var (
	timeNames  = []string{"t", "time", "times", "timestamps", "date", "dates"}
	rateNames  = []string{"fs", "fsample", "srate", "sfreq", "rate", "samplerate", "samplingrate", "framerate"}
	labelNames = []string{"label", "labels", "names", "channels", "chnames", "channelnames", "columns", "tickers"}
)

// field returns the last part of a name, as it is compared with the usual ones.
func field(name string) string {
	return strings.ToLower(strings.ReplaceAll(name[len(parent(name)):], "_", ""))
}

func parent(name string) string { return name[:strings.LastIndexByte(name, '.')+1] }

// beside returns the other arrays of the same struct.
func beside(arrays []Array, data *Array) []*Array {
	var others []*Array
	for i := range arrays {
		if other := &arrays[i]; other != data && parent(other.Name) == parent(data.Name) {
			others = append(others, other)
		}
	}
	return others
}
