// Package wildcard matches the names of variables against patterns. Only * and
// ? are special, since names may hold slashes, brackets and backslashes.
package wildcard

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var translate = strings.NewReplacer(`\\`, `\\`, `\*`, `.*`, `\?`, `.`)

// LevelMark stands between the name of a column of text and one of its values, in the name of their indicator.
const LevelMark = "="

// Match returns the positions of the names that match. A pattern that equals a
// name matches that name alone. One that matches none matches the indicators of such a column.
func Match(pattern string, names []string) []int {
	if j := slices.Index(names, pattern); j >= 0 {
		return []int{j}
	}
	if !strings.ContainsAny(pattern, "*?") && !slices.ContainsFunc(names, isIndicator) {
		return nil
	}
	expression, err := regexp.Compile(`(?s)^` + translate.Replace(regexp.QuoteMeta(pattern)) + `$`)
	var matches []int
	for j, name := range names {
		if err == nil && expression.MatchString(name) {
			matches = append(matches, j)
		}
	}
	if matches == nil && !strings.Contains(pattern, LevelMark) {
		return Match(pattern+LevelMark+"*", names)
	}
	return matches
}

func isIndicator(name string) bool { return strings.Contains(name, LevelMark) }

// Mark reports which names match any pattern. A pattern that matches nothing
// is an error.
func Mark(patterns, names []string) ([]bool, error) {
	marks := make([]bool, len(names))
	for _, pattern := range patterns {
		matches := Match(pattern, names)
		if len(matches) == 0 {
			return nil, fmt.Errorf("%q matches no column", pattern)
		}
		for _, j := range matches {
			marks[j] = true
		}
	}
	return marks, nil
}
